#include "banyan/grow/plan.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "banyan/chess/fen.hpp"
#include "banyan/grow/memory_budget.hpp"
#include "banyan/store/part_format.hpp"
#include "banyan/store/tree_directory.hpp"

namespace banyan {
namespace {

/// Beside the tree, where every rank can reach it.
Path scratch_beside(const Path& tree) {
  Path place =
      std::filesystem::weakly_canonical(std::filesystem::absolute(tree) / "").parent_path();
  do {
    place = place.parent_path();
  } while (!std::filesystem::exists(place));
  return place / fmt::format("banyan-trial-{}-{}", ::getpid(), seconds_since_1970());
}

GrowRequest trial_of(GrowRequest request, const std::optional<Manifest>& existing, Path scratch) {
  constexpr Seconds kLength{5};
  request.tree = std::move(scratch);
  request.time = kLength;
  request.finish_within.reset();
  request.checkpoint_every.reset();
  request.snapshot_every.reset();
  request.rescore = false;
  if (!existing) return request;
  request.chess960 = request.chess960 || existing->settings.chess960;
  for (const NumericSetting& setting : kNumericSettings) {
    request.settings.try_emplace(std::string{setting.name}, existing->settings.*setting.member);
  }
  if (!request.root_fens.empty() || request.roots_file) return request;
  for (const Position& root : existing->roots) {
    request.root_fens.push_back(to_fen(root, request.chess960));
  }
  return request;
}

Plan extrapolate(const Comm& comm, const MemoryBudget& budget, std::uint64_t target,
                 const Manifest& tree, const JobResult& trial) {
  const Tally& tried = trial.manifest.tally;
  Plan plan{
      .target = target,
      .positions = tree.tally[Tally::kCalculated],
      .trial_positions = tried[Tally::kCalculated],
      .rate_a_rank = rate_of_trial(trial.history, trial.manifest.scoring.is_slow()) / comm.size(),
      .trial_was_exhausted = trial.stopped_by == StopReason::kExhausted};
  const auto to_grow = static_cast<double>(target - std::min(target, plan.positions));
  const double stored = static_cast<double>(tree.tally[Tally::kStored]) + to_grow;

  // The larger of the two trees is the better guide to the shape of a still larger one.
  const Tally& shape = tree.tally[Tally::kStored] > tried[Tally::kStored] ? tree.tally : tried;
  const double blocks = stored * static_cast<double>(shape[Tally::kExpanded]) /
                        static_cast<double>(shape[Tally::kStored]);
  const Steering& steering = trial.manifest.settings;
  plan.checkpoint_bytes = std::llround(stored * sizeof(Record) + blocks * sizeof(BlockEntry)) +
                          kPartitions * sizeof(PartitionEntry);
  plan.disk_bytes = 3 * plan.checkpoint_bytes;
  const double ranks = budget.ranks_to_hold(stored, shape, steering);
  plan.fits_ranks = ranks <= Comm::kMaxRanks;
  plan.nodes =
      std::llround(std::ceil(std::min<double>(ranks, Comm::kMaxRanks) / comm.ranks_on_node()));
  plan.ranks = std::max<std::uint64_t>(plan.nodes * comm.ranks_on_node(), comm.size());
  plan.memory_bytes =
      std::llround(budget.bytes_to_hold(stored, static_cast<double>(plan.ranks), shape, steering));
  plan.time = Seconds{to_grow / plan.rate_a_rank / static_cast<double>(plan.ranks)};
  plan.fits_addresses = stored / kPartitions < 0.99 * tree.settings.partition_capacity();
  return plan;
}

}  // namespace

double rate_of_trial(const History& history, bool is_slow) {
  // A small tree has too little work for many ranks, so they wait as they will not on a large one.
  // A slow evaluator works while its rank waits.
  const std::uint64_t end = history.back().tally[Tally::kCalculated];
  std::uint64_t start = 0;
  Seconds growing{};
  for (const Snapshot& row : history) {
    const Effort& effort = row.effort;
    if (!is_slow && row.tally[Tally::kCalculated] <= end / 2) {
      start = row.tally[Tally::kCalculated];
    } else {
      const Seconds in_rounds = effort.wall - effort.phases[Effort::kCheckpoint];
      growing += is_slow ? in_rounds : std::min(in_rounds, effort.busiest);
    }
  }
  return static_cast<double>(end - start) / growing.count();
}

Plan plan_growth(const Comm& comm, const GrowRequest& request,
                 const std::function<JobResult(const GrowRequest&)>& run) {
  std::optional<Manifest> existing;
  std::string scratch;
  GrowRequest wanted = request;
  comm.on_leader([&] {
    if (!request.positions) {
      throw bad_input("--dry-run needs a target", "Add one, such as --positions 5B.");
    }
    existing = TreeDirectory{request.tree}.find_manifest();
    if (existing) fill_in(wanted, existing->scoring);
    scratch = scratch_beside(request.tree);
  });
  comm.broadcast(scratch);
  const MemoryBudget budget{comm, request.memory_bytes};
  const auto remove_scratch = [&] {
    comm.on_leader([&] { std::filesystem::remove_all(scratch); });
  };
  try {
    const JobResult trial = run(trial_of(wanted, existing, scratch));
    if (trial.manifest.number == 0) {
      throw SharedError{
          bad_input("--dry-run: the trial ended before its roots were scored",
                    "For searches this long, run with --time 10m and read the rate.")};
    }
    remove_scratch();
    if (!comm.is_leader()) return {};
    return extrapolate(comm, budget, *request.positions,
                       existing.value_or(Manifest{.settings = trial.manifest.settings}), trial);
  } catch (const SharedError&) {
    remove_scratch();
    throw;
  }
}

}  // namespace banyan
