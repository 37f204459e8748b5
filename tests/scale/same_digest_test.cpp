#include "support/program.hpp"

namespace banyan::test {
namespace {

class SameDigest : public ProgramTest {
 protected:
  /// In a few large rounds, since ranks that share a core take long over each exchange.
  const Words job{"--root",        "8/5pk1/6p1/R6p/7P/6P1/1r3PK1/8 w - -",
                  "--positions",   "30k",
                  "--batch-share", "1000",
                  "--batch-floor", "300"};
  const Json alone = grow(Words{"alone"} + job);
};

TEST_F(SameDigest, OnSixtyFourRanks) {
  EXPECT_EQ(grow(Words{"tree"} + job, 64)["digest"], alone["digest"]);
  EXPECT_TRUE(output(banyan({"dump", "tree"})) == output(banyan({"dump", "alone"})));
}

TEST_F(SameDigest, UnderMpich) {
#ifdef BANYAN_ON_MPICH
  const Json report = json(Words{MPICH_LAUNCHER, "-n", "2", BANYAN_ON_MPICH, "grow", "tree"} + job);
  EXPECT_EQ(report["ranks"], 2);
  EXPECT_EQ(report["digest"], alone["digest"]);
#else
  GTEST_SKIP() << "MPICH's headers were not found";
#endif
}

}  // namespace
}  // namespace banyan::test
