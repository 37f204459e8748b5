#pragma once

#include "banyan/grow/live_tree.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {

/// Where the blocks of a rebuilt tree came from, on all ranks.
struct Rebuilt {
  std::uint64_t survived = 0;
  std::uint64_t restored = 0;  ///< From the older checkpoint.
  std::uint64_t expanded_again = 0;
  std::uint64_t records_calculated = 0;
};

/// Collective. Fills an empty tree with every sound block of `damaged`, and with each lost one that
/// a root, an entry or a link names: from `older` if it is there, or else scored anew. Links,
/// values and costs are all derived again.
[[nodiscard]] Rebuilt rebuild(LiveTree& tree, const TreeView& damaged, const TreeView* older);

/// Collective. The positions of a damaged checkpoint that no link leads to, which are roots.
[[nodiscard]] std::vector<Position> parentless_positions(const Comm& comm, const TreeView& damaged);

}  // namespace banyan
