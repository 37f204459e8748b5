#pragma once

#include "banyan/grow/checkpoint.hpp"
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
  /// Collective.
  [[nodiscard]] bool keeps(const Position& position) const;

  /// Collective, and only once. Writes the blocks that stay as the draft's parts, with their
  /// counts.
  void write(CheckpointDraft& draft);

 private:
  const Comm& comm_;
  const TreeView& share_;
  LinkGraph graph_;
  LinkGraph::Marks kept_;
  std::uint64_t dropped_blocks_ = 0;
  std::uint64_t dropped_records_ = 0;
};

}  // namespace banyan
