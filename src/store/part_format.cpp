#include "banyan/store/part_format.hpp"

#include <xxhash.h>

#include <algorithm>

namespace banyan {

std::uint64_t checksum_of(const PartitionEntry& entry, std::uint64_t stamp, Partition partition) {
  return XXH3_64bits_withSeed(&entry, offsetof(PartitionEntry, checksum), stamp + partition);
}

std::uint64_t checksum_of(std::span<const std::byte> contents, std::size_t chunk,
                          std::uint64_t stamp, Partition partition) {
  const auto rest = contents.subspan(chunk * kChunkBytes);
  return XXH3_64bits_withSeed(rest.data(), std::min(rest.size(), kChunkBytes),
                              stamp + partition + (chunk << kPartitionBits));
}

std::uint64_t digest_of(const PackedPosition& position, std::span<const Record> records) {
  struct {
    PackedPosition position;
    std::array<Score, 256> scores;
  } block;
  block.position = position;
  std::ranges::transform(records, block.scores.begin(), Layout::score);
  return XXH3_64bits(&block, sizeof position + records.size() * sizeof(Score));
}

}  // namespace banyan
