#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "banyan/eval/evaluator.hpp"

namespace banyan {

/// Alpha-beta over the built-in evaluator, which orders the moves of each node and scores those of
/// the last. It keeps nothing between calls, so a score depends on the position and depth alone.
class BuiltinSearch final : public Evaluator {
 public:
  /// `score_moves` looks `depth` plies beyond the best `full_moves` moves, and half as far beyond
  /// the rest. Once `abandon` fires, every search throws SearchAbandoned.
  BuiltinSearch(int depth, std::size_t full_moves, std::stop_token abandon = {});

  [[nodiscard]] std::string name() const override { return network_->name(); }
  void score_moves(const Position& position, const MoveList& moves,
                   std::span<Leaf> leaves) override;

  struct Best {
    Move move;
    int score;  ///< For the side to move. A mate in n plies is kMate - n.
  };
  /// The best of `moves`, which are some of the legal moves, looking `depth` plies beyond them.
  /// Reaching a position of `history`, the game before `position`, counts as a draw.
  [[nodiscard]] Best best_move(const Position& position, const MoveList& moves, int depth,
                               std::span<const Position> history = {});

 private:
  int search(const Position& position, int depth, int alpha, int beta);
  Best best_of(const Position& position, const MoveList& moves, int depth, int alpha, int beta);

  std::unique_ptr<Evaluator> network_;
  int depth_;
  std::size_t full_moves_;
  std::stop_token abandon_;
  std::vector<Position> path_;  ///< The positions above the one in hand.
};

}  // namespace banyan
