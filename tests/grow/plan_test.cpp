#include "banyan/grow/plan.hpp"

#include <gtest/gtest.h>

#include "banyan/grow/memory_budget.hpp"
#include "banyan/grow/select.hpp"

namespace banyan {
namespace {

Snapshot trial_row(std::uint64_t positions, double wall, double busiest) {
  Snapshot row{.effort = {.wall = Seconds{wall}, .busiest = Seconds{busiest}}};
  row.tally[Tally::kCalculated] = positions;
  return row;
}

TEST(Plan, TheRateLeavesOutTheWaitingOfManyRanksOnASmallTree) {
  const History history{trial_row(1000, 3, 0.5), trial_row(3000, 1, 0.1), trial_row(4000, 1, 0.2)};
  EXPECT_NEAR(rate_of_trial(history, false), 3000 / 0.3, 1e-6);
  EXPECT_NEAR(rate_of_trial(history, true), 4000 / 5.0, 1e-6);
}

TEST(Plan, EachRankNeedsRoomForAPartitionHoweverManyThereAre) {
  const MemoryBudget budget{Comm{}, std::uint64_t{4} << 30};
  const Tally shape;
  EXPECT_NEAR(budget.ranks_to_hold(static_cast<double>(budget.capacity(shape, {})), shape, {}), 1,
              1e-4);
  EXPECT_GT(budget.ranks_to_hold(4e12, shape, {}),
            1.5 * 4000 * budget.ranks_to_hold(1e9, shape, {}));
  EXPECT_GT(budget.ranks_to_hold(1e13, shape, {}), Comm::kMaxRanks);
}

Tally shape_of(std::uint64_t blocks, std::uint64_t moves_each, std::uint64_t links_each) {
  Tally shape;
  shape[Tally::kExpanded] = blocks;
  shape[Tally::kStored] = blocks * moves_each;
  shape[Tally::kLinks] = blocks * links_each;
  return shape;
}

TEST(Plan, RoundsAreLargerWhereMovesAreFewOrLinksMany) {
  EXPECT_EQ(batch_size({}, shape_of(2'000'000, 30, 2)), 60'000U);
  EXPECT_EQ(batch_size({}, shape_of(2'000'000, 17, 7)), 300'000U);
  EXPECT_EQ(batch_size({}, shape_of(2'000'000, 12, 3)), 150'000U);
  EXPECT_EQ(batch_size({}, shape_of(200'000, 12, 3)), 6'000U);
}

TEST(Plan, LargerRoundsNeedMoreRoomUntilTheCapBinds) {
  const Tally ending = shape_of(1'000'000, 17, 7);
  const auto bytes = [&](double positions) {
    return MemoryBudget::bytes_a_position(positions, ending, {});
  };
  EXPECT_GT(bytes(1e8), 1.2 * bytes(1e12));
  const MemoryBudget budget{Comm{}, std::uint64_t{4} << 30};
  const auto capacity = static_cast<double>(budget.capacity(ending, {}));
  EXPECT_NEAR(budget.ranks_to_hold(capacity, ending, {}), 1, 1e-3);
}

TEST(Plan, RanksHoldWholePartitions) {
  const MemoryBudget budget{Comm{}, std::uint64_t{4} << 30};
  // Beside 3 GB of buffers, a rank has room for 1.7 partitions of 0.75 GB.
  EXPECT_EQ(budget.ranks_to_hold(6e12, Tally{}, {}), kPartitions);
}

}  // namespace
}  // namespace banyan
