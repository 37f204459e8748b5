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

/// A run that ends at a time, or else at a target. Its last checkpoint counts.
Simulated simulate(double records_a_second, Seconds cost_per_record, Seconds run,
                   bool has_target = false) {
  const double target = records_a_second * run.count();
  CheckpointSchedule schedule{std::nullopt};
  schedule.note_loaded({}, {has_target ? Seconds::max() : run, static_cast<std::uint64_t>(target)});
  Simulated result{};
  Seconds last{};
  double records = 0;
  Seconds now{};
  Seconds saving{};
  const auto save = [&] {
    const Seconds cost = Seconds{0.02} + cost_per_record * records;
    schedule.note_checkpoint(now, now + cost, static_cast<std::uint64_t>(records));
    saving += cost;
    last = now += cost;
  };
  for (; has_target ? records < target : now < run;
       now += Seconds{1}, records += records_a_second) {
    result.longest_gap = std::max(result.longest_gap, now - last);
    if (schedule.is_due(now, static_cast<std::uint64_t>(records))) save();
  }
  save();
  result.share_saving = saving / now;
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

TEST(CheckpointSchedule, TheBudgetHasRoomForTheLastCheckpointWheneverTheRunEnds) {
  for (const double cost : {3e-9, 8e-9, 12e-9}) {
    for (Seconds run{60}; run <= Seconds{900}; run += Seconds{7}) {
      for (const bool has_target : {false, true}) {
        ASSERT_LT(simulate(3e6, Seconds{cost}, run, has_target).share_saving, 0.05)
            << cost << " seconds a record, for " << run.count() << " seconds";
      }
    }
  }
}

TEST(CheckpointSchedule, ASlowDiskStillGetsCheckpoints) {
  EXPECT_LE(simulate(4e6, Seconds{4e-8}, Seconds{1800}).longest_gap, Seconds{902});
}

}  // namespace
}  // namespace banyan
