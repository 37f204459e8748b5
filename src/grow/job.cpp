#include "banyan/grow/job.hpp"

#include <fmt/core.h>

#include "banyan/base/memory.hpp"
#include "banyan/grow/checkpoint.hpp"
#include "banyan/grow/memory_budget.hpp"
#include "banyan/grow/opened_tree.hpp"
#include "banyan/grow/recorder.hpp"
#include "banyan/grow/schedule.hpp"
#include "banyan/grow/signals.hpp"
#include "banyan/grow/status_keeper.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {
namespace {

class Job {
 public:
  Job(const Comm& comm, const GrowRequest& request, Evaluator& evaluator, JobObserver& observer)
      : comm_{comm},
        request_{request},
        observer_{request, observer},
        opened_{comm, request, evaluator.name()},
        manifest_{opened_.manifest},
        total_{manifest_.tally},
        budget_{comm, request.memory_bytes},
        checkpoints_{request.checkpoint_every},
        tree_{comm, manifest_.settings},
        grower_{tree_, manifest_.settings, evaluator,
                static_cast<std::uint8_t>(manifest_.evaluators.size() - 1)},
        recorder_{tree_, opened_} {}

  JobResult run() {
    const StopReason reason = load_and_grow();
    if (comm_.is_leader()) observer_.on_end(manifest_, reason, opened_.lock->stop_requested());
    return {reason, std::move(manifest_), std::move(opened_.history), elapsed()};
  }

 private:
  StopReason load_and_grow() {
    const std::size_t new_roots = add_new_roots(manifest_.roots, opened_.roots);
    const bool has_new_roots = new_roots > 0;
    if (!has_new_roots && target_met()) {
      comm_.on_leader([&] {
        const TreeView whole{opened_.directory};  // Throws if a file is missing or cut short.
        opened_.directory.tidy();
      });
      return StopReason::kTarget;
    }
    if (comm_.is_leader()) {
      observer_.on_start({manifest_, comm_.size(), budget_.bytes_per_rank(),
                          budget_.free_bytes_per_rank(), budget_.capacity(total_)});
    }
    if (!budget_.can_load(total_, new_roots))
      return cannot_start(StopReason::kMemory, has_new_roots);
    if (manifest_.number > 0) load_checkpoint(tree_, opened_.directory, manifest_);
    comm_.on_leader([&] { opened_.directory.tidy(); });
    checkpoints_.note_cost(Seconds{observer_.status().checkpoint_seconds},
                           observer_.status().checkpoint_records_a_rank);
    checkpoints_.note_loaded(elapsed());
    recorder_.start_timing();

    if (grower_.set_roots(opened_.roots) != RoundResult::kGrew) {
      return cannot_start(StopReason::kAddresses, has_new_roots);
    }
    note_growth();
    if (has_new_roots) save();
    report();

    std::optional<StopReason> reason;
    while (!reason) reason = step();
    report();
    if (total_ != manifest_.tally) save();
    return *reason;
  }

  /// A clean stop, unless it would pass over the roots that the user asked for.
  [[nodiscard]] StopReason cannot_start(StopReason reason, bool has_new_roots) const {
    if (!has_new_roots) return reason;
    const bool is_memory = reason == StopReason::kMemory;
    throw SharedError{
        Error{Fault::kMachine,
              fmt::format("{}: cannot add the roots: the tree has used up its {}",
                          request_.tree.string(), is_memory ? "memory" : "addresses"),
              is_memory ? "Use more nodes, or raise --memory." : "Start a new tree."}};
  }

  /// One round, and what is due before it.
  std::optional<StopReason> step() {
    if (target_met()) return StopReason::kTarget;
    if (grower_.is_exhausted()) return StopReason::kExhausted;
    if (const auto reason = interruption()) return reason;
    if (comm_.any(!budget_.has_room_for_round(tree_, total_))) return StopReason::kMemory;
    if (comm_.any(elapsed() >= next_report_)) report();
    if (total_ != manifest_.tally && comm_.any(checkpoints_.is_due(elapsed(), records_a_rank()))) {
      save();
    }

    std::optional<StopReason> reason;
    const RoundResult result = grower_.run_round([&] {
      reason = interruption();
      return reason.has_value();
    });
    if (result == RoundResult::kOutOfAddresses) return StopReason::kAddresses;
    note_growth();
    return reason;
  }

  /// Collective: ranks see signals and clocks at different moments, so they must agree.
  std::optional<StopReason> interruption() {
    constexpr Seconds kBetweenLooks{0.1};
    bool asked = stop_signal_received();
    if (opened_.lock && elapsed() >= next_look_) {
      asked = asked || opened_.lock->stop_requested();
      next_look_ = elapsed() + kBetweenLooks;
    }
    const bool late =
        (request_.time && elapsed() >= *request_.time) ||
        (request_.finish_within &&
         elapsed() + checkpoints_.time_to_end(records_a_rank()) >= *request_.finish_within);
    const std::uint64_t urgency = comm_.max(asked ? 2 : std::uint64_t{late});
    if (urgency == 0) return std::nullopt;
    return urgency == 2 ? StopReason::kSignal : StopReason::kTime;
  }

  void note_growth() {
    const std::uint64_t due =
        next_snapshot_after(total_[Tally::kCalculated], request_.snapshot_every);
    total_ = tree_.total();
    if (total_[Tally::kCalculated] >= due) recorder_.record(Snapshot::kScheduled);
  }

  void save() {
    const Seconds start = elapsed();
    recorder_.record(Snapshot::kCheckpoint);
    const Stopwatch timing{tree_.phase_times[Effort::kCheckpoint]};
    comm_.on_leader([&] { opened_.lock->require_held(); });
    save_checkpoint(tree_, opened_.directory, manifest_, opened_.history);
    checkpoints_.note_checkpoint(start, elapsed(), records_a_rank());
    if (comm_.is_leader()) observer_.on_checkpoint(manifest_, elapsed() - start);
  }

  void report() {
    constexpr Seconds kBetweenReports{0.5};
    constexpr int kPliesShown = 12;
    const Position& root = opened_.roots.front();
    const Progress progress{elapsed(), total_, comm_.sum(memory_in_use()), root,
                            best_variation(tree_, root, kPliesShown)};
    if (comm_.is_leader()) observer_.on_progress(progress);
    next_report_ = elapsed() + kBetweenReports;
  }

  [[nodiscard]] Seconds elapsed() const { return Clock::now() - start_; }
  [[nodiscard]] std::uint64_t records_a_rank() const {
    return total_[Tally::kStored] / comm_.size();
  }
  [[nodiscard]] bool target_met() const {
    return request_.positions && total_[Tally::kCalculated] >= *request_.positions;
  }

  const Clock::time_point start_ = Clock::now();
  const Comm& comm_;
  const GrowRequest& request_;
  StatusKeeper observer_;
  OpenedTree opened_;
  Manifest& manifest_;  ///< Its counts are those of the last checkpoint.
  Tally total_;
  MemoryBudget budget_;
  CheckpointSchedule checkpoints_;
  LiveTree tree_;
  Grower grower_;
  Recorder recorder_;
  Seconds next_report_{};
  Seconds next_look_{};
};

}  // namespace

JobResult run_job(const Comm& comm, const GrowRequest& request, Evaluator& evaluator,
                  JobObserver& observer) {
  return Job{comm, request, evaluator, observer}.run();
}

}  // namespace banyan
