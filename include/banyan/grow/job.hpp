#pragma once

#include <array>
#include <string_view>

#include "banyan/grow/grower.hpp"
#include "banyan/grow/request.hpp"
#include "banyan/grow/stop_watcher.hpp"

namespace banyan {

constexpr std::string_view name_of(StopReason reason) {
  constexpr std::array kNames = {"target", "time", "signal", "memory", "addresses", "exhausted"};
  return kNames.at(static_cast<std::size_t>(reason));
}

struct JobStart {
  const Manifest& manifest;
  int ranks;
  std::uint64_t memory_per_rank;
  std::uint64_t memory_free_per_rank;
  std::uint64_t capacity;  ///< About how many positions that memory holds.
  std::uint64_t workers;
  std::uint64_t line_positions;  ///< Of the lines to import, those that have no block.
};

struct Progress {
  Seconds elapsed;
  Tally total;
  std::uint64_t memory_bytes;  ///< Of all ranks.
  Position root;
  Variation best;
  std::uint64_t searches;  ///< By a slow evaluator, in this run.
  std::uint64_t to_rescore;

  /// Positions a second.
  [[nodiscard]] double rate_since(const Progress& earlier) const {
    if (elapsed == earlier.elapsed) return 0;
    return static_cast<double>(total[Tally::kCalculated] - earlier.total[Tally::kCalculated]) /
           (elapsed - earlier.elapsed).count();
  }
};

/// Hears how a job is doing. Only the leader's is called.
class JobObserver {
 public:
  virtual ~JobObserver() = default;
  virtual void on_start(const JobStart& /*start*/) {}
  /// Once the tree is in memory, then about twice a second, and after the last.
  virtual void on_progress(const Progress& /*progress*/) {}
  virtual void on_checkpoint(const Manifest& /*manifest*/, Seconds /*took*/) {}
};

struct JobResult {
  StopReason stopped_by;
  Manifest manifest;
  History history;  ///< On the leader only.
  Seconds elapsed;
  ScorerWork work;
  std::uint64_t line_positions_left;
};

/// Collective. Creates or resumes a tree, grows it until there is a reason to stop, and leaves it
/// checkpointed. What it foresees, it throws as a SharedError.
[[nodiscard]] JobResult run_job(const Comm& comm, const GrowRequest& request,
                                JobObserver& observer);

}  // namespace banyan
