#include "banyan/chess/epd.hpp"

#include <fmt/format.h>

#include <istream>

#include "banyan/base/error.hpp"
#include "banyan/chess/fen.hpp"
#include "text.hpp"

namespace banyan {
namespace {

/// Spreadsheets put quotes, commas and semicolons around the fields.
constexpr text::Characters kPadding = " \t\r\n\f\x1a,;\"'";
constexpr std::size_t kLongestLineBytes = 1 << 16;

bool is_comment(std::string_view text) { return text.starts_with('#'); }
bool is_board(std::string_view word) { return std::ranges::count(word, '/') >= 7; }

/// Removes four fields and up to two counters from `rest`, and returns them as a FEN.
std::string take_fen(std::string_view& rest) {
  std::string fen;
  for (int field = 0; field < 6; ++field) {
    std::string_view ahead = rest;
    const std::string_view word = text::take_word(ahead, kPadding);
    if (word.empty() || is_comment(word) || (field >= 4 && !text::is_number(word))) break;
    if (field > 0) fen += ' ';
    fen += word;
    rest = ahead;
  }
  return fen;
}

/// Removes a word, or a string in quotes, from the front of `rest`.
std::string take_operand(std::string_view& rest) {
  if (!rest.starts_with('"')) {
    const std::string_view word = text::take_word(rest, " \t\r\n;");
    if (is_board(word)) throw bad_input("it holds a second position", "Give each its own line.");
    return std::string{word};
  }
  std::string operand;
  std::size_t i = 1;
  for (; i < rest.size() && rest[i] != '"'; ++i) {
    if (rest.substr(i, 2) == "\\\"" || rest.substr(i, 2) == "\\\\") ++i;
    operand += rest[i];
  }
  rest.remove_prefix(std::min(i + 1, rest.size()));
  return operand;
}

void read_operations(std::string_view rest, Epd& epd) {
  for (text::skip(rest, kPadding); !rest.empty() && !is_comment(rest); text::skip(rest, kPadding)) {
    std::vector<std::string>& operands = epd.operations[take_operand(rest)];
    for (text::skip(rest, " \t\r\n"); !rest.empty() && !rest.starts_with(';');) {
      operands.push_back(take_operand(rest));
      text::skip(rest, " \t\r\n");
    }
  }
}

}  // namespace

bool read_text_line(std::istream& in, std::string& line) {
  line.clear();
  for (char c = 0; in.get(c);) {
    if (c == '\r' && in.peek() == '\n') in.ignore();
    if (c == '\r' || c == '\n') return true;
    if (c == '\0') throw bad_input("the file is not plain text", "Save it as UTF-8 text.");
    if (line.size() == kLongestLineBytes) {
      throw bad_input(fmt::format("it is longer than {} bytes", kLongestLineBytes),
                      "Give one FEN or EPD position a line.");
    }
    line += c;
  }
  if (in.bad()) throw bad_input("cannot read it", "Check that this is a readable file.");
  return !line.empty();
}

std::string row_content(std::string_view line) {
  const std::string typed = text::as_typed(line);
  const std::string_view content = text::trimmed(typed, kPadding);
  if (content.empty() || is_comment(content)) return "";
  // An operation's closing quote and semicolon are not padding.
  const bool ends_operation =
      typed.find(';', content.data() + content.size() - typed.data()) != std::string::npos;
  return ends_operation ? typed.substr(content.data() - typed.data()) : std::string{content};
}

std::string_view Epd::operand(std::string_view opcode) const {
  const auto found = operations.find(opcode);
  if (found == operations.end() || found->second.empty()) return {};
  return found->second.front();
}

Epd parse_epd(std::string_view line, bool chess960) {
  const std::string typed = text::as_typed(line);
  std::string_view rest = typed;
  Epd epd{parse_fen(take_fen(rest), chess960)};
  read_operations(rest, epd);
  return epd;
}

Position parse_position(std::string_view written, bool chess960) {
  if (text::trimmed(written) == "startpos") return Position::start();
  const Epd epd = parse_epd(written, chess960);
  // EPD's operations end in a semicolon. Anything else would be dropped without a word.
  if (!epd.operations.empty() && written.find(';') == std::string_view::npos) {
    throw bad_input(fmt::format("{} follows the FEN", text::quote(epd.operations.begin()->first)),
                    "Give the position alone.");
  }
  return epd.position;
}

void for_each_epd(std::istream& in, std::string_view name, bool chess960,
                  const std::function<void(const Epd&)>& visit) {
  std::size_t number = 1;
  try {
    for (std::string line; read_text_line(in, line); ++number) {
      const std::string content = row_content(line);
      if (content.empty()) continue;
      if (content.find('/') == std::string_view::npos) {
        throw bad_input(fmt::format("{} is not a FEN or EPD position", text::quote(content)),
                        "Start titles and other remarks with #.");
      }
      visit(parse_epd(line, chess960));
    }
  } catch (const Error& error) {
    throw error.at(fmt::format("{}: line {}", name, number));
  }
}

}  // namespace banyan
