#include "banyan/tree/shard.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace banyan {
namespace {

TEST(ListPool, ListsThatGrowInTurnKeepTheirItems) {
  ListPool<int> pool;
  std::vector<ListPool<int>::Start> starts(50);
  std::vector<std::vector<int>> expected(starts.size());
  std::mt19937 random{3};
  for (int item = 0; item < 20'000; ++item) {
    const std::size_t list = random() % (1 + item % starts.size());
    starts[list] = pool.append(starts[list], expected[list].size(), item);
    expected[list].push_back(item);
  }
  for (std::size_t list = 0; list < starts.size(); ++list) {
    const int* items = pool.at(starts[list]);
    EXPECT_EQ(std::vector(items, items + expected[list].size()), expected[list]);
  }
}

TEST(Shard, TellsApartPositionsWithOneKeyAsItsIndexGrows) {
  Shard shard{partitions_of(0, 1)};
  const Leaf leaf = Leaf::estimate(1);
  const auto key_for = [](std::uint64_t number) { return number / 3 * 0x9e37'79b9'7f4a'7c15; };
  constexpr std::uint64_t kBlocks = 5000;
  for (std::uint64_t number = 0; number < kBlocks; ++number) {
    shard.add_block({{number}}, key_for(number), kWhite, {&leaf, 1}, 0);
    if (number % 100 == 99) shard.index_new_blocks();
  }
  for (std::uint64_t number = 0; number < kBlocks; ++number) {
    ASSERT_TRUE(shard.index().may_hold(key_for(number)));
    ASSERT_EQ(shard.find({{number}}, key_for(number)), number);
    ASSERT_EQ(shard.find({{number + kBlocks}}, key_for(number)), std::nullopt);
  }
}

}  // namespace
}  // namespace banyan
