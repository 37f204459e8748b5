#pragma once

#include <functional>

#include "banyan/grow/job.hpp"

namespace banyan {

/// What a target needs, extrapolated from a short run.
struct Plan {
  std::uint64_t target = 0;
  std::uint64_t positions = 0;  ///< That the tree has already.
  std::uint64_t trial_positions = 0;
  double rate_a_rank = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t checkpoint_bytes = 0;
  std::uint64_t disk_bytes = 0;  ///< Two checkpoints are kept while a third is written.
  std::uint64_t nodes = 0;       ///< Like this one, with as many ranks on each.
  std::uint64_t ranks = 0;
  Seconds time{};
  bool fits_ranks = true;  ///< If not, `nodes` are those of the most ranks that a job can have.
  bool fits_addresses = true;
  bool trial_was_exhausted = false;
};

/// The positions a second that all ranks of a trial would calculate on a large tree.
[[nodiscard]] double rate_of_trial(const History& history, bool is_slow);

/// Collective; only the leader's result is filled in. Has `run` grow a scratch tree with the
/// request's roots and settings for a few seconds. The tree itself is only read.
[[nodiscard]] Plan plan_growth(const Comm& comm, const GrowRequest& request,
                               const std::function<JobResult(const GrowRequest&)>& run);

}  // namespace banyan
