#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "banyan/cluster/mail.hpp"
#include "support/ranks.hpp"

namespace banyan {
namespace {

using test::ranks;

class AnyFanOut : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Mail, AnyFanOut, testing::Values(1, 2, 23));

TEST_P(AnyFanOut, EachLetterArrivesOnceEvenWhenMessagesAreSplit) {
  Comm comm = ranks();
  comm.set_limits({.message_bytes = 701, .fan_out = GetParam()});
  const auto letters = [](int from, int to) { return (from * 5 + to * 3 + 1) % 4 * 600; };
  Mail<int> mail{comm};
  std::vector<int> expected;
  for (int peer = 0; peer < comm.size(); ++peer) {
    for (int i = 0; i < letters(comm.rank(), peer); ++i) mail.post(peer, comm.rank() * 10000 + i);
    for (int i = 0; i < letters(peer, comm.rank()); ++i) expected.push_back(peer * 10000 + i);
  }
  EXPECT_TRUE(mail.deliver());
  std::ranges::sort(mail.inbox());
  EXPECT_EQ(std::vector(mail.inbox().begin(), mail.inbox().end()), expected);
  EXPECT_FALSE(mail.deliver());
  EXPECT_TRUE(mail.inbox().empty());
  EXPECT_EQ(mail.deliver_with_max(comm.rank()), comm.size() - 1);
}

TEST(Mail, OneBusyRankKeepsAllGoing) {
  Mail<int> mail{ranks()};
  EXPECT_TRUE(mail.deliver(ranks().rank() + 1 == ranks().size()));
  EXPECT_EQ(mail.deliver_with_max(1000 + ranks().rank()), 999 + ranks().size());
}

TEST(Comm, MinAndMaxAreUnsigned) {
  const std::uint64_t mine = ranks().is_leader() ? ~0ULL : 5;
  EXPECT_EQ(ranks().max(mine), ~0ULL);
  EXPECT_EQ(ranks().min(mine), ranks().size() == 1 ? ~0ULL : 5);
}

TEST(Comm, AFailureOnTheLastRankIsThrownOnAll) {
  const auto fail = [] {
    ranks().together([] {
      if (ranks().rank() + 1 == ranks().size()) throw Error{Fault::kMachine, "disk on fire"};
    });
  };
  EXPECT_THAT(fail, testing::Throws<SharedError>(testing::AllOf(
                        testing::Property(&Error::fault, Fault::kMachine),
                        testing::Property(&Error::what, testing::StrEq("disk on fire")))));
}

TEST(Comm, NthSmallestAgreesWithSorting) {
  std::mt19937_64 random{1};
  std::vector<std::uint64_t> all(500);
  std::vector<std::uint64_t> mine;
  for (std::uint64_t& key : all) {
    key = random();
    key >>= random() % 64;
    if (random() % ranks().size() == ranks().rank()) mine.push_back(key);
  }
  std::ranges::sort(all);
  for (const std::size_t n : {1, 2, 37, 250, 500}) {
    EXPECT_EQ(nth_smallest(ranks(), mine, n), all[n - 1]);
  }
  EXPECT_EQ(nth_smallest(ranks(), mine, 501), ~0ULL);
}

}  // namespace
}  // namespace banyan
