#include "banyan/tree/record.hpp"

#include <gtest/gtest.h>

#include <random>

#include "banyan/tree/value.hpp"

namespace banyan {
namespace {

TEST(Record, NarrowBitsAreScoreCountAddress) {
  EXPECT_EQ(Layout::narrow().link(-30, 20, {0x1234, 21}), Record{0x1234'000015'14'ffe2});
  EXPECT_EQ(Layout::narrow().leaf(Leaf::estimate(5)), Record{0xffff'ffffff'01'0005});
  EXPECT_EQ(Layout::narrow().address_bits(), 40);
  EXPECT_EQ(Layout::wide().address_bits(), 42);
}

TEST(Record, LinksRoundTripInBothLayouts) {
  std::mt19937 random{2};
  for (const Layout layout : {Layout::narrow(), Layout::wide()}) {
    for (int score = -kMate; score <= kMate; ++score) {
      const int moves = 1 + static_cast<int>(random() % 218);
      const Address address =
          score == 0 ? Address{0xffff, layout.partition_capacity() - 1}
                     : Address{static_cast<Partition>(random()),
                               static_cast<std::uint32_t>(random() % layout.partition_capacity())};
      const Record record = layout.link(static_cast<Score>(score), moves, address);
      ASSERT_FALSE(layout.is_leaf(record));
      ASSERT_EQ(Layout::score(record), score);
      ASSERT_EQ(layout.count(record), layout == Layout::wide() ? std::min(moves, 127) : moves);
      ASSERT_EQ(layout.first_child(record), address);
    }
  }
}

TEST(Record, LeavesRoundTripInBothLayouts) {
  for (const Layout layout : {Layout::narrow(), Layout::wide()}) {
    for (const Leaf leaf : {Leaf::estimate(-10'000), Leaf::estimate(1), Leaf::open(15'990),
                            Leaf::final(LeafKind::kCheckmate), Leaf::final(LeafKind::kStalemate),
                            Leaf::final(LeafKind::kMaterial)}) {
      EXPECT_EQ(layout.as_leaf(layout.leaf(leaf)), leaf);
      EXPECT_EQ(Layout::score(layout.leaf(leaf)), leaf.score());
    }
  }
}

TEST(Leaf, AnEstimateIsNeverADrawOrAProvenWin) {
  EXPECT_EQ(backed_up(Leaf::estimate(0).score()), 1);
  EXPECT_EQ(Leaf::estimate(31'000).score(), kMaxEstimate);
  EXPECT_EQ(Leaf::estimate(-31'000).score(), -kMaxEstimate);
}

TEST(Value, BacksUpAsItsScoreDoesAndReversesTheOrder) {
  for (int number = -kMate; number < kMate; ++number) {
    const auto score = static_cast<Score>(number);
    const Value value{score, is_proven(score) ? 0 : 300};
    const Value better{static_cast<Score>(score + 1)};
    ASSERT_EQ(value.backed_up().score(), backed_up(score));
    ASSERT_GT(value.backed_up(), better.backed_up()) << score;
  }
}

TEST(Partitions, AreDealtInRunsThatBalanceWithinTenPerCent) {
  for (const int ranks : {1, 2, 3, 7, 1000, 4095, 4096}) {
    std::uint32_t next = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      const PartitionRange range = partitions_of(rank, ranks);
      ASSERT_EQ(range.first, next);
      ASSERT_EQ(owner_of(range.first, ranks), rank);
      ASSERT_EQ(owner_of(range.end - 1, ranks), rank);
      ASSERT_LE(range.size(), 1.1 * kPartitions / ranks);
      next = range.end;
    }
    EXPECT_EQ(next, kPartitions);
  }
}

}  // namespace
}  // namespace banyan
