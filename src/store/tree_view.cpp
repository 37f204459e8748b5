#include "banyan/store/tree_view.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace banyan {
namespace {

int part_of(const Manifest& manifest, std::uint32_t partition) {
  return owner_of(static_cast<Partition>(partition), static_cast<int>(manifest.part_sizes.size()));
}

}  // namespace

TreeView::TreeView(const TreeDirectory& directory) {
  while (true) {
    manifest_ = directory.manifest();
    try {
      map_files(directory.checkpoint(manifest_.number), OnFlaw::kThrow);
      return;
    } catch (const Error&) {
      if (!directory.has_newer_than(manifest_.number)) throw;
    }
  }
}

TreeView::TreeView(const Path& folder, Manifest manifest, PartitionRange partitions, OnFlaw on_flaw)
    : manifest_{std::move(manifest)}, partitions_{partitions} {
  map_files(folder, on_flaw);
}

void TreeView::map_files(const Path& folder, OnFlaw on_flaw) {
  files_.clear();
  const int parts = static_cast<int>(manifest_.part_sizes.size());
  const int last = part_of(manifest_, partitions_.end - 1);
  for (int part = part_of(manifest_, partitions_.first); part <= last; ++part) {
    files_.emplace_back(folder / TreeDirectory::part_name(part),
                        PartHeader::of(manifest_, partitions_of(part, parts)),
                        manifest_.part_sizes[part], on_flaw);
  }
  sorted_roots_.resize(manifest_.roots.size());
  std::ranges::transform(manifest_.roots, sorted_roots_.begin(), pack);
  std::ranges::sort(sorted_roots_);
}

bool TreeView::is_root(const PackedPosition& position) const {
  return std::ranges::binary_search(sorted_roots_, position);
}

const PartFile& TreeView::file_of(Partition partition) const {
  return files_.at(part_of(manifest_, partition) - part_of(manifest_, partitions_.first));
}

std::optional<StoredBlock> TreeView::find(const Position& position) const {
  const Partition partition = partition_of(key_of(position));
  return file_of(partition).find(partition, pack(position));
}

void TreeView::for_each_partition(PartitionRange range, const PartitionVisitor& visit,
                                  const DamageVisitor& on_damage) const {
  constexpr std::size_t kHeldBytes = std::size_t{16} << 20;
  std::size_t held = 0;
  for (std::uint32_t number = range.first; number < range.end; ++number) {
    const auto partition = static_cast<Partition>(number);
    const PartFile& file = file_of(partition);
    try {
      if (file.flaw() && on_damage) {
        on_damage(partition, *file.flaw());
        continue;
      }
      const StoredPartition stored = file.partition(partition);
      visit(partition, stored);
      held += stored.blocks.size_bytes() + stored.records.size_bytes();
    } catch (const Damage& found) {
      if (!on_damage) throw;
      on_damage(partition, found);
    }
    const bool ends_file = number + 1 == range.end || &file_of(partition + 1) != &file;
    if (held < kHeldBytes && !ends_file) continue;
    file.release_pages();
    held = 0;
  }
}

void TreeView::for_each_block(
    const std::function<void(Partition, const StoredBlock&)>& visit) const {
  std::vector<std::uint32_t> starting_at;  // Never cleared: an entry confirms its own offset.
  for_each_partition([&](Partition number, const StoredPartition& partition) {
    const auto blocks = partition.blocks;
    starting_at.resize(std::max(starting_at.size(), partition.records.size() + 1));
    for (std::uint32_t i = 0; i < blocks.size(); ++i) starting_at[blocks[i].offset] = i;
    std::uint32_t offset = 0;
    for (std::size_t left = blocks.size(); left > 0 || offset < partition.records.size(); --left) {
      const std::uint32_t i = starting_at[offset];
      if (i >= blocks.size() || blocks[i].offset != offset || blocks[i].move_count == 0) {
        throw damage(file_of(number).path(),
                     fmt::format("partition {}: no block starts at record {}", number, offset));
      }
      visit(number, partition.block(blocks[i]));
      offset += blocks[i].move_count;
    }
  });
}

}  // namespace banyan
