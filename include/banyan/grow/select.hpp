#pragma once

#include <span>
#include <vector>

#include "banyan/grow/live_tree.hpp"

namespace banyan {

struct OpenLeaf {
  BlockIndex block;
  std::uint8_t move;
};

/// How many leaves the next round of a tree with these counts takes.
[[nodiscard]] std::uint64_t batch_size(const Steering& steering, const Tally& total);

/// Collective. This rank's share of the `batch` cheapest open leaves below the roots, which each
/// rank names if it owns them. The leaves of one block come together.
[[nodiscard]] std::vector<OpenLeaf> select_leaves(LiveTree& tree, std::span<const BlockIndex> roots,
                                                  std::uint64_t batch);

}  // namespace banyan
