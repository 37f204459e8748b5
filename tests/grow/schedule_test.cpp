#include "banyan/grow/schedule.hpp"

#include <gtest/gtest.h>

namespace banyan {
namespace {

TEST(SnapshotSchedule, ComesAtEachTenthOfGrowthAndEveryFiveBillion) {
  for (std::uint64_t count = 20; count < 1'000'000'000'000;) {
    const std::uint64_t next = next_snapshot_after(count, std::nullopt);
    ASSERT_GT(next, count);
    ASSERT_LE(next - count, std::min<std::uint64_t>(count / 10, 5'000'000'000));
    ASSERT_EQ(next_snapshot_after(next - 1, std::nullopt), next);
    count = next;
  }
  EXPECT_EQ(next_snapshot_after(2000, 1000), 3000);
}

struct Simulated {
  double share_saving;
  Seconds longest_gap;
};

Simulated simulate(double records_a_second, Seconds cost_per_record, Seconds run) {
  CheckpointSchedule schedule{std::nullopt};
  Simulated result{};
  Seconds last{};
  double records = 0;
  for (Seconds now{}; now < run; now += Seconds{1}, records += records_a_second) {
    result.longest_gap = std::max(result.longest_gap, now - last);
    if (!schedule.is_due(now, static_cast<std::uint64_t>(records))) continue;
    const Seconds cost = Seconds{0.02} + cost_per_record * records;
    schedule.note_checkpoint(now, now + cost, static_cast<std::uint64_t>(records));
    result.share_saving += cost / run;
    last = now += cost;
  }
  return result;
}

TEST(CheckpointSchedule, SlowGrowthLosesFiveMinutesAtMost) {
  const Simulated week = simulate(100, Seconds{8e-9}, Seconds{7 * 86400});
  EXPECT_LE(week.longest_gap, Seconds{302});
  EXPECT_LT(week.share_saving, 0.01);
}

TEST(CheckpointSchedule, FastGrowthStaysWithinTheBudget) {
  const Simulated run = simulate(4e6, Seconds{5e-9}, Seconds{900});
  EXPECT_LE(run.longest_gap, Seconds{600});
  EXPECT_LT(run.share_saving, 0.05);
}

TEST(CheckpointSchedule, ASlowDiskStillGetsCheckpoints) {
  EXPECT_LE(simulate(4e6, Seconds{4e-8}, Seconds{1800}).longest_gap, Seconds{902});
}

}  // namespace
}  // namespace banyan
