#include "banyan/store/part_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace banyan {
namespace {

Path existing(const Path& path) {
  if (!std::filesystem::exists(path)) throw damage(path, "the file is missing");
  return path;
}

}  // namespace

template <class T>
std::span<const T> PartFile::array_at(std::uint64_t start, std::uint64_t count) const {
  const std::uint64_t size = file_.bytes().size();
  if (start > size || count > (size - start) / sizeof(T) || start % alignof(T) != 0) {
    throw damage(path_, fmt::format("byte {}: the data lies outside the file", start));
  }
  return {reinterpret_cast<const T*>(file_.bytes().data() + start), count};
}

PartFile::PartFile(Path path, const PartHeader& expected, std::uint64_t expected_size)
    : path_{std::move(path)}, header_{expected}, file_{existing(path_)} {
  if (file_.bytes().size() != expected_size) {
    throw damage(path_,
                 fmt::format("it has {} bytes instead of {}", file_.bytes().size(), expected_size));
  }
  if (array_at<PartHeader>(0, 1).front() != expected) {
    throw damage(path_, "its header is not that of this checkpoint");
  }
}

PartFile::Extent PartFile::extent(Partition partition) const {
  const std::uint64_t place =
      sizeof(PartHeader) + (partition - header_.first_partition) * sizeof(PartitionEntry);
  const PartitionEntry& entry = array_at<PartitionEntry>(place, 1).front();
  if (entry.checksum != checksum_of(entry, header_.stamp, partition)) {
    throw damage(path_, fmt::format("partition {}, byte {}: its table entry fails its checksum",
                                    partition, place));
  }
  const std::uint64_t block_bytes = std::uint64_t{entry.blocks} * sizeof(BlockEntry);
  const std::uint64_t size = block_bytes + std::uint64_t{entry.records} * sizeof(Record);
  const auto checksums = array_at<std::uint64_t>(entry.start, chunks_in(size));
  const std::uint64_t start = entry.start + checksums.size_bytes();
  return {{array_at<BlockEntry>(start, entry.blocks),
           array_at<Record>(start + block_bytes, entry.records)},
          partition,
          checksums,
          array_at<std::byte>(start, size)};
}

void PartFile::verify(const Extent& extent, std::span<const std::byte> bytes) const {
  if (bytes.empty()) return;
  const std::size_t start = bytes.data() - extent.contents.data();
  for (std::size_t chunk = start / kChunkBytes; chunk < chunks_in(start + bytes.size()); ++chunk) {
    if (extent.checksums[chunk] !=
        checksum_of(extent.contents, chunk, header_.stamp, extent.number)) {
      throw damage(path_,
                   fmt::format("partition {}, byte {}: a chunk fails its checksum", extent.number,
                               &extent.contents[chunk * kChunkBytes] - file_.bytes().data()));
    }
  }
}

void PartFile::check_bounds(const Extent& extent, const BlockEntry& entry) const {
  if (std::uint64_t{entry.offset} + entry.move_count <= extent.records.size()) return;
  throw damage(path_, fmt::format("partition {}: a block ends past the records", extent.number));
}

StoredPartition PartFile::partition(Partition partition) const {
  const Extent found = extent(partition);
  verify(found, found.contents);
  for (const BlockEntry& entry : found.blocks) check_bounds(found, entry);
  return {found.blocks, found.records};
}

std::optional<StoredBlock> PartFile::find(Partition partition,
                                          const PackedPosition& position) const {
  const Extent within = extent(partition);
  const auto blocks = within.blocks;
  const auto next = std::ranges::lower_bound(blocks, position, {}, &BlockEntry::position);
  // The search ends between two neighbours. If they are sound it was right, whatever else it read.
  verify(within, std::as_bytes(std::span{next == blocks.begin() ? next : next - 1,
                                         next == blocks.end() ? next : next + 1}));
  if (next == blocks.end() || next->position != position) return std::nullopt;
  check_bounds(within, *next);
  const StoredBlock block = within.block(*next);
  verify(within, std::as_bytes(block.records));
  return block;
}

}  // namespace banyan
