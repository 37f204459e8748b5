#pragma once

#include <cstdint>
#include <optional>

#include "banyan/grow/live_tree.hpp"

namespace banyan {

/// The memory that each rank may use, and what fits in it.
class MemoryBudget {
 public:
  /// Collective. By default a rank gets its share of what the node, or the cgroup, has left.
  MemoryBudget(const Comm& comm, std::optional<std::uint64_t> bytes_per_rank);

  [[nodiscard]] std::uint64_t bytes_per_rank() const { return limit_; }
  /// What the tightest node has for each of its ranks, which a limit that was given may exceed.
  [[nodiscard]] std::uint64_t free_bytes_per_rank() const { return overhead_ + share_; }
  /// In a tree of `positions` with the proportions of `shape`, with the room that a round needs.
  [[nodiscard]] static double bytes_a_position(double positions, const Tally& shape,
                                               const Steering& steering);
  /// About how many positions all ranks will hold.
  [[nodiscard]] std::uint64_t capacity(const Tally& shape, const Steering& steering) const;
  /// How many ranks like these would hold `positions`; perhaps infinity.
  [[nodiscard]] double ranks_to_hold(double positions, const Tally& shape,
                                     const Steering& steering) const;
  /// The sum of the limits with which so many ranks would load and hold `positions`.
  [[nodiscard]] double bytes_to_hold(double positions, double ranks, const Tally& shape,
                                     const Steering& steering) const;
  [[nodiscard]] bool can_load(const Tally& total, std::uint64_t new_roots) const;
  /// Whether this rank can afford another round, and a checkpoint after it.
  [[nodiscard]] bool has_room_for_round(const LiveTree& tree, const Tally& total) const;

 private:
  /// What a rank needs however small the tree is.
  [[nodiscard]] double fixed_bytes() const;
  [[nodiscard]] double room() const;

  int ranks_;
  std::uint64_t overhead_;
  std::uint64_t share_;
  std::uint64_t limit_;
};

}  // namespace banyan
