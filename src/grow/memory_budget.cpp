#include "banyan/grow/memory_budget.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "banyan/base/bulk_file.hpp"
#include "banyan/base/memory.hpp"
#include "banyan/grow/select.hpp"

namespace banyan {
namespace {

/// Buffers, the libraries' pages, and the unfilled ends of huge pages.
constexpr double kSlackBytes = 24 << 20;
/// While a checkpoint loads: mapped pages, and the mail that rebuilds the links.
constexpr double kReadingBytes = 24 << 20;

/// With the index at its fullest and lists a fifth empty.
double tree_bytes(const Tally& total) {
  constexpr double kPerBlock = sizeof(Node) + sizeof(Block) + 12;
  constexpr double kPerLink = (sizeof(Link) + sizeof(Parent)) * 1.2;
  return static_cast<double>(total[Tally::kStored] * sizeof(Leaf)) +
         static_cast<double>(total[Tally::kExpanded]) * kPerBlock +
         static_cast<double>(total[Tally::kLinks]) * kPerLink;
}

/// What the next round adds for good, and what it needs while it runs, on all ranks together.
double round_bytes(const Steering& steering, const Tally& total) {
  constexpr double kWorkingBytesALeaf = 560;
  const double per_block = tree_bytes(total) / static_cast<double>(total[Tally::kExpanded]);
  return 1.1 * static_cast<double>(batch_size(steering, total)) * (per_block + kWorkingBytesALeaf);
}

/// Writing or loading a checkpoint holds a partition twice, in buffers that grow by doubling.
constexpr double kBufferBytesAPosition = 4.0 * sizeof(Record) / kPartitions;
double partition_buffer_bytes(const Tally& total) {
  return kBufferBytesAPosition * static_cast<double>(total[Tally::kStored]);
}

}  // namespace

MemoryBudget::MemoryBudget(const Comm& comm, std::optional<std::uint64_t> bytes_per_rank)
    : ranks_{comm.size()},
      overhead_{comm.max(memory_in_use())},
      share_{comm.min(
          std::min(memory_left_on_node() / comm.ranks_on_node(), memory_left_to_process()))},
      limit_{bytes_per_rank.value_or(overhead_ + share_ / 10 * 9)} {}

double MemoryBudget::bytes_a_position(double positions, const Tally& shape,
                                      const Steering& steering) {
  constexpr double kTypicalBytes = 7;
  constexpr double kLeastFactor = 1 / 0.85;
  constexpr double kFactorBesideRound = 1.05;
  constexpr double kEnoughToJudge = 1e6;
  const auto stored = static_cast<double>(shape[Tally::kStored]);
  if (stored < kEnoughToJudge) return kTypicalBytes * kLeastFactor;
  Tally grown;
  for (const int count : {Tally::kStored, Tally::kExpanded, Tally::kLinks}) {
    grown[count] =
        std::llround(static_cast<double>(shape[count]) * std::max(positions / stored, 1.0));
  }
  const double factor = kFactorBesideRound + round_bytes(steering, grown) / tree_bytes(grown);
  return tree_bytes(shape) / stored * std::max(factor, kLeastFactor);
}

double MemoryBudget::fixed_bytes() const {
  return static_cast<double>(overhead_) + kSlackBytes + 2 * BulkFile::kBufferBytes;
}

double MemoryBudget::room() const {
  return std::max(static_cast<double>(limit_) - fixed_bytes(), 0.0);
}

double MemoryBudget::bytes_to_hold(double positions, double ranks, const Tally& shape,
                                   const Steering& steering) const {
  return positions * bytes_a_position(positions, shape, steering) +
         ranks * (fixed_bytes() + kReadingBytes + positions * kBufferBytesAPosition);
}

// Ranks hold whole partitions, so among thousands the fullest has well over its share.
std::uint64_t MemoryBudget::capacity(const Tally& shape, const Steering& steering) const {
  const double fullest_share = std::ceil(1.0 * kPartitions / ranks_) / kPartitions;
  double positions = 0;
  for (int guess = 0; guess < 3; ++guess) {  // The share of a round depends on the size.
    const double each = bytes_a_position(positions, shape, steering);
    positions = room() / (each * fullest_share + kBufferBytesAPosition);
  }
  return static_cast<std::uint64_t>(positions);
}

double MemoryBudget::ranks_to_hold(double positions, const Tally& shape,
                                   const Steering& steering) const {
  const double for_tree = room() - positions * kBufferBytesAPosition;
  const double partitions =
      std::floor(for_tree * kPartitions / positions / bytes_a_position(positions, shape, steering));
  return partitions > 0 ? kPartitions / partitions : std::numeric_limits<double>::infinity();
}

bool MemoryBudget::can_load(const Tally& total, std::uint64_t new_roots) const {
  constexpr double kRootBytes = 1000;  // Every rank keeps the whole list, in several forms.
  constexpr double kIndexAtItsEmptiest = 12;
  const double blocks = static_cast<double>(total[Tally::kExpanded]);
  double needed = static_cast<double>(new_roots) * kRootBytes;
  if (blocks > 0) {
    needed += kSlackBytes + kReadingBytes + partition_buffer_bytes(total) +
              (tree_bytes(total) + blocks * kIndexAtItsEmptiest) / ranks_;
  }
  if (needed < kSlackBytes) return true;  // So that a few roots are always expanded.
  return static_cast<double>(overhead_) + needed <= static_cast<double>(limit_);
}

bool MemoryBudget::has_room_for_round(const LiveTree& tree, const Tally& total) const {
  const Shard& shard = tree.shard;
  const double new_blocks = 1.1 * static_cast<double>(batch_size(tree.steering, total)) / ranks_;
  double needed = kSlackBytes + round_bytes(tree.steering, total) / ranks_;
  if (shard.is_near_index_limits()) return false;
  needed += partition_buffer_bytes(total) + 2 * BulkFile::kBufferBytes;
  needed += static_cast<double>(shard.size() * sizeof(BlockIndex));  // To sort a checkpoint.
  if (!shard.index().has_room_for(shard.size() + static_cast<std::size_t>(new_blocks))) {
    needed += static_cast<double>(shard.index().size_bytes());
  }
  return static_cast<double>(memory_in_use()) + needed <= static_cast<double>(limit_);
}

}  // namespace banyan
