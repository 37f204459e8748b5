#include "banyan/tree/tally.hpp"

#include <numeric>

namespace banyan {
namespace {

/// The bin of each score from -kMate up.
constexpr auto kBins = [] {
  std::array<std::uint8_t, 2 * kMate + 1> bins{};
  for (std::size_t bin = 1; bin < Tally::kBinStarts.size(); ++bin) {
    bins[Tally::kBinStarts[bin] + kMate] = 1;
  }
  std::partial_sum(bins.begin(), bins.end(), bins.begin());
  return bins;
}();

int count_for(Color side, Score score) {
  return Tally::kHistogram + kBins[kMate + (side == kWhite ? score : -score)];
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
  for (const Leaf leaf : leaves) {
    counts_[count_for(side, leaf.score())] += times;
    if (leaf.is_open()) continue;
    if (leaf.kind() == LeafKind::kStalemate) counts_[kStalemates] += times;
    if (leaf.kind() == LeafKind::kMaterial) counts_[kMaterialDraws] += times;
    if (leaf.kind() == LeafKind::kTablebaseDraw) counts_[kTablebaseDraws] += times;
  }
}

void Tally::add_links(Color side, Score score, std::int64_t times) {
  counts_[count_for(side, score)] += times;
  counts_[kLinks] += times;
  if (score == 0) counts_[kBackedUpDraws] += times;
}

std::uint64_t Tally::above(Color side, Score threshold) const {
  const int first = count_for(side, static_cast<Score>(threshold + 1));
  const auto* const counts = counts_.data();
  return side == kWhite ? std::reduce(counts + first, counts + kCounts)
                        : std::reduce(counts + kHistogram, counts + first + 1);
}

}  // namespace banyan
