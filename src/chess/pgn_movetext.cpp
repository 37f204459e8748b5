// The part of PgnReader that reads moves, comments and variations.

#include <fmt/format.h>

#include <charconv>
#include <cstring>

#include "banyan/chess/legality.hpp"
#include "banyan/chess/notation.hpp"
#include "banyan/chess/pgn.hpp"
#include "plain_san.hpp"
#include "text.hpp"

namespace banyan {
namespace {

bool ends_word(char c) {
  static constexpr auto kEnds = [] {
    std::array<bool, 256> ends{};
    std::fill_n(ends.begin(), ' ' + 1, true);
    for (const char mark : std::string_view{"{}()[];$,*"}) ends[mark] = true;
    return ends;
  }();
  return kEnds[static_cast<unsigned char>(c)];
}

bool is_letter_or_digit(char c) {
  return text::is_digit(c) || (text::lower(c) >= 'a' && text::lower(c) <= 'z');
}

/// 0 if `marks` is not one of the six suffixes.
int nag_of(std::string_view marks) {
  constexpr std::array<std::string_view, 6> kSuffixes{"!", "?", "!!", "??", "!?", "?!"};
  const auto* found = std::ranges::find(kSuffixes, marks);
  return found == kSuffixes.end() ? 0 : static_cast<int>(found - kSuffixes.begin()) + 1;
}

/// Where the result starts in a word such as "Qd61-0"; else 0.
std::size_t glued_result(std::string_view word) {
  constexpr std::size_t kLongestWord = 24;
  if (word.size() > kLongestWord) return 0;
  for (const std::string_view result : {"1-0", "0-1", "1/2-1/2"}) {
    if (word.ends_with(result)) return word.size() - result.size();
  }
  return 0;
}

bool is_null_move(std::string_view word) {
  return word == "--" || word == "Z0" || word == "0000" || word == "@@@@";
}

/// Some programs escape a brace, and others let a comment end in a backslash. It was an escape if
/// another closing brace follows before the next comment or game.
std::size_t comment_end(std::string_view rest) {
  std::size_t close = rest.find('}');
  while (close != std::string_view::npos && rest.substr(0, close).ends_with('\\')) {
    std::size_t next = close;
    do {
      next = rest.find_first_of("{}[", next + 1);
    } while (next != std::string_view::npos &&
             (rest.substr(next - 1, 2) == "\\{" || rest.substr(next, 2) == "[%"));
    if (next == std::string_view::npos || rest[next] != '}') break;
    close = next;
  }
  return close;
}

}  // namespace

void PgnReader::read_movetext() {
  Step step = game_->status == ReadGame::Status::kGood ? Step::kGoOn : Step::kSkipLine;
  while (step != Step::kEndGame) {
    if (step == Step::kGoOn) {
      read_plain_moves();
      step = read_token();
    } else {
      step = skip_line_of_play();
      if (step == Step::kGoOn) close_variation();
    }
  }
  if (!interrupted_.empty()) break_game("a variation is never closed");
}

/// Nearly all the time goes here. Stops at anything unusual.
void PgnReader::read_plain_moves() {
  if (opens_variation_) return;
  Game& game = *game_;
  const char* at = at_;
  int last = last_;
  for (int plies = ply(); plies < options_.plies && game.moves.size() < kMostMovesInGame; ++plies) {
    while (*at == ' ' || *at == '\n' || *at == '\r') ++at;
    const char* word = at;
    if (text::is_digit(*word)) {
      while (text::is_digit(*word)) ++word;
      if (*word != '.' || (plies > 0 && word == at + 1 && *at == '1')) break;
      while (*word == '.') ++word;
      word += *word == ' ' ? 1 : 0;
    }
    Move move{};
    const int length = match_plain_san(game.position_after(last), word, move);
    if (length == 0) break;
    at = word + length;
    at += *at == ' ' ? 1 : 0;
    last = game.add(last, move);
  }
  is_game_ |= last != last_;
  at_ = at;
  last_ = last;
}

std::string_view PgnReader::take_word() {
  const char* start = at_++;
  while (*start != '*' && !ends_word(*at_)) ++at_;
  return {start, at_};
}

bool PgnReader::at_first_move() const {
  return at_[0] == '1' && at_[1] == '.' && at_[2] != '.' && at_line_start();
}

PgnReader::Step PgnReader::read_token() {
  skip_blanks();
  if (at_ == end_ || at_tag()) return Step::kEndGame;
  if (interrupted_.empty() && ply() > 0 && at_first_move()) return Step::kEndGame;
  switch (*at_) {
    case '{':
      return read_comment();
    case ';':
      keep_comment(take_rest_of_line().substr(1));
      return Step::kGoOn;
    case '(':
      return open_variation();
    case ')':
      ++at_;
      if (!interrupted_.empty()) close_variation();
      return Step::kGoOn;
    case ',':
    case '}':
      ++at_;
      return Step::kGoOn;
    default:
      break;
  }
  const std::string_view word = take_word();
  if (std::ranges::none_of(word, [](char c) { return (c & 0x80) != 0; })) return read_word(word);

  const std::string typed = text::as_typed(word);
  Step step = Step::kGoOn;
  for (std::string_view rest = typed; step == Step::kGoOn && !rest.empty();) {
    step = read_word(text::take_word(rest));
  }
  return step;
}

PgnReader::Step PgnReader::read_word(std::string_view word) {
  if (const auto result = parse_result(word)) {
    if (!interrupted_.empty()) return Step::kGoOn;
    if (game_->result == GameResult::kUnknown) game_->result = *result;
    return Step::kEndGame;
  }
  if (const std::size_t start = glued_result(word); start != 0) {
    const Step step = read_word(word.substr(0, start));
    return step == Step::kEndGame || read_word(word.substr(start)) == Step::kEndGame
               ? Step::kEndGame
               : step;
  }
  if (!word.starts_with('0')) {  // 0-0 is no move number.
    const std::size_t size = word.size();
    text::skip(word, "0123456789");
    is_game_ |= word.size() < size && word.starts_with('.');
    text::skip(word, ".");
  }
  int nag = nag_of(word);
  if (word.starts_with('$')) std::from_chars(word.data() + 1, word.data() + word.size(), nag);
  if (nag > 0 && last_ != kGameStart && !opens_variation_) game_->moves[last_].add_nag(nag);
  const bool is_symbol = word.starts_with('$') || std::ranges::none_of(word, is_letter_or_digit) ||
                         word == "N" || word == "ep" || word.starts_with("e.p");
  return is_symbol && !(is_game_ && is_null_move(word)) ? Step::kGoOn : read_move(word);
}

PgnReader::Step PgnReader::read_move(std::string_view word) {
  ReadGame& game = *game_;
  const Position& position = game.position_after(last_);
  const MoveMatch match =
      is_null_move(word) ? MoveMatch{MoveMatch::kFound} : match_move(position, word, game.chess960);
  if (match.status == MoveMatch::kUnreadable && !is_game_) {
    ++stray_lines_;
    take_rest_of_line();
    return Step::kEndGame;
  }
  is_game_ = true;
  if (ply() >= options_.plies) {
    game.cut_by_ply_limit = true;
    return Step::kSkipLine;
  }
  if (!match) {
    constexpr std::array kFaults{"", "is not a move", "is illegal", "is ambiguous"};
    return refuse(fmt::format("{} {} ({}'s move {})", text::quote(word), kFaults[match.status],
                              color_name(position.side_to_move()),
                              game.first_move_number + (ply() + game.start.side_to_move()) / 2));
  }
  if (match.move == Move{} && position.in_check()) return Step::kSkipLine;
  if (game.moves.size() == kMostMovesInGame) {
    return break_game(fmt::format("it has more than {} moves", kMostMovesInGame));
  }
  last_ = game.add(last_, match.move);
  if (word.ends_with('!') || word.ends_with('?')) {
    game.moves[last_].add_nag(nag_of(word.substr(word.find_last_not_of("!?") + 1)));
  }
  if (std::exchange(opens_variation_, false)) {
    game.moves[last_].comment = std::exchange(early_comment_, {});
  }
  return Step::kGoOn;
}

PgnReader::Step PgnReader::read_comment() {
  std::string_view comment{at_ + 1, end_};
  comment = comment.substr(0, comment_end(comment));
  comment = comment.substr(0, comment.find("\n[Event \""));
  const char* close = comment.data() + comment.size();
  if (*close != '}') {
    break_game("a comment is never closed");
    at_ = close;
    return Step::kEndGame;
  }
  Step step = Step::kGoOn;
  if (comment.size() > kLongestCommentBytes) {
    step = break_game(fmt::format("a comment is longer than {} bytes", kLongestCommentBytes));
  }
  at_ = close + 1;
  keep_comment(comment);
  return step;
}

void PgnReader::keep_comment(std::string_view comment) {
  if (!options_.comments) return;
  std::string& kept = opens_variation_      ? early_comment_
                      : last_ == kGameStart ? game_->comment
                                            : game_->moves[last_].comment;
  for (auto word = text::take_word(comment); !word.empty(); word = text::take_word(comment)) {
    if (!kept.empty()) kept += ' ';
    kept += word;
  }
}

PgnReader::Step PgnReader::open_variation() {
  ++at_;
  if (interrupted_.size() == kDeepestVariation) {
    return break_game(fmt::format("variations nest more than {} deep", kDeepestVariation));
  }
  interrupted_.push_back(last_);
  if (!options_.variations || last_ == kGameStart) {
    game_->variations_passed_over += is_game_ ? 1 : 0;
    return Step::kSkipLine;
  }
  last_ = game_->moves[last_].parent;
  opens_variation_ = true;
  return Step::kGoOn;
}

void PgnReader::close_variation() {
  last_ = interrupted_.back();
  interrupted_.pop_back();
  opens_variation_ = false;
  early_comment_.clear();
}

/// Passes over the rest of the open variation, and returns kGoOn; or else of the game.
PgnReader::Step PgnReader::skip_line_of_play() {
  const bool kept_comments = std::exchange(options_.comments, false);
  Step step = Step::kSkipLine;
  for (int depth = 0; step == Step::kSkipLine;) {
    // Every way to write a result has one of the last six, which end in bytes of "½" and "–".
    at_ += std::strcspn(at_, "{;[()\n\r*-:/\xbd\x93");
    const bool outside = depth == 0 && interrupted_.empty();
    if (at_ == end_ || at_tag()) {
      step = Step::kEndGame;
    } else if (*at_ == '{') {
      if (read_comment() == Step::kEndGame) step = Step::kEndGame;
    } else if (*at_ == ';') {
      take_rest_of_line();
    } else if (*at_ == '(' || *at_ == ')') {
      depth += *at_++ == '(' ? 1 : -1;
      if (depth < 0 && !interrupted_.empty()) step = Step::kGoOn;
      depth = std::max(depth, 0);
    } else if (static_cast<unsigned char>(*at_) <= ' ') {
      skip_blanks();
      if (outside && last_ != kGameStart && at_first_move()) step = Step::kEndGame;
    } else {
      const char* start = at_;
      const std::string_view rest = take_word();
      while (rest != "*" && start != text_.data() && !ends_word(start[-1])) --start;
      if (!outside || *start == 'O') continue;
      const std::string_view written{start, at_};
      const std::string word =
          parse_result(written) ? std::string{written} : text::as_typed(written);
      const std::string_view result = std::string_view{word}.substr(glued_result(word));
      if (parse_result(result)) step = read_word(result);
    }
  }
  options_.comments = kept_comments;
  return step;
}

/// A bad move costs its variation, or in the main line the whole game.
PgnReader::Step PgnReader::refuse(const std::string& cause) {
  if (interrupted_.empty()) return break_game(cause);
  game_->flaws.push_back({line_here(), cause});
  return Step::kSkipLine;
}

PgnReader::Step PgnReader::break_game(std::string cause, ReadGame::Status status) {
  if (game_->status == ReadGame::Status::kGood) {
    game_->status = status;
    game_->flaws = {{line_here(), std::move(cause)}};
  }
  is_game_ = true;
  interrupted_.clear();
  return Step::kSkipLine;
}

}  // namespace banyan
