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
  constexpr double kBudgetWithLast = 0.047;
  if (unsaved < std::clamp(last_end_, Seconds{10}, Seconds{300})) return false;
  const Seconds spent = spent_ + cost_of(records);
  const Stage end = expected_end({now, records});
  if (spent <= now * kBudget && spent + cost_of(end.records) <= end.time * kBudgetWithLast) {
    return true;
  }
  // A tree that grows about as fast as the disk can write would never fit the budget.
  return unsaved >= std::max(Seconds{900}, last_cost_ / kBudget);
}

CheckpointSchedule::Stage CheckpointSchedule::expected_end(const Stage& now) const {
  const auto grown =
      static_cast<double>(std::max(now.records, loaded_.records + 1) - loaded_.records);
  const Seconds a_record = (now.time - loaded_.time) / grown;
  const auto room = static_cast<double>(std::max(limit_.records, now.records) - now.records);
  const Seconds left = std::clamp(limit_.time - now.time, Seconds{}, a_record * room);
  return {now.time + left, now.records + static_cast<std::uint64_t>(left / a_record)};
}

void CheckpointSchedule::note_loaded(const Stage& now, const Stage& limit) {
  last_end_ = now.time;
  loaded_ = now;
  limit_ = limit;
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
  return Seconds{1} + kRoundPerRecord * static_cast<double>(records) +
         2 * std::max(last_cost_, cost_of(records));
}

}  // namespace banyan
