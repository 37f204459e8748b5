#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "banyan/book/model.hpp"

namespace banyan {

/// A position with what the rules of repetition and of fifty moves need to know of its past.
class PlayedGame {
 public:
  static constexpr int kFiftyMoves = 100;  ///< In plies.

  explicit PlayedGame(const BookPosition& start = {}, int clock = 0)
      : start_{start}, start_clock_{clock}, steps_{{start.position, Move{}, clock}} {}
  /// "startpos" or a FEN, and then perhaps "moves" and a line, as UCI's `position` takes them.
  [[nodiscard]] static PlayedGame parse(std::string_view text, bool chess960);

  void play(Move move);
  void take_back() { steps_.pop_back(); }

  [[nodiscard]] const Position& position() const { return steps_.back().position; }
  [[nodiscard]] BookPosition place() const;
  /// The plies since the last capture or pawn move.
  [[nodiscard]] int clock() const { return steps_.back().clock; }
  [[nodiscard]] int plies() const { return static_cast<int>(steps_.size()) - 1; }
  /// How often the position has stood before.
  [[nodiscard]] int repetitions() const { return repetitions_of(plies()); }
  /// Whether a position that may come again has already stood twice.
  [[nodiscard]] bool has_repeated() const;
  [[nodiscard]] bool is_fifty_move_draw() const;
  [[nodiscard]] bool is_drawn() const { return repetitions() >= 2 || is_fifty_move_draw(); }
  /// The earlier positions that may come again.
  [[nodiscard]] std::vector<Position> history() const;
  /// What `parse` reads.
  [[nodiscard]] std::string as_uci(bool chess960) const;

 private:
  struct Step {
    Position position;
    Move move;  ///< That led here.
    int clock;
  };

  [[nodiscard]] int first_repeatable() const { return std::max(plies() - clock(), 0); }
  [[nodiscard]] int repetitions_of(int ply) const;

  BookPosition start_;
  int start_clock_;
  std::vector<Step> steps_;
};

}  // namespace banyan
