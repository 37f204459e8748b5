#include "banyan/grow/job.hpp"

#include <fmt/format.h>

#include "banyan/base/memory.hpp"
#include "banyan/grow/checkpoint.hpp"
#include "banyan/grow/memory_budget.hpp"
#include "banyan/grow/opened_tree.hpp"
#include "banyan/grow/recorder.hpp"
#include "banyan/grow/schedule.hpp"
#include "banyan/grow/status_keeper.hpp"
#include "banyan/store/tree_view.hpp"

namespace banyan {
namespace {

class Job {
 public:
  Job(const Comm& comm, const GrowRequest& request, JobObserver& observer)
      : comm_{comm},
        request_{request},
        observer_{request, observer},
        opened_{comm, request},
        manifest_{opened_.manifest},
        total_{manifest_.tally},
        watcher_{comm, opened_, request},
        scorer_{opened_.was_stopped ? make_own_scorer(comm, nullptr)
                                    : make_scorer(comm, request, manifest_)},
        budget_{comm, request.memory_bytes},
        checkpoints_{request.checkpoint_every},
        tree_{comm, manifest_.settings},
        grower_{tree_, manifest_.settings, *scorer_,
                static_cast<std::uint8_t>(manifest_.evaluators.size() - 1)},
        recorder_{tree_, opened_} {}

  JobResult run() {
    const StopReason reason = opened_.was_stopped ? StopReason::kSignal : load_and_grow();
    if (comm_.is_leader()) observer_.on_end(manifest_, reason, opened_.lock->stop_requested());
    return {reason,    std::move(manifest_),         std::move(opened_.history),
            elapsed(), scorer_->work().total(comm_), lines_left_};
  }

 private:
  StopReason load_and_grow() {
    const std::size_t new_roots = add_new_roots(manifest_.roots, opened_.roots);
    const bool has_new_roots = new_roots > 0;
    if (!has_new_roots && !is_unsaved_ && !is_rescoring_ && target_met() && !changes_focus()) {
      comm_.on_leader([&] {
        const TreeView whole{opened_.directory};  // Throws if a file is missing or cut short.
        opened_.directory.tidy();
      });
      return StopReason::kTarget;
    }
    const ScorerWork work = scorer_->work().total(comm_);
    if (comm_.is_leader()) {
      observer_.on_start({manifest_, comm_.size(), budget_.bytes_per_rank(),
                          budget_.free_bytes_per_rank(), capacity(), work.workers,
                          lines_left_ + opened_.lines.roots.size()});
    }
    if (!budget_.can_load(total_, new_roots))
      return cannot_start(StopReason::kMemory, has_new_roots);
    if (manifest_.number > 0) load_checkpoint(tree_, opened_.directory, manifest_);
    comm_.on_leader([&] { opened_.directory.tidy(); });
    checkpoints_.note_cost(Seconds{observer_.status().checkpoint_seconds},
                           observer_.status().checkpoint_records_a_rank);
    checkpoints_.note_loaded({elapsed(), records_a_rank()}, limit());
    recorder_.start_timing();

    // A fast evaluator keeps no journal, so if time could stop it here, no run might get further.
    const RoundResult planted = grower_.set_roots(opened_.roots, [this] {
      return interrupted() && (manifest_.scoring.is_slow() || stop_ == StopReason::kSignal);
    });
    if (planted == RoundResult::kInterrupted) return *stop_;
    if (planted != RoundResult::kGrew) return cannot_start(StopReason::kAddresses, has_new_roots);
    has_roots_ = true;
    if (is_rescoring_) to_rescore_ = count_older_blocks(tree_, older_);
    aim();
    note_growth();
    if (has_new_roots || is_unsaved_) save();
    report();

    std::optional<StopReason> reason;
    while (!reason) reason = step();
    report();
    if (is_unsaved_) save();
    return *reason;
  }

  /// A clean stop, unless it would pass over the roots that the user asked for.
  [[nodiscard]] StopReason cannot_start(StopReason reason, bool has_new_roots) const {
    if (!has_new_roots) return reason;
    const bool is_memory = reason == StopReason::kMemory;
    throw SharedError{Error{Fault::kMachine,
                            fmt::format("{}: cannot add the roots: the tree has used up its {}",
                                        request_.tree.string(), is_memory ? "memory" : "addresses"),
                            is_memory ? "Use more nodes, or raise --memory."
                                      : "Run `banyan widen`, or start a new tree."}};
  }

  /// One round, and what is due before it.
  std::optional<StopReason> step() {
    if (!is_rescoring_ && lines_left_ > 0) {
      if (target_met()) return StopReason::kTarget;
    } else if (!is_rescoring_) {
      if (target_met() || (request_.rescore && !request_.positions)) return StopReason::kTarget;
      if (grower_.is_exhausted()) return StopReason::kExhausted;
    }
    if (interrupted()) return stop_;
    if (!is_rescoring_ && comm_.any(!budget_.has_room_for_round(tree_, total_)))
      return StopReason::kMemory;
    if (is_unsaved_ && comm_.any(checkpoints_.is_due(elapsed(), records_a_rank()))) {
      save();
    }

    const RoundResult result = run_round();
    if (result == RoundResult::kOutOfAddresses) return StopReason::kAddresses;
    if (result == RoundResult::kExhausted) is_rescoring_ = false;
    if (result == RoundResult::kGrew) is_unsaved_ = true;
    note_growth();
    return stop_;
  }

