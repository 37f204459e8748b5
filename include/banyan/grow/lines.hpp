#pragma once

#include <span>
#include <vector>

#include "banyan/book/line_graph.hpp"
#include "banyan/store/tree_directory.hpp"

namespace banyan {

/// What it takes to grow some lines into a tree.
struct LinePlan {
  /// Where lines start that neither the tree nor another line reaches.
  std::vector<Position> roots;
  /// The other positions that have no block, the most played first. Each comes after one that
  /// leads to it, so the tree is connected wherever the work stops.
  std::vector<PackedPosition> missing;
  /// Where lines end, unless the game is over there.
  std::vector<Position> ends;
};

/// `manifest` is that of the newest checkpoint, or of a tree that is yet to be created.
[[nodiscard]] LinePlan plan_lines(const LineGraph& lines, const TreeDirectory& directory,
                                  const Manifest& manifest);

}  // namespace banyan
