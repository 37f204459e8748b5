#pragma once

#include <cstdint>

#include "banyan/chess/key.hpp"

namespace banyan {

/// One of the fixed slices of the address space. With 4,096 ranks each still has 16.
using Partition = std::uint16_t;
inline constexpr int kPartitionBits = 16;
inline constexpr std::uint32_t kPartitions = 1U << kPartitionBits;

constexpr Partition partition_of(Key key) { return key >> (64 - kPartitionBits); }

/// Which of `owners` ranks or files holds a partition. Each gets one run of them.
constexpr std::uint16_t owner_of(Partition partition, int owners) {
  return (std::uint32_t{partition} * owners) >> kPartitionBits;
}

struct PartitionRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  [[nodiscard]] constexpr std::uint32_t size() const { return end - first; }
};

constexpr PartitionRange partitions_of(int owner, int owners) {
  const auto first_of = [owners](std::uint64_t i) {
    return static_cast<std::uint32_t>((i * kPartitions + owners - 1) / owners);
  };
  return {first_of(owner), first_of(owner + 1)};
}

/// Of a record: its partition, and its place among that partition's records.
struct Address {
  Partition partition;
  std::uint32_t offset;

  constexpr bool operator==(const Address&) const = default;
};

}  // namespace banyan