  RoundResult run_round() {
    const Interrupted ask = [this] { return interrupted(); };
    try {
      if (is_rescoring_) return grower_.rescore_round(older_, ask);
      return lines_left_ > 0 ? expand_lines(ask) : grower_.run_round(ask);
    } catch (const SharedError&) {
      if (is_unsaved_) save();  // The evaluator failed, before the round had changed anything.
      throw;
    }
  }

  RoundResult expand_lines(const Interrupted& ask) {
    std::vector<PackedPosition> next(std::min(lines_left_, batch_size(tree_.steering, total_)));
    if (comm_.is_leader()) {
      std::copy_n(opened_.lines.missing.end() - lines_left_, next.size(), next.begin());
    }
    comm_.broadcast(next);
    std::vector<Position> positions(next.size());
    std::ranges::transform(next, positions.begin(), unpack);
    const RoundResult result = grower_.expand_positions(positions, ask);
    if (result == RoundResult::kGrew) lines_left_ -= next.size();
    aim();
    return result;
  }

  [[nodiscard]] bool changes_focus() const {
    return request_.sets_focus && manifest_.focus != opened_.lines.ends;
  }

  /// A new focus takes effect once the lines to it are in the tree.
  void aim() {
    if (lines_left_ > 0) return;
    if (changes_focus()) {
      manifest_.focus = opened_.lines.ends;
      is_unsaved_ = true;
    }
    if (request_.root_fens.empty() && !request_.roots_file) grower_.set_focus(manifest_.focus);
  }

  /// Collective. Whether the run is to end at once; `stop_` then says why.
  bool interrupted() {
    stop_ = watcher_.reason(elapsed(), checkpoints_.time_to_end(records_a_rank()));
    if (has_roots_ && !stop_ && comm_.any(elapsed() >= next_report_)) report();
    return stop_.has_value();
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
    is_unsaved_ = false;
    scorer_->note_checkpoint();
    checkpoints_.note_checkpoint(start, elapsed(), records_a_rank());
    if (comm_.is_leader()) observer_.on_checkpoint(manifest_, elapsed() - start);
  }

  void report() {
    constexpr Seconds kBetweenReports{0.5};
    constexpr int kPliesShown = 12;
    const Position& root = opened_.roots.front();
    const Progress progress{elapsed(),
                            total_,
                            comm_.sum(memory_in_use()),
                            root,
                            best_variation(tree_, root, kPliesShown),
                            comm_.sum(scorer_->work().searched),
                            is_rescoring_ ? to_rescore_ - grower_.rescored() : 0};
    if (comm_.is_leader()) observer_.on_progress(progress);
    next_report_ = elapsed() + kBetweenReports;
  }

  [[nodiscard]] Seconds elapsed() const { return Clock::now() - start_; }
  [[nodiscard]] std::uint64_t records_a_rank() const {
    return total_[Tally::kStored] / comm_.size();
  }
  [[nodiscard]] std::uint64_t capacity() const { return budget_.capacity(total_, tree_.steering); }
  [[nodiscard]] CheckpointSchedule::Stage limit() const {
    std::uint64_t records = capacity();
    if (request_.positions) {
      // The target counts what a cleanup has removed, and a checkpoint does not.
      const std::uint64_t removed = total_[Tally::kCalculated] - total_[Tally::kStored];
      records = std::min(records, *request_.positions - std::min(*request_.positions, removed));
    }
    return {std::min(request_.time.value_or(Seconds::max()),
                     request_.finish_within.value_or(Seconds::max())),
            records / comm_.size()};
  }
  [[nodiscard]] bool target_met() const {
    if (request_.ends_with_lines && lines_left_ == 0) return true;
    if (request_.sets_focus && lines_left_ > 0) return false;
    return request_.positions && total_[Tally::kCalculated] >= *request_.positions;
  }

  const Clock::time_point start_ = Clock::now();
  const Comm& comm_;
  const GrowRequest& request_;
  StatusKeeper observer_;
  OpenedTree opened_;
  Manifest& manifest_;  ///< Its counts are those of the last checkpoint.
  Tally total_;
  StopWatcher watcher_;
  std::unique_ptr<Scorer> scorer_;  ///< Before the budget, which must see what engines take.
  MemoryBudget budget_;
  CheckpointSchedule checkpoints_;
  LiveTree tree_;
  Grower grower_;
  Recorder recorder_;
  Seconds next_report_{};
  EvaluatorSet older_ = older_evaluators(manifest_);
  bool is_rescoring_ = request_.rescore;
  std::uint64_t to_rescore_ = 0;  ///< At the start.
  bool is_unsaved_ = opened_.is_amended;
  std::uint64_t lines_left_ = comm_.sum(opened_.lines.missing.size());
  bool has_roots_ = false;
  std::optional<StopReason> stop_;
};

}  // namespace

JobResult run_job(const Comm& comm, const GrowRequest& request, JobObserver& observer) {
  return Job{comm, request, observer}.run();
}

}  // namespace banyan
