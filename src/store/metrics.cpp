#include "banyan/store/metrics.hpp"

#include <fmt/format.h>

#include <limits>

namespace banyan {
namespace {

using Metrics = std::vector<Metric>;

constexpr std::string_view kPositions = "positions";

/// Differences of counts wrap, and come out negative here.
std::int64_t count(std::uint64_t number) { return static_cast<std::int64_t>(number); }

double ratio(double numerator, double denominator) {
  return denominator == 0 ? std::numeric_limits<double>::quiet_NaN() : numerator / denominator;
}

Metrics size_metrics(const Tally& tally) {
  return {
      {"calculated_positions", kPositions, "Records ever calculated",
       count(tally[Tally::kCalculated])},
      {"stored_positions", kPositions, "Records in the blocks that roots reach",
       count(tally[Tally::kStored])},
      {"expanded_positions", kPositions, "Blocks that roots reach", count(tally[Tally::kExpanded])},
      {"empty_records", "records", "Allocated records that hold nothing",
       count(tally[Tally::kEmpty])},
      {"orphan_records", "records", "Stored records that no root reaches",
       count(tally[Tally::kOrphans])}};
}

Metrics draw_metrics(const Tally& tally, const Tally& before) {
  const std::int64_t change = count(tally.draws() - before.draws());
  const std::int64_t lost = count(tally[Tally::kDrawsLost] - before[Tally::kDrawsLost]);
  const auto grown = static_cast<double>(tally[Tally::kCalculated] - before[Tally::kCalculated]);
  return {
      {"draws", kPositions, "Stored positions that score 0", count(tally.draws())},
      {"draws_stalemate", kPositions, "Draws by stalemate", count(tally[Tally::kStalemates])},
      {"draws_material", kPositions, "Draws by insufficient material",
       count(tally[Tally::kMaterialDraws])},
      {"draws_tablebase", kPositions, "Draws that a tablebase gave",
       count(tally[Tally::kTablebaseDraws])},
      {"draws_backed_up", kPositions, "Draws by minimax or repetition",
       count(tally[Tally::kBackedUpDraws])},
      {"draws_gained", kPositions, "Positions that became draws since the row before",
       change + lost},
      {"draws_lost", kPositions, "Draws that growth refuted since the row before", lost},
      {"draws_per_billion", "1", "Change in draws per billion positions since the row before",
       ratio(static_cast<double>(change), grown) * 1e9},
      {"positions_per_draw", "1", "Calculated positions divided by draws",
       ratio(static_cast<double>(tally[Tally::kCalculated]), static_cast<double>(tally.draws()))}};
}

Metrics threshold_metrics(const Tally& tally) {
  Metrics metrics;
  for (const Score threshold : Tally::kThresholds) {
    const auto add = [&](std::string_view suffix, std::string_view side, std::uint64_t number) {
      metrics.push_back({fmt::format("above_{}{}", threshold, suffix), kPositions,
                         fmt::format("Stored positions that favour {} by more than {} centipawns",
                                     side, threshold),
                         count(number)});
    };
    add("", "either side", tally.above(kWhite, threshold) + tally.above(kBlack, threshold));
    add("_white", "White", tally.above(kWhite, threshold));
    add("_black", "Black", tally.above(kBlack, threshold));
  }
  return metrics;
}

Metrics row_metrics(const Snapshot& row) {
  const auto has = [&](Snapshot::Reason reason) {
    return std::int64_t{(row.reasons & reason) != 0};
  };
  return {{"date", "seconds since 1970-01-01", "When the snapshot was taken, in UTC", row.date},
          {"scheduled", "1", "1 if the row was due at this count of positions",
           has(Snapshot::kScheduled)},
          {"checkpoint", "1", "1 if a checkpoint was written", has(Snapshot::kCheckpoint)},
          {"checkpoint_number", "1", "Of that checkpoint, or 0", count(row.checkpoint_number)},
          {"cleanup", "1", "1 if a cleanup or a repair wrote the row", has(Snapshot::kCleanup)},
          {"epoch", "1", "Rises at each cleanup, and each change of roots or evaluator",
           count(row.epoch)},
          {"root_score", "centipawns", "Of the run's first root, for the side to move",
           std::int64_t{row.root_score}},
          {"root_move", "UCI", "The best move of that root", row.root_move}};
}

Metrics effort_metrics(const Effort& effort) {
  Metrics metrics = {
      {"ranks", "1", "Ranks of the job", count(effort.ranks)},
      {"seconds", "s", "Wall time of growth since the row before", effort.wall.count()},
      {"seconds_in_mpi", "s", "Mean time that a rank waited for the network or for others",
       effort.in_mpi.count()},
      {"bytes_exchanged", "bytes", "Sent between ranks since the row before",
       count(effort.bytes_exchanged)},
      {"imbalance", "1", "The busiest rank's time outside MPI, divided by the mean",
       ratio(effort.busiest.count(), (effort.wall - effort.in_mpi).count())}};
  static constexpr std::array kPhaseNames = {"select", "evaluate", "link", "backup", "checkpoint"};
  for (int phase = 0; phase < Effort::kPhases; ++phase) {
    metrics.push_back({fmt::format("seconds_{}", kPhaseNames[phase]), "s",
                       "Wall time of this phase since the row before",
                       effort.phases[phase].count()});
  }
  return metrics;
}

}  // namespace

void add_row(History& history, Snapshot row) {
  row.date = seconds_since_1970();
  if (!history.empty()) {
    const bool breaks =
        (row.reasons & Snapshot::kCleanup) != 0 || row.setup != history.back().setup;
    row.epoch = history.back().epoch + (breaks ? 1 : 0);
  }
  history.push_back(std::move(row));
}

std::vector<Metric> metrics_of_last(std::span<const Snapshot> rows) {
  const Snapshot& row = rows.back();
  Tally before = rows.size() > 1 ? rows[rows.size() - 2].tally : Tally{};
  if ((row.reasons & Snapshot::kCleanup) != 0) before = row.tally;  // Its drop is no result.
  Metrics metrics;
  for (const Metrics& some :
       {row_metrics(row), size_metrics(row.tally), draw_metrics(row.tally, before),
        threshold_metrics(row.tally), effort_metrics(row.effort)}) {
    metrics.insert(metrics.end(), some.begin(), some.end());
  }
  return metrics;
}

}  // namespace banyan
