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
  using PartitionVisitor = std::function<void(Partition, const StoredPartition&)>;
  using DamageVisitor = std::function<void(Partition, const Damage&)>;

  /// Of the newest checkpoint.
  explicit TreeView(const TreeDirectory& directory);
  /// Of those partitions only, of the checkpoint or draft in `folder`.
  TreeView(const Path& folder, Manifest manifest, PartitionRange partitions,
           OnFlaw on_flaw = OnFlaw::kThrow);

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] PartitionRange partitions() const { return partitions_; }
  [[nodiscard]] bool is_root(const PackedPosition& position) const;
  [[nodiscard]] bool is_root(const Position& position) const { return is_root(pack(position)); }
  [[nodiscard]] const PartFile& file_of(Partition partition) const;
  [[nodiscard]] std::optional<StoredBlock> find(const Position& position) const;
  /// In order, letting go of the pages behind it. Damage throws, unless `on_damage` takes it.
  void for_each_partition(const PartitionVisitor& visit,
                          const DamageVisitor& on_damage = {}) const {
    for_each_partition(partitions_, visit, on_damage);
  }
  void for_each_partition(PartitionRange range, const PartitionVisitor& visit,
                          const DamageVisitor& on_damage = {}) const;
  /// In the order of their addresses. Throws unless they fill their partition end to end.
  void for_each_block(const std::function<void(Partition, const StoredBlock&)>& visit) const;

 private:
  void map_files(const Path& folder, OnFlaw on_flaw);

  Manifest manifest_;
  PartitionRange partitions_{0, kPartitions};
  std::vector<PackedPosition> sorted_roots_;
  std::deque<PartFile> files_;
};

}  // namespace banyan
