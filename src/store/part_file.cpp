#include "banyan/store/part_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>

namespace banyan {

std::span<const std::byte> PartFile::bytes() const {
  return file_ ? file_->bytes() : std::span<const std::byte>{};
}

/// As much of it as the file holds.
template <class T>
std::span<const T> PartFile::array_at(std::uint64_t start, std::uint64_t count) const {
  if (start > bytes().size() || start % alignof(T) != 0) return {};
  return {reinterpret_cast<const T*>(bytes().data() + start),
          std::min(count, (bytes().size() - start) / sizeof(T))};
}

PartFile::PartFile(Path path, const PartHeader& expected, std::uint64_t expected_size,
                   OnFlaw on_flaw)
    : path_{std::move(path)}, header_{expected} {
  if (std::filesystem::exists(path_))
    bus_error_message_.emplace(path_, file_.emplace(path_).bytes());
  if (!file_) {
    flaw_ = damage(path_, "the file is missing");
  } else if (bytes().size() != expected_size) {
    flaw_ =
        damage(path_, fmt::format("it has {} bytes instead of {}", bytes().size(), expected_size));
  } else if (!std::ranges::equal(array_at<PartHeader>(0, 1), std::span{&expected, 1})) {
    flaw_ = damage(path_, "its header is not that of this checkpoint");
  }
  if (flaw_ && on_flaw == OnFlaw::kThrow) throw Damage{*flaw_};
}

std::optional<PartHeader> PartFile::read_header(const Path& path) {
  PartHeader header{};
  std::ifstream in{path, std::ios::binary};
  if (in.read(reinterpret_cast<char*>(&header), sizeof header) &&
      header.magic == PartHeader{}.magic && header.first_partition < header.end_partition &&
      header.end_partition <= kPartitions) {
    return header;
  }
  return std::nullopt;
}

void PartFile::release_pages() const {
  if (file_) file_->release_pages();
}

PartFile::Extent PartFile::extent(Partition partition, bool may_be_cut) const {
  const std::uint64_t place =
      sizeof(PartHeader) + (partition - header_.first_partition) * sizeof(PartitionEntry);
  const auto found = array_at<PartitionEntry>(place, 1);
  if (found.empty() || found[0].checksum != checksum_of(found[0], header_.stamp, partition)) {
    if (may_be_cut) return {};
    throw damage(path_, fmt::format("partition {}, byte {}: its table entry fails its checksum",
                                    partition, place));
  }
  const PartitionEntry& entry = found[0];
  const std::uint64_t block_bytes = std::uint64_t{entry.blocks} * sizeof(BlockEntry);
  const std::uint64_t size = block_bytes + std::uint64_t{entry.records} * sizeof(Record);
  const std::uint64_t start = entry.start + chunks_in(size) * sizeof(std::uint64_t);
  const Extent extent{{array_at<BlockEntry>(start, entry.blocks),
                       array_at<Record>(start + block_bytes, entry.records)},
                      partition,
                      array_at<std::uint64_t>(entry.start, chunks_in(size)),
                      array_at<std::byte>(start, size)};
  if (entry.start > bytes().size() || entry.start % alignof(Record) != 0 ||
      (extent.contents.size() != size && !may_be_cut)) {
    if (may_be_cut) return {};
    throw damage(path_, fmt::format("partition {}, byte {}: the data lies outside the file",
                                    partition, entry.start));
  }
  return extent;
}

bool PartFile::is_sound(const Extent& extent, std::size_t chunk) const {
  return extent.checksums[chunk] ==
         checksum_of(extent.contents, chunk, header_.stamp, extent.number);
}

void PartFile::verify(const Extent& extent, std::span<const std::byte> part) const {
  if (part.empty()) return;
  const std::size_t start = part.data() - extent.contents.data();
  for (std::size_t chunk = start / kChunkBytes; chunk < chunks_in(start + part.size()); ++chunk) {
    if (is_sound(extent, chunk)) continue;
    throw damage(path_,
                 fmt::format("partition {}, byte {}: a chunk fails its checksum", extent.number,
                             &extent.contents[chunk * kChunkBytes] - bytes().data()));
  }
}

void PartFile::salvage(Partition partition,
                       const std::function<void(const StoredBlock&)>& visit) const {
  const Extent found = extent(partition, true);
  std::vector<bool> sound(chunks_in(found.contents.size()));
  for (std::size_t chunk = 0; chunk < sound.size(); ++chunk) sound[chunk] = is_sound(found, chunk);
  // Neither an entry nor a block's records are longer than a chunk.
  const auto is_whole = [&](std::span<const std::byte> part) {
    return sound[(&part.front() - found.contents.data()) / kChunkBytes] &&
           sound[(&part.back() - found.contents.data()) / kChunkBytes];
  };
  for (const BlockEntry& entry : found.blocks) {
    if (!is_whole(std::as_bytes(std::span{&entry, 1}))) continue;
    const bool has_records =
        entry.move_count > 0 &&
        std::uint64_t{entry.offset} + entry.move_count <= found.records.size() &&
        is_whole(std::as_bytes(found.block(entry).records));
    visit(has_records ? found.block(entry) : StoredBlock{&entry, {}});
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
