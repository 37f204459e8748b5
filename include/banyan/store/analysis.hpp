#pragma once

#include <algorithm>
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
  /// `move` must be legal.
  [[nodiscard]] const ScoredMove& of(Move move) const {
    return *std::ranges::find(moves, move, &ScoredMove::move);
  }
  [[nodiscard]] int loss(const ScoredMove& move) const { return best().score - move.score; }
};

/// Nothing if the position is not expanded.
[[nodiscard]] std::optional<Analysis> analyse(const TreeView& tree, const Position& position);
/// The same for a root, or a position that a move links to, whose absence is damage.
[[nodiscard]] Analysis analyse_linked(const TreeView& tree, const Position& position);
enum class Listed : std::uint8_t { kAll, kBestAndExpanded };
void for_each_analysis(const TreeView& tree, const std::function<void(const Analysis&)>& visit,
                       PartitionRange partitions = {0, kPartitions}, Listed listed = Listed::kAll);

/// The first-listed moves, up to a leaf or the first repetition.
[[nodiscard]] std::vector<Move> best_line(const TreeView& tree, const Position& from,
                                          std::size_t most_plies = SIZE_MAX);

}  // namespace banyan
