#pragma once

#include <algorithm>
#include <vector>

#include "banyan/eval/builtin.hpp"
#include "chess/games.hpp"

namespace banyan::test {

inline std::vector<Leaf> leaves_of(const Position& position, Evaluator& evaluator) {
  const MoveList moves = legal_moves(position);
  std::vector<Leaf> leaves(moves.size());
  evaluator.score_moves(position, moves, leaves);
  return leaves;
}

/// What the built-in evaluator makes of each move of one position.
class Scores {
 public:
  explicit Scores(const Position& position)
      : position_{position},
        moves_{legal_moves(position)},
        leaves_{leaves_of(position, *make_builtin_evaluator())} {}
  explicit Scores(std::string_view text) : Scores{fen(text)} {}

  [[nodiscard]] Leaf leaf(std::string_view san) const {
    return leaves_[std::ranges::find(moves_, parse_move(position_, san, true)) - moves_.begin()];
  }
  /// For the player who makes the move.
  [[nodiscard]] int of(std::string_view san) const { return -leaf(san).score(); }
  [[nodiscard]] int best() const { return -leaves_[best_index()].score(); }
  [[nodiscard]] Move best_move() const { return moves_[best_index()]; }
  [[nodiscard]] std::string best_san() const { return to_san(position_, best_move()); }

 private:
  [[nodiscard]] std::size_t best_index() const {
    return std::ranges::min_element(leaves_, {}, &Leaf::score) - leaves_.begin();
  }

  Position position_;
  MoveList moves_;
  std::vector<Leaf> leaves_;
};

}  // namespace banyan::test
