#include "banyan/grow/recorder.hpp"

#include "banyan/chess/notation.hpp"
#include "banyan/grow/grower.hpp"

namespace banyan {
namespace {

std::uint64_t setup_of(const OpenedTree& opened) {
  std::uint64_t hash = opened.manifest.evaluators.size();
  for (const Position& root : opened.roots) hash += key_of(root);
  return hash;
}

}  // namespace

void Recorder::start_timing() {
  since_ = Clock::now();
  traffic_before_ = tree_.comm.traffic();
  tree_.phase_times = {};
}

Effort Recorder::take_effort() {
  using Ticks = std::chrono::duration<std::uint64_t, std::micro>;
  const auto ticks = [](Seconds time) { return std::chrono::round<Ticks>(time).count(); };
  const Comm& comm = tree_.comm;
  const Seconds wall = Clock::now() - since_;
  const Seconds waited = comm.traffic().waited - traffic_before_.waited;
  Effort effort{
      .ranks = static_cast<std::uint64_t>(comm.size()),
      .wall = Ticks{ticks(wall)},
      .in_mpi = Ticks{comm.sum(ticks(waited)) / comm.size()},
      .busiest = Ticks{comm.max(ticks(wall - waited))},
      .bytes_exchanged = comm.sum(comm.traffic().bytes_sent - traffic_before_.bytes_sent)};
  for (int phase = 0; phase < Effort::kPhases; ++phase) {
    effort.phases[phase] = Ticks{ticks(tree_.phase_times[phase])};
  }
  start_timing();
  return effort;
}

void Recorder::record(Snapshot::Reason reason) {
  History& rows = opened_.history;
  const bool is_leader = tree_.comm.is_leader();
  const Tally total = tree_.total();
  if (tree_.comm.any(is_leader && (rows.empty() || rows.back().tally != total))) {
    const Variation best = best_variation(tree_, opened_.roots.front(), 1);
    const Snapshot row{.tally = total,
                       .setup = setup_of(opened_),
                       .root_score = best.score,
                       .root_move = to_uci(best.moves.front(), opened_.manifest.settings.chess960),
                       .effort = take_effort()};
    if (is_leader) add_row(rows, row);
  }
  if (!is_leader) return;
  rows.back().reasons |= reason;
  if (reason == Snapshot::kCheckpoint) rows.back().checkpoint_number = opened_.manifest.number + 1;
}

}  // namespace banyan
