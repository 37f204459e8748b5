#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "banyan/chess/game.hpp"

namespace banyan {

inline constexpr std::size_t kLongestGameBytes = std::size_t{64} << 20;
inline constexpr std::size_t kLongestCommentBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMostMovesInGame = 1'000'000;
inline constexpr std::size_t kDeepestVariation = 1'000;
inline constexpr int kAllPlies = std::numeric_limits<int>::max();

struct PgnOptions {
  int plies = kAllPlies;  ///< Later moves are passed over unchecked.
  bool variations = false;
  bool comments = false;
};

/// A game as it was read, and what did not reach it.
struct ReadGame : Game {
  enum class Status : std::uint8_t { kGood, kBroken, kNotChess };
  struct Flaw {
    std::size_t line;  ///< From 0, within the text.
    std::string cause;
  };

  void clear();

  Status status = Status::kGood;
  std::vector<Flaw> flaws;  ///< Why it is not good. In a good game: where variations were cut.
  int variations_passed_over = 0;
  bool cut_by_ply_limit = false;
};

/// Reads the games of PGN text, as programs write it and as people type it.
class PgnReader {
 public:
  /// `text` must outlive the reader.
  PgnReader(const std::string& text, PgnOptions options)
      : text_{text}, at_{text.data()}, end_{at_ + text.size()}, counted_{at_}, options_{options} {}

  /// False at the end of the text. A broken game is returned too, with its status.
  bool next(ReadGame& game);
  /// Where the last game began.
  [[nodiscard]] std::size_t game_offset() const { return game_start_ - text_.data(); }
  /// Lines outside every game, such as titles.
  [[nodiscard]] std::size_t stray_lines() const { return stray_lines_; }

 private:
  enum class Step : std::uint8_t { kGoOn, kSkipLine, kEndGame };

  void read_tags();
  bool read_tag();
  void apply_tags();
  void read_movetext();
  void read_plain_moves();
  Step read_token();
  Step read_word(std::string_view word);
  Step read_move(std::string_view word);
  Step read_comment();
  Step open_variation();
  void close_variation();
  Step skip_line_of_play();
  void keep_comment(std::string_view comment);
  Step refuse(const std::string& cause);
  Step break_game(std::string cause, ReadGame::Status status = ReadGame::Status::kBroken);

  void skip_blanks();
  std::string_view take_word();
  std::string_view take_rest_of_line();
  [[nodiscard]] bool at_line_start() const;
  [[nodiscard]] bool at_tag() const;
  [[nodiscard]] bool at_first_move() const;
  [[nodiscard]] std::size_t line_here();
  [[nodiscard]] int ply() const { return last_ == kGameStart ? 0 : game_->moves[last_].ply; }

  const std::string& text_;
  const char* at_;
  const char* end_;
  const char* counted_;  ///< `lines_` have ended before this.
  const char* game_start_ = at_;
  std::size_t lines_ = 0;
  std::size_t stray_lines_ = 0;
  PgnOptions options_;

  ReadGame* game_ = nullptr;
  int last_ = kGameStart;         ///< The move that the next one follows.
  std::vector<int> interrupted_;  ///< `last_` of each line that an open variation interrupts.
  bool is_game_ = false;          ///< It has shown a tag, a move number or a move.
  bool opens_variation_ = false;  ///< No move has followed the last "(".
  std::string early_comment_;     ///< Before a variation's first move.
};

/// Line ends of any of the three kinds.
[[nodiscard]] std::size_t count_lines(std::string_view text);
/// Where `text`, the front of a longer file, can be cut between two games. 0 if nowhere.
[[nodiscard]] std::size_t last_game_boundary(const std::string& text);

/// Export format: the seven standard tags first, then FEN where needed, and lines of 80 columns.
/// Quotes, braces and line ends in tags and comments stay text.
[[nodiscard]] std::string to_pgn(const Game& game);

}  // namespace banyan
