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
  /// The lowest score, for White, of each bin of the histogram.
  static constexpr std::array<Score, 23> kBinStarts = {-kMate,
                                                       -kMaxEstimate,
                                                       -1000,
                                                       -500,
                                                       -300,
                                                       -200,
                                                       -150,
                                                       -100,
                                                       -75,
                                                       -50,
                                                       -25,
                                                       0,
                                                       1,
                                                       26,
                                                       51,
                                                       76,
                                                       101,
                                                       151,
                                                       201,
                                                       301,
                                                       501,
                                                       1001,
                                                       kMaxEstimate + 1};
  static constexpr std::array<Score, 3> kThresholds = {100, 150, 200};

  enum Count {
    kCalculated,
    kDrawsLost,  ///< Records that growth has ever moved off a score of 0.
    kEmpty,
    kOrphans,
    kStored,  ///< From here on, a scan of the tree can find the counts again.
    kExpanded,
    kLinks,
    kStalemates,
    kMaterialDraws,
    kTablebaseDraws,
    kBackedUpDraws,
    kHistogram,  ///< One count for each of kBinStarts.
    kCounts = kHistogram + kBinStarts.size()
  };

  [[nodiscard]] std::uint64_t operator[](int count) const { return counts_[count]; }
  [[nodiscard]] std::uint64_t& operator[](int count) { return counts_[count]; }
  [[nodiscard]] std::span<std::uint64_t> counts() { return counts_; }
  [[nodiscard]] std::uint64_t draws() const;
  /// The stored positions that favour `side` by more than one of kThresholds.
  [[nodiscard]] std::uint64_t above(Color side, Score threshold) const;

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
