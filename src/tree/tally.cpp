#include "banyan/tree/tally.hpp"

namespace banyan {
namespace {

int above_for(Color side) {
  return side == Color::kWhite ? Tally::kWhiteAbove : Tally::kBlackAbove;
}

}  // namespace

std::uint64_t Tally::draws() const {
  return counts_[kStalemates] + counts_[kMaterialDraws] + counts_[kTablebaseDraws] +
         counts_[kBackedUpDraws];
}

void Tally::add_block(Color mover, std::span<const Leaf> leaves) {
  counts_[kCalculated] += leaves.size();
  counts_[kStored] += leaves.size();
  counts_[kExpanded] += 1;
  add_leaves(~mover, leaves, 1);
}

void Tally::add_leaves(Color side, std::span<const Leaf> leaves, std::int64_t times) {
  // Narrow counters and no branches, so that the compiler makes this a vector loop.
  std::array<std::int16_t, kThresholds.size()> ahead{};
  std::array<std::int16_t, kThresholds.size()> behind{};
  std::int16_t stalemates = 0;
  std::int16_t material_draws = 0;
  for (const Leaf& leaf : leaves) {
    const Score score = leaf.score();
    for (std::size_t i = 0; i < kThresholds.size(); ++i) {
      ahead[i] += std::int16_t{score > kThresholds[i]};
      behind[i] += std::int16_t{score < -kThresholds[i]};
    }
    stalemates += std::int16_t{leaf == Leaf::final(LeafKind::kStalemate)};
    material_draws += std::int16_t{leaf == Leaf::final(LeafKind::kMaterial)};
  }
  for (std::size_t i = 0; i < kThresholds.size(); ++i) {
    counts_[above_for(side) + i] += times * ahead[i];
    counts_[above_for(~side) + i] += times * behind[i];
  }
  counts_[kStalemates] += times * stalemates;
  counts_[kMaterialDraws] += times * material_draws;
}

void Tally::add_links(Color side, Score score, std::int64_t times) {
  const Leaf alike = Leaf::open(score);
  add_leaves(side, {&alike, 1}, times);
  counts_[kLinks] += times;
  if (score == 0) counts_[kBackedUpDraws] += times;
}

}  // namespace banyan
