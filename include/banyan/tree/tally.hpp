#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "banyan/chess/types.hpp"
#include "banyan/tree/leaf.hpp"

namespace banyan {

/// The counts behind the metrics, kept up to date as the tree changes. Each rank holds a share
/// that means nothing alone, since counts wrap; the shares add up to the tree's counts.
class Tally {
 public:
  enum Count {
    kCalculated,
    kStored,
    kExpanded,
    kLinks,
    kStalemates,
    kMaterialDraws,
    kTablebaseDraws,
    kBackedUpDraws,
    kWhiteAbove,  ///< One count for each of kThresholds.
    kBlackAbove = kWhiteAbove + 3,
    kEmpty = kBlackAbove + 3,
    kOrphans,
    kCounts
  };
  static constexpr std::array<Score, 3> kThresholds = {100, 150, 200};

  [[nodiscard]] std::uint64_t operator[](int count) const { return counts_[count]; }
  [[nodiscard]] std::uint64_t& operator[](int count) { return counts_[count]; }
  [[nodiscard]] std::span<std::uint64_t> counts() { return counts_; }
  [[nodiscard]] std::uint64_t draws() const;

  /// Counts a new block, in which `mover` is to move.
  void add_block(Color mover, std::span<const Leaf> leaves);
  /// Counts `times` more, or fewer, leaves in whose position `side` is to move.
  void add_leaves(Color side, std::span<const Leaf> leaves, std::int64_t times);
  /// The same for records that point at a block with this score.
  void add_links(Color side, Score score, std::int64_t times);

  bool operator==(const Tally&) const = default;

 private:
  std::array<std::uint64_t, kCounts> counts_{};
};

}  // namespace banyan
