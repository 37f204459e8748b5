#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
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

/// A tree of numbered messages: each goes to the rank of its number, and then sends its children.
struct Cascade {
  Cascade(int size, int children) {
    Mail<int> mail{ranks()};
    std::vector<int> waiting(ranks().is_leader() ? 1 : 0, 0);
    const auto step = [&](std::size_t most) {
      for (; most > 0 && !waiting.empty(); --most, waiting.pop_back()) {
        const int first = waiting.back() * children + 1;
        for (int i = first; i < std::min(first + children, size); ++i) {
          mail.post(i % ranks().size(), i);
        }
      }
      return !waiting.empty();
    };
    const auto receive = [&] {
      std::ranges::copy(mail.inbox(), std::back_inserter(waiting));
      std::ranges::copy(mail.inbox(), std::back_inserter(received));
    };
    for (; mail.deliver(step(waiting.size())); ++meetings) mail.receive_and_relay(receive, step);
    std::ranges::sort(received);
    for (int i = 1; i < size; ++i) {
      if (i % ranks().size() == ranks().rank()) expected.push_back(i);
    }
  }

  int meetings = 0;
  std::vector<int> received, expected;
};

TEST(Mail, ALongThinWaveSeldomMeets) {
  const Cascade chain{2000, 1};
  EXPECT_EQ(chain.received, chain.expected);
  EXPECT_LE(chain.meetings, ranks().size() == 1 ? 2000 : 20);
}

TEST(Mail, AWaveThatThickensLosesNothing) {
  for (const int children : {2, 3, 10}) {
    const Cascade tree{5000, children};
    EXPECT_EQ(tree.received, tree.expected);
  }
}

TEST(Mail, ARelayKeepsTheOrderOfMoreThanANoteHolds) {
  Mail<int> mail{ranks()};
  const auto next = static_cast<Rank>((ranks().rank() + 1) % ranks().size());
  std::vector<int> expected(3 * Comm::kNoteBytes);
  std::iota(expected.begin(), expected.end(), 0);
  std::vector<int> waiting = expected;
  std::vector<int> received;
  const auto receive = [&] { std::ranges::copy(mail.inbox(), std::back_inserter(received)); };
  const auto step = [&](std::size_t /*most*/) {
    for (const int number : std::exchange(waiting, {})) mail.post(next, number);
    return false;
  };
  mail.deliver();
  mail.receive_and_relay(receive, step);
  EXPECT_EQ(received, ranks().size() == 1 ? std::vector<int>{} : expected);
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
