#pragma once

#include "banyan/grow/live_tree.hpp"
#include "banyan/upkeep/link_graph.hpp"

namespace banyan {

/// Which blocks of a checkpoint stay: those that the roots reach, without passing through a
/// position that scores beyond a limit, unless it lies on a root's best line.
class Pruning {
 public:
  /// Collective. Verifies every checksum on the way.
  Pruning(const Comm& comm, const TreeView& share, std::span<const Position> roots,
          std::optional<int> limit);

  /// These count all ranks.
  [[nodiscard]] std::uint64_t dropped_blocks() const { return dropped_blocks_; }
  [[nodiscard]] std::uint64_t dropped_records() const { return dropped_records_; }
  /// For each block of the share, in the order of their addresses.
  [[nodiscard]] const LinkGraph::Marks& kept() const { return kept_; }

  /// Collective. Fills an empty tree with the blocks that stay. A link to one that goes becomes an
  /// open leaf of the same score, so only distances and costs have to settle again.
  void load(LiveTree& tree) const;

 private:
  void find_cuts(const Comm& comm, const LinkGraph& graph, int limit);

  const TreeView& share_;
  LinkGraph::Marks kept_;
  std::vector<bool> is_cut_;  ///< For each link.
  std::uint64_t dropped_blocks_ = 0;
  std::uint64_t dropped_records_ = 0;
};

}  // namespace banyan
