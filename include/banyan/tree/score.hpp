#pragma once

#include <algorithm>
#include <cstdint>

namespace banyan {

/// What a position is worth to the side to move: centipawns, or a proven result.
using Score = std::int16_t;

inline constexpr Score kMaxEstimate = 10'000;
inline constexpr Score kTablebaseScore = 13'000;
inline constexpr Score kMate = 16'000;

constexpr bool is_proven(Score score) { return score > kMaxEstimate || score < -kMaxEstimate; }

/// The score of a move, given the score of the position that it reaches: the sign flips, and a
/// proven result is one ply further off.
constexpr Score backed_up(Score score) {
  return static_cast<Score>(-score + int{score > kMaxEstimate} - int{score < -kMaxEstimate});
}
static_assert(backed_up(-kMate) == 15'999 && backed_up(kMaxEstimate) == -kMaxEstimate);

}  // namespace banyan
