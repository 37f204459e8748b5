#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "banyan/store/part_file.hpp"
#include "banyan/store/tree_directory.hpp"

namespace banyan {

/// One checkpoint, mapped read-only. It needs no MPI, no lock and little memory, and it stays
/// readable while the tree grows on and the checkpoint is removed. Thread-safe.
class TreeView {
 public:
  /// Of the newest checkpoint.
  explicit TreeView(const TreeDirectory& directory);
  /// Of those partitions only.
  TreeView(const TreeDirectory& directory, Manifest manifest, PartitionRange partitions);

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] bool is_root(const Position& position) const;
  [[nodiscard]] const PartFile& file_of(Partition partition) const;
  [[nodiscard]] std::optional<StoredBlock> find(const Position& position) const;
  /// In order, letting go of the pages behind it.
  void for_each_partition(
      const std::function<void(Partition, const StoredPartition&)>& visit) const;

 private:
  void map_files(const TreeDirectory& directory);

  Manifest manifest_;
  PartitionRange partitions_{0, kPartitions};
  std::vector<PackedPosition> sorted_roots_;
  std::deque<PartFile> files_;
};

}  // namespace banyan
