#pragma once

#include "banyan/upkeep/problems.hpp"

namespace banyan {

/// What one pass over a checkpoint finds. It shares no counting code with growth.
struct Census {
  Tally tally;  ///< From Tally::kStored on, and the empty records.
  std::uint64_t digest = 0;
  /// Every partition was read, and its blocks fill it end to end.
  bool is_complete = true;
  /// A link or a leaf is wrong, and only a look at each will tell which.
  bool is_suspicious = false;
};

/// Collective, in constant memory. No link is followed: each block says how many links lead to it
/// and what they must hold, so the hashes of the links found must add up to those of the links
/// promised.
[[nodiscard]] Census take_census(const Comm& comm, const TreeView& share, Problems& problems);

/// A bijection in which every bit affects every other, so that sums of these do not cancel.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 32) * 0xd6e8'feb8'6659'fd93;
  bits = (bits ^ bits >> 32) * 0xd6e8'feb8'6659'fd93;
  return bits ^ bits >> 32;
}

}  // namespace banyan
