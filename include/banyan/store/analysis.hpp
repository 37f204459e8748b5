#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "banyan/store/tree_view.hpp"

namespace banyan {

struct ScoredMove {
  Move move;
  Score score;  ///< For the player who makes the move.
  Leaf leaf;    ///< Leaf::expanded() if the score is backed up.
};

/// What a tree says of an expanded position.
struct Analysis {
  Position position;
  /// Best first. Among equal scores the first is one that makes progress.
  std::vector<ScoredMove> moves;

  [[nodiscard]] const ScoredMove& best() const { return moves.front(); }
};

/// Nothing if the position is not expanded.
[[nodiscard]] std::optional<Analysis> analyse(const TreeView& tree, const Position& position);
void for_each_analysis(const TreeView& tree, const std::function<void(const Analysis&)>& visit);

/// The first-listed moves, up to a leaf or the first repetition.
[[nodiscard]] std::vector<Move> best_line(const TreeView& tree, const Position& from);

}  // namespace banyan
