#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "banyan/chess/packed.hpp"
#include "banyan/store/manifest.hpp"
#include "banyan/tree/value.hpp"

// A part file holds a run of partitions: a PartHeader, a PartitionEntry for each partition, then
// each partition's chunk checksums, block entries and records. See docs/format-tree.md.

namespace banyan {

inline constexpr std::size_t kChunkBytes = 4096;

struct PartHeader {
  std::array<char, 8> magic = {'B', 'A', 'N', 'Y', 'A', 'N', 'P', 'T'};
  std::uint32_t version = kFormatVersion;
  std::uint32_t address_bits;
  std::uint32_t first_partition;
  std::uint32_t end_partition;
  std::uint64_t stamp;

  static PartHeader of(const Manifest& manifest, PartitionRange partitions) {
    return {.address_bits = static_cast<std::uint32_t>(manifest.settings.layout.address_bits()),
            .first_partition = partitions.first,
            .end_partition = partitions.end,
            .stamp = manifest.stamp};
  }
  bool operator==(const PartHeader&) const = default;
};

struct PartitionEntry {
  std::uint64_t start;  ///< In the file.
  std::uint32_t blocks;
  std::uint32_t records;
  std::uint64_t checksum;
};

/// Within a partition these are sorted by position, which makes them their own index.
struct BlockEntry {
  PackedPosition position;
  std::uint32_t offset;  ///< Of its first record.
  Cost cost;
  Score score;
  std::uint16_t distance;
  std::uint8_t move_count;
  std::uint8_t evaluator;
  std::uint16_t parents;  ///< The links to it, so that a scan can check them all without a lookup.

  [[nodiscard]] Value value() const { return Value{score, distance}; }
};

static_assert(sizeof(PartHeader) == 32 && sizeof(PartitionEntry) == 24 && sizeof(BlockEntry) == 40);
static_assert(std::has_unique_object_representations_v<BlockEntry>,
              "padding would spoil checksums");

constexpr std::size_t chunks_in(std::size_t bytes) {
  return (bytes + kChunkBytes - 1) / kChunkBytes;
}

[[nodiscard]] std::uint64_t checksum_of(const PartitionEntry& entry, std::uint64_t stamp,
                                        Partition partition);
/// Of one chunk of `contents`, which are a partition's block entries and records.
[[nodiscard]] std::uint64_t checksum_of(std::span<const std::byte> contents, std::size_t chunk,
                                        std::uint64_t stamp, Partition partition);

/// A tree's digest is the sum of these over its blocks, so no address or order affects it.
[[nodiscard]] std::uint64_t digest_of(const PackedPosition& position,
                                      std::span<const Record> records);
/// What that digest hashes, for a caller that reads the scores anyway.
struct DigestInput {
  PackedPosition position;
  std::array<Score, 256> scores;

  [[nodiscard]] std::uint64_t digest(std::size_t moves) const;
};

}  // namespace banyan
