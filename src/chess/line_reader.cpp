#include <fmt/format.h>

#include "banyan/base/error.hpp"
#include "banyan/chess/notation.hpp"
#include "text.hpp"

namespace banyan {
namespace {

constexpr text::Characters kGaps = " \t\r\n,;\"'";
constexpr std::string_view kWordEnds = " \t\r\n,;\"'{$";

/// Removes the {comment} or (variation) that `rest` starts with.
void skip_aside(std::string_view& rest) {
  int depth = 0;
  bool in_comment = false;
  for (std::size_t i = 0; i < rest.size(); ++i) {
    if (rest[i] == '{' || rest[i] == '}') in_comment = rest[i] == '{';
    if (in_comment) continue;
    if (rest[i] == '(') ++depth;
    if (rest[i] == ')') --depth;
    if (depth == 0) return rest.remove_prefix(i + 1);
  }
  throw bad_input(fmt::format("{} is never closed", text::quote(rest)), "Add the missing bracket.");
}

/// The next word outside comments and variations; empty at the end.
std::string_view take_token(std::string_view& rest) {
  for (text::skip(rest, kGaps); rest.starts_with('{') || rest.starts_with('(');) {
    skip_aside(rest);
    text::skip(rest, kGaps);
  }
  const std::string_view token = rest.substr(0, rest.find_first_of(kWordEnds, 1));
  rest.remove_prefix(token.size());
  return token;
}

bool is_result(std::string_view token) {
  constexpr std::array<std::string_view, 7> kResults{"1-0", "0-1", "1/2-1/2", "1/2",
                                                     "1:0", "0:1", "*"};
  return std::ranges::find(kResults, token) != kResults.end();
}

std::string_view without_move_number(std::string_view token) {
  if (!token.starts_with('0')) text::skip(token, "0123456789");  // 0-0 is no number.
  text::skip(token, ".)");
  return token;
}

bool is_annotation(std::string_view token) {
  if (token.starts_with('$')) return text::is_number(token.substr(1));
  return std::ranges::all_of(token, text::is_move_mark) || token.starts_with("e.p") ||
         token == "ep";
}

}  // namespace

std::vector<Move> parse_moves(const Position& position, std::string_view line, bool chess960) {
  const std::string typed = text::as_typed(line);
  std::string_view rest = typed;
  std::vector<Move> moves;
  Position now = position;
  bool finished = false;
  for (std::string_view token = take_token(rest); !token.empty(); token = take_token(rest)) {
    if (finished) {
      throw bad_input(fmt::format("{} follows the result", text::quote(token)),
                      "Give one line of moves, with the result last or left out.");
    }
    finished = is_result(token);
    token = without_move_number(token);
    if (finished || is_annotation(token)) continue;
    try {
      moves.push_back(parse_move(now, token, chess960));
    } catch (const Error& error) {
      throw moves.empty() ? error : error.at("after " + line_to_san(position, moves));
    }
    now = now.after(moves.back());
  }
  return moves;
}

}  // namespace banyan
