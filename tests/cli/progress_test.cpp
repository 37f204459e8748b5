#include "support/program.hpp"

namespace banyan::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

using ShowingProgress = ProgramTest;

TEST_F(ShowingProgress, ALogGetsDatedPlainLinesAndTheResultStandsApart) {
  const Outcome outcome = run(on_ranks(2, banyan({"grow", "tree", "--positions", "20k"})));
  EXPECT_THAT(outcome.err,
              ContainsRegex("^20[-0-9]+T[:0-9]+Z Creating tree on 2 ranks.*will hold"));
  EXPECT_EQ(occurrences(outcome.err, "Creating"), 1);
  EXPECT_EQ(occurrences(outcome.err, "\x1b"), 0);
  EXPECT_THAT(outcome.out, testing::StartsWith("The target is reached.\ntree: "));
  EXPECT_THAT(outcome.out, ContainsRegex("root, White to move: .*; 1\\."));
}

TEST_F(ShowingProgress, ATerminalGetsLiveLinesEvenThroughOpenMpi) {
  for (const int ranks : {1, 2}) {
    if (ranks > 1 && !launcher_is_open_mpi()) break;
    std::string line;
    for (const std::string& word : on_ranks(ranks, banyan({"grow", "tree", "--time", "0.2s"}))) {
      line += " '" + word + "'";
    }
    const std::string screen = output({"env", "TERM=xterm", "script", "-qec", line, "/dev/null"});
    EXPECT_THAT(screen, ContainsRegex("positions, .*/s, .* left, .* of "));
    const std::size_t last_erasure = screen.rfind("\x1b[J");
    ASSERT_NE(last_erasure, std::string::npos) << screen;
    EXPECT_THAT(screen.substr(last_erasure), HasSubstr("The time is up."));
  }
}

}  // namespace
}  // namespace banyan::test
