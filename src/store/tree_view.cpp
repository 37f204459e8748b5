#include "banyan/store/tree_view.hpp"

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
      map_files(directory);
      return;
    } catch (const Error&) {
      if (!directory.has_newer_than(manifest_.number)) throw;
    }
  }
}

TreeView::TreeView(const TreeDirectory& directory, Manifest manifest, PartitionRange partitions)
    : manifest_{std::move(manifest)}, partitions_{partitions} {
  map_files(directory);
}

void TreeView::map_files(const TreeDirectory& directory) {
  files_.clear();
  const int parts = static_cast<int>(manifest_.part_sizes.size());
  const int last = part_of(manifest_, partitions_.end - 1);
  for (int part = part_of(manifest_, partitions_.first); part <= last; ++part) {
    files_.emplace_back(directory.checkpoint(manifest_.number) / TreeDirectory::part_name(part),
                        PartHeader::of(manifest_, partitions_of(part, parts)),
                        manifest_.part_sizes[part]);
  }
  sorted_roots_.resize(manifest_.roots.size());
  std::ranges::transform(manifest_.roots, sorted_roots_.begin(), pack);
  std::ranges::sort(sorted_roots_);
}

bool TreeView::is_root(const Position& position) const {
  return std::ranges::binary_search(sorted_roots_, pack(position));
}

const PartFile& TreeView::file_of(Partition partition) const {
  return files_.at(part_of(manifest_, partition) - part_of(manifest_, partitions_.first));
}

std::optional<StoredBlock> TreeView::find(const Position& position) const {
  const Partition partition = partition_of(key_of(position));
  return file_of(partition).find(partition, pack(position));
}

void TreeView::for_each_partition(
    const std::function<void(Partition, const StoredPartition&)>& visit) const {
  constexpr std::size_t kHeldBytes = std::size_t{16} << 20;
  std::size_t held = 0;
  for (std::uint32_t number = partitions_.first; number < partitions_.end; ++number) {
    const auto partition = static_cast<Partition>(number);
    const StoredPartition stored = file_of(partition).partition(partition);
    visit(partition, stored);
    held += stored.blocks.size_bytes() + stored.records.size_bytes();
    if (held < kHeldBytes) continue;
    file_of(partition).release_pages();
    held = 0;
  }
}

}  // namespace banyan
