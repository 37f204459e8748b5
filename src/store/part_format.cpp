#include "banyan/store/part_format.hpp"

#include <xxhash.h>
#ifdef BANYAN_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>  // Redirects the calls below to the widest instructions of this CPU.
#endif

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

std::uint64_t DigestInput::digest(std::size_t moves) const {
  return XXH3_64bits(this, sizeof position + moves * sizeof(Score));
}

std::uint64_t digest_of(const PackedPosition& position, std::span<const Record> records) {
  DigestInput input;
  input.position = position;
  std::ranges::transform(records, input.scores.begin(), Layout::score);
  return input.digest(records.size());
}

}  // namespace banyan
