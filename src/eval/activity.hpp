#pragma once

namespace banyan::net {

// The activity inputs of one side, by where each group starts. activity-inl.hpp finds them.
inline constexpr int kMobility = 0;
inline constexpr int kThreats = kMobility + 4 * 16 * 3 * 2;
inline constexpr int kPassers = kThreats + 5 * 4 * 2 * 2;
inline constexpr int kChecks = kPassers + 6 * 8 * 3;
inline constexpr int kShelter = kChecks + 16 * 3;
inline constexpr int kStructure = kShelter + 5 * 4;
inline constexpr int kSideFeatures = kStructure + 4 * 3 * 4;
inline constexpr int kActivityFeatures = 2 * kSideFeatures;

/// No knight has fifteen moves, so this input can stand for none. Its weights are zero.
inline constexpr int kNoFeature = kMobility + 15 * 3 * 2;

}  // namespace banyan::net
