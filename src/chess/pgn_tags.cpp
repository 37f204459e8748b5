// The part of PgnReader that finds games and reads their tags.

#include <fmt/format.h>

#include <charconv>
#include <cstring>

#include "banyan/base/error.hpp"
#include "banyan/chess/fen.hpp"
#include "banyan/chess/pgn.hpp"
#include "text.hpp"

namespace banyan {
namespace {

constexpr std::size_t kMostTags = 1'000;

constexpr auto kInTagName = [] {
  std::array<bool, 256> allowed{};
  for (char c = 'a'; c <= 'z'; ++c) allowed[c] = allowed[text::upper(c)] = true;
  for (const char c : std::string_view{"0123456789_-+#=:."}) allowed[c] = true;
  return allowed;
}();

const char* past_spaces(const char* at) {
  while (*at == ' ' || *at == '\t') ++at;
  return at;
}

const char* past_tag_name(const char* at) {
  while (kInTagName[static_cast<unsigned char>(*at)]) ++at;
  return at;
}

std::string unescaped(std::string_view value) {
  std::string plain;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (value.substr(i, 2) == "\\\"" || value.substr(i, 2) == "\\\\") ++i;
    plain += value[i];
  }
  return plain;
}

/// Lower case, without blanks and hyphens.
std::string variant_name(std::string_view written) {
  std::string name;
  for (const char c : written) {
    if (c != ' ' && c != '-' && c != '_') name += text::lower(c);
  }
  return name;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

void ReadGame::clear() {
  Game::clear();
  status = Status::kGood;
  flaws.clear();
  variations_passed_over = 0;
  cut_by_ply_limit = false;
}

bool PgnReader::next(ReadGame& game) {
  game_ = &game;
  for (skip_blanks(); at_ != end_; skip_blanks()) {
    game.clear();
    const char* start = at_;
    last_ = kGameStart;
    interrupted_.clear();
    early_comment_.clear();
    opens_variation_ = false;
    read_tags();
    is_game_ = game.tags.size() > 0 || !game.flaws.empty();
    apply_tags();
    read_movetext();
    if (!is_game_) continue;
    game_start_ = start;
    return true;
  }
  return false;
}

void PgnReader::skip_blanks() {
  while (at_ != end_) {
    if (static_cast<unsigned char>(*at_) <= ' ') {
      ++at_;
    } else if (*at_ == '%' && at_line_start()) {
      take_rest_of_line();
    } else if (*at_ == '\xef' && std::strncmp(at_, "\ufeff", 3) == 0) {
      at_ += 3;
    } else {
      return;
    }
  }
}

std::string_view PgnReader::take_rest_of_line() {
  const std::string_view line{at_, std::strcspn(at_, "\r\n")};
  at_ += line.size();
  return line;
}

bool PgnReader::at_line_start() const {
  const char* before = at_;
  while (before != text_.data() && (before[-1] == ' ' || before[-1] == '\t')) --before;
  return before == text_.data() || before[-1] == '\n' || before[-1] == '\r';
}

bool PgnReader::at_tag() const {
  if (*at_ != '[') return false;
  const char* name = past_spaces(at_ + 1);
  const char* name_end = past_tag_name(name);
  return name_end != name && *past_spaces(name_end) == '"';
}

std::size_t PgnReader::line_here() {
  lines_ += count_lines({counted_, at_});
  counted_ = at_;
  return lines_;
}

void PgnReader::read_tags() {
  while (*at_ == '[' && read_tag()) skip_blanks();
}

/// False, without moving on, at what is no tag of this game.
bool PgnReader::read_tag() {
  const char* name_start = past_spaces(at_ + 1);
  const std::string_view name{name_start, past_tag_name(name_start)};
  const char* quote = past_spaces(name_start + name.size());
  if (name.empty() || *quote != '"') return false;

  // A game may lack its movetext, so a tag that comes again can start the next game.
  Tags& tags = game_->tags;
  if (tags.size() > 0) {
    const bool after_gap = at_[-1] == '\n' && (at_[-2] == '\n' || at_[-3] == '\n');
    if ((after_gap || name == "Event") && tags.find(name)) return false;
  }

  // Quotes inside values often lack their backslash, so only one before "]" ends the value.
  const char* close = quote;
  bool has_escapes = false;
  while (true) {
    close += 1 + std::strcspn(close + 1, "\"\\\r\n");
    if (*close == '\\') {
      has_escapes = true;
      const bool ends_line =
          close[1] == '"' && close[2] == ']' && static_cast<unsigned char>(close[3]) < ' ';
      if ((close[1] == '"' && !ends_line) || close[1] == '\\') ++close;
    } else if (*close != '"' || *past_spaces(close + 1) == ']') {
      break;
    }
  }
  std::string_view value{quote + 1, close};
  if (*close != '"') value = text::trimmed(value, " \t\"]");
  at_ = *close == '"' ? past_spaces(close + 1) + 1 : close;
  if (tags.size() == kMostTags) {
    break_game(fmt::format("it has more than {} tags", kMostTags));
  } else if (has_escapes) {
    tags.add(name, unescaped(value));
  } else {
    tags.add(name, value);
  }
  return true;
}

void PgnReader::apply_tags() {
  ReadGame& game = *game_;
  std::string_view result = game.tags["Result"];
  game.result = parse_result(result).value_or(GameResult::kUnknown);
  if (game.result == GameResult::kUnknown && result.size() > 1) {
    game.result = parse_result(text::as_typed(text::take_word(result))).value_or(game.result);
  }

  const std::string variant = variant_name(game.tags["Variant"]);
  game.chess960 = is_among(variant, {"chess960", "fischerandom", "fischerrandom", "960", "frc"});
  if (!game.chess960 &&
      !is_among(variant, {"", "?", "standard", "normal", "chess", "fromposition", "classical"})) {
    break_game(fmt::format("the variant {} is not chess", text::quote(game.tags["Variant"])),
               ReadGame::Status::kNotChess);
    return;
  }

  std::string_view fen = text::trimmed(game.tags["FEN"]);
  if (fen.empty()) return;
  try {
    game.start = parse_fen(fen, game.chess960);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    break_game(std::string{message.substr(0, message.find('\n'))});
  }
  game.start_en_passant = written_en_passant(fen);
  for (int field = 0; field < 5; ++field) text::take_word(fen);
  fen = text::trimmed(fen);
  std::uint16_t number = 1;
  std::from_chars(fen.data(), fen.data() + fen.size(), number);
  game.first_move_number = std::max<int>(number, 1);
}

std::size_t count_lines(std::string_view text) {
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  std::size_t lines = 0;
  constexpr std::size_t kRun = 240;  // So that the count fits a byte, and the loop a vector.
  for (; text.size() >= kRun; text.remove_prefix(kRun)) {
    std::uint8_t in_run = 0;
    for (std::size_t i = 0; i < kRun; ++i) in_run += text[i] == line_end ? 1 : 0;
    lines += in_run;
  }
  return lines + std::ranges::count(text, line_end);
}

std::size_t last_game_boundary(const std::string& text) {
  const std::size_t event = text.rfind("\n[Event \"");
  if (event != std::string::npos) {
    const std::string_view before = text::trimmed(std::string_view{text}.substr(0, event));
    if (!before.empty() && !before.ends_with(']')) return event + 1;
  }
  // The last game may be cut inside a tag and so look like two: leave both for later.
  PgnReader reader{text, {.plies = 0}};
  std::size_t last = 0;
  std::size_t last_but_one = 0;
  for (ReadGame game; reader.next(game);) last_but_one = std::exchange(last, reader.game_offset());
  return last_but_one;
}

}  // namespace banyan
