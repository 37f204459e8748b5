#include "banyan/store/metrics.hpp"

#include <fmt/core.h>

#include <limits>

namespace banyan {
namespace {

double ratio(std::int64_t numerator, std::int64_t denominator) {
  if (denominator == 0) return std::numeric_limits<double>::quiet_NaN();
  return static_cast<double>(numerator) / static_cast<double>(denominator);
}

}  // namespace

std::vector<Metric> metrics_of_last(std::span<const Snapshot> rows) {
  const Snapshot& row = rows.back();
  const Tally before = rows.size() > 1 ? rows[rows.size() - 2].tally : Tally{};
  const auto count = [&](int which) { return static_cast<std::int64_t>(row.tally[which]); };
  const auto has = [&](Snapshot::Reason reason) {
    return std::int64_t{(row.reasons & reason) != 0};
  };
  const auto draws = static_cast<std::int64_t>(row.tally.draws());
  const auto new_draws = static_cast<std::int64_t>(row.tally.draws() - before.draws());
  const auto new_positions =
      static_cast<std::int64_t>(row.tally[Tally::kCalculated] - before[Tally::kCalculated]);

  constexpr std::string_view kPositions = "positions";
  std::vector<Metric> metrics = {
      {"date", "seconds since 1970-01-01", "When the snapshot was taken, in UTC", row.date},
      {"calculated_positions", kPositions, "Records ever calculated", count(Tally::kCalculated)},
      {"stored_positions", kPositions, "Records in the blocks that roots reach",
       count(Tally::kStored)},
      {"expanded_positions", kPositions, "Blocks that roots reach", count(Tally::kExpanded)},
      {"draws", kPositions, "Stored positions that score 0", draws},
      {"draws_stalemate", kPositions, "Draws by stalemate", count(Tally::kStalemates)},
      {"draws_material", kPositions, "Draws by insufficient material",
       count(Tally::kMaterialDraws)},
      {"draws_tablebase", kPositions, "Draws that a tablebase gave", count(Tally::kTablebaseDraws)},
      {"draws_backed_up", kPositions, "Draws by minimax or repetition",
       count(Tally::kBackedUpDraws)},
      {"draws_per_billion", "1", "Change in draws per billion positions since the row before",
       ratio(new_draws, new_positions) * 1e9},
      {"positions_per_draw", "1", "Calculated positions divided by draws",
       ratio(count(Tally::kCalculated), draws)},
  };
  for (int i = 0; i < std::ssize(Tally::kThresholds); ++i) {
    const auto add = [&](std::string_view suffix, std::string_view side, std::int64_t value) {
      metrics.push_back({fmt::format("above_{}{}", Tally::kThresholds[i], suffix), kPositions,
                         fmt::format("Stored positions that favour {} by more than {} centipawns",
                                     side, Tally::kThresholds[i]),
                         value});
    };
    add("", "either side", count(Tally::kWhiteAbove + i) + count(Tally::kBlackAbove + i));
    add("_white", "White", count(Tally::kWhiteAbove + i));
    add("_black", "Black", count(Tally::kBlackAbove + i));
  }
  metrics.insert(
      metrics.end(),
      {{"empty_records", "records", "Allocated records that hold nothing", count(Tally::kEmpty)},
       {"orphan_records", "records", "Stored records that no root reaches", count(Tally::kOrphans)},
       {"scheduled", "1", "1 if the row was due at this count of positions",
        has(Snapshot::kScheduled)},
       {"checkpoint", "1", "1 if a checkpoint was written", has(Snapshot::kCheckpoint)}});
  return metrics;
}

}  // namespace banyan
