#pragma once

#include <cstdint>
#include <limits>

#include "banyan/chess/types.hpp"
#include "banyan/tree/score.hpp"

namespace banyan {

/// What it takes to get a leaf expanded, in centipawns. The cheapest leaves go first.
using Cost = std::uint32_t;
/// The cost below a block from which no open leaf can be reached.
inline constexpr Cost kNoOpenLeaf = std::numeric_limits<Cost>::max();

constexpr Cost add_costs(Cost step, Cost below) {
  const Cost sum = step + below;
  return sum < below ? kNoOpenLeaf : sum;
}

/// The settings that decide which leaves a round expands.
struct Steering {
  std::uint64_t ply_price = 6;       ///< At least 1, or a cycle would be free.
  std::uint64_t white_weight = 100;  ///< Per cent of what White's moves lose.
  std::uint64_t black_weight = 100;
  std::uint64_t batch_per_mille = 30;  ///< Leaves a round, for each 1,000 blocks.
  std::uint64_t batch_floor = 32;
  std::uint64_t batch_cap = std::uint64_t{1} << 25;

  /// The cost of a move by `mover` that scores `loss` less than the best one.
  [[nodiscard]] constexpr Cost move_cost(Color mover, int loss) const {
    return static_cast<Cost>(ply_price) + static_cast<Cost>(loss) * weight(mover) / 100;
  }
  /// No move that loses more than this can cost `cost` or less.
  [[nodiscard]] constexpr int most_loss_within(Color mover, Cost cost) const {
    constexpr std::int64_t kAnyLoss = 2 * kMate;
    if (weight(mover) == 0) return kAnyLoss;
    return std::min(kAnyLoss,
                    (std::int64_t{cost} + 1 - static_cast<Cost>(ply_price)) * 100 / weight(mover));
  }
  [[nodiscard]] constexpr Cost weight(Color mover) const {
    return static_cast<Cost>(mover == kWhite ? white_weight : black_weight);
  }
};

}  // namespace banyan
