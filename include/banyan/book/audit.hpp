#pragma once

#include <optional>
#include <vector>

#include "banyan/book/line_graph.hpp"
#include "banyan/book/verdicts.hpp"

namespace banyan {

/// A move that the book should drop, or add.
struct Finding {
  Position start;
  std::vector<Move> line;  ///< The likeliest way from `start` to `position`.
  Position position;
  /// The share of games that play a refuted move, or that reach the position of a missing one.
  double frequency;
  ScoredMove move;
  ScoredMove best;
  std::vector<Move> sequel;  ///< The tree's best line after the move.
};

struct Audit {
  std::vector<Finding> refuted, missing;  ///< The most frequent first.
  std::uint64_t positions = 0, moves = 0;
  std::uint64_t uncovered_positions = 0, uncovered_moves = 0;  ///< Where the tree has no block yet.
  std::uint64_t decided_moves = 0;  ///< After a final leaf, where it never will.
};

/// A playable move is refuted if it loses more than `margin`. The tree's best move is missing if
/// the book plays none as good. With a `side`, only its moves are judged.
[[nodiscard]] Audit audit_book(const LineGraph& book, const TreeView& tree, int margin,
                               std::optional<Color> side);

}  // namespace banyan
