#include "banyan/grow/schedule.hpp"

#include <algorithm>

namespace banyan {

std::uint64_t next_snapshot_after(std::uint64_t calculated, std::optional<std::uint64_t> every) {
  const auto next_multiple = [&](std::uint64_t step) { return (calculated / step + 1) * step; };
  if (every) return next_multiple(*every);
  std::uint64_t due = 10;
  while (due <= calculated) due += due / 10;
  return std::min(due, next_multiple(5'000'000'000));
}

bool CheckpointSchedule::is_due(Seconds now, std::uint64_t records) const {
  const Seconds unsaved = now - last_end_;
  if (every_) return unsaved >= *every_;

  // Gaps double from ten seconds to five minutes, for as long as that stays within the budget.
  constexpr double kBudget = 0.04;
  if (unsaved < std::clamp(last_end_, Seconds{10}, Seconds{300})) return false;
  if (spent_ + cost_per_record_ * static_cast<double>(records) <= now * kBudget) return true;
  // A tree that grows about as fast as the disk can write would never fit the budget.
  return unsaved >= std::max(Seconds{900}, last_cost_ / kBudget);
}

void CheckpointSchedule::note_checkpoint(Seconds start, Seconds end, std::uint64_t records) {
  last_end_ = end;
  spent_ += end - start;
  note_cost(end - start, records);
}

void CheckpointSchedule::note_cost(Seconds cost, std::uint64_t records) {
  constexpr std::uint64_t kEnoughToMeasure = 10'000'000;
  last_cost_ = cost;
  if (records >= kEnoughToMeasure) cost_per_record_ = cost / static_cast<double>(records);
}

Seconds CheckpointSchedule::time_to_end(std::uint64_t records) const {
  // Linking and backing up cannot be abandoned. In a dense ending they take about this long.
  constexpr Seconds kRoundPerRecord{5e-8};
  const auto count = static_cast<double>(records);
  return Seconds{1} + kRoundPerRecord * count + 2 * std::max(last_cost_, cost_per_record_ * count);
}

}  // namespace banyan
