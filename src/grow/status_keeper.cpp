#include "banyan/grow/status_keeper.hpp"

namespace banyan {

StatusKeeper::StatusKeeper(const GrowRequest& request, JobObserver& next)
    : request_{request}, next_{next}, status_{read_run_status(request.tree)} {
  status_.target = request.positions.value_or(0);
}

void StatusKeeper::on_start(const JobStart& start) {
  status_.ranks = start.ranks;
  next_.on_start(start);
}

void StatusKeeper::on_progress(const Progress& progress) {
  constexpr Seconds kBetweenWrites{2};
  if (!first_) first_ = progress;
  status_.stopped_by = RunStatus{}.stopped_by;
  status_.positions = progress.total[Tally::kCalculated];
  status_.memory_bytes = progress.memory_bytes;
  status_.rate = progress.rate_since(*first_);
  if (progress.elapsed >= next_write_) {
    write_run_status(request_.tree, status_);
    next_write_ = progress.elapsed + kBetweenWrites;
  }
  next_.on_progress(progress);
}

void StatusKeeper::on_checkpoint(const Manifest& manifest, Seconds took) {
  status_.checkpoint_seconds = took.count();
  status_.checkpoint_records_a_rank = manifest.tally[Tally::kStored] / status_.ranks;
  next_write_ = {};
  next_.on_checkpoint(manifest, took);
}

void StatusKeeper::on_end(const Manifest& manifest, StopReason reason, bool by_stop_command) {
  if (manifest.number == 0) return;
  status_.positions = manifest.tally[Tally::kCalculated];
  status_.stopped_by = reason == StopReason::kSignal && by_stop_command ? "stop" : name_of(reason);
  if (status_ != read_run_status(request_.tree)) write_run_status(request_.tree, status_);
}

}  // namespace banyan
