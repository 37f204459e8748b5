#include "cli/fens.hpp"
#include "support/program.hpp"

namespace banyan::test {
namespace {

class Roots : public ProgramTest {
 protected:
  [[nodiscard]] std::vector<std::string> roots_of(const std::string& tree) const {
    std::vector<std::string> fens;
    for (const Json& position : dump(tree)) {
      if (position.contains("root")) fens.push_back(position["fen"]);
    }
    return fens;
  }
  [[nodiscard]] std::ptrdiff_t positions_with_bishops() const {
    return std::ranges::count_if(dump("tree"), [](const Json& position) {
      const std::string fen = position["fen"];
      return fen.find('b') < fen.find(' ');
    });
  }
};

TEST_F(Roots, ARunGrowsBelowThoseItNamesOrElseBelowAll) {
  grow({"tree", "--positions", "5k"});
  const auto opening = positions_with_bishops();
  grow({"tree", "--root", kPawnEnding, "--positions", "8k"}, 3);
  EXPECT_THAT(roots_of("tree"), testing::UnorderedElementsAre(kStart, kPawnEnding));
  EXPECT_EQ(positions_with_bishops(), opening);
  EXPECT_EQ(json(banyan({"query", "tree"}))["fen"], kStart);
  grow({"tree", "--positions", "40k"});
  EXPECT_GT(positions_with_bishops(), opening);
}

TEST_F(Roots, AreAddedEvenPastTheTargetOrIfAlreadyExpanded) {
  const Json before = grow({"tree", "--positions", "5k"});
  const std::string best = json(banyan({"query", "tree"}))["best"];
  const std::string inner = json(banyan({"query", "tree", "--moves", best}))["fen"];
  EXPECT_EQ(grow({"tree", "--root", inner, "--positions", "1"})["digest"], before["digest"]);
  grow({"tree", "--root", kMateInOne, "--positions", "1"});
  EXPECT_THAT(roots_of("tree"), testing::UnorderedElementsAre(kStart, inner, kMateInOne));
}

TEST_F(Roots, ComeFromAFileAsPeopleSaveIt) {
  here.write("my roots.epd", std::string{"\xef\xbb\xbf# Endings\r\n\r\n"} + kPawnEnding +
                                 "\r\n7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id \"mate\";\r\n" +
                                 kPawnEnding);
  EXPECT_EQ(grow({"tree", "--roots", "my roots.epd", "--positions", "1"}, 2)["expanded_positions"],
            2);
  EXPECT_THAT(roots_of("tree"), testing::UnorderedElementsAre(kPawnEnding, kMateInOne));
}

using JobFiles = ProgramTest;

TEST_F(JobFiles, HoldTheOptionsOfTheCommandLineWhichWins) {
  here.write("job.toml",
             "\xef\xbb\xbftree = 'filed'\r\nPositions = 20_000\r\nply_price = 7\r\n"
             "chess960 = true\r\nroot = ['" +
                 std::string{kChess960} + "', 'startpos']\r\n");
  const Words typed{"typed",   "--ply-price", "7",        "--chess960", "--root",
                    kChess960, "--root",      "startpos", "--positions"};
  EXPECT_EQ(grow({"--job", "job.toml"}, 2)["digest"], grow(typed + Words{"20k"})["digest"]);
  EXPECT_EQ(grow({"--job", "job.toml", "--positions", "40k"})["digest"],
            grow(typed + Words{"40k"})["digest"]);
}

TEST_F(JobFiles, NameTheLineOfAMistake) {
  const std::pair<std::string, std::string> cases[] = {
      {"positions = 200M", "Put text in quotes"},
      {"time = 'soon'", "'soon' is not a duration"},
      {"chess960 = 'yes'", "true or false"},
      {"roots = ['a.epd', 'b.epd']", "one value, not a list"},
      {"ply-price = 0", "out of range"},
      {"[grow]", "unknown key 'grow'"}};
  for (const auto& [line, text] : cases) {
    here.write("job.toml", "# A job\n" + line + "\n");
    const Outcome outcome = run(banyan({"grow", "tree", "--job", "job.toml"}));
    EXPECT_TRUE(refused(outcome, 2, text));
    EXPECT_THAT(outcome.err, testing::HasSubstr("job.toml: line 2"));
  }
}

TEST_F(JobFiles, AnEmptyOneDoesNotStartAJobWithoutLimits) {
  here.write("job.toml", "");
  EXPECT_TRUE(refused(run(banyan({"grow", "tree", "--job", "job.toml"})), 2, "holds no option"));
}

TEST_F(JobFiles, TheExamplesRun) {
  int examples = 0;
  for (const auto& job : std::filesystem::directory_iterator{Path{BANYAN_SOURCE_DIR} / "jobs"}) {
    if (job.path().extension() != ".toml") continue;
    const Json report = grow({job.path().stem(), "--job", job.path(), "--positions", "20k"});
    EXPECT_EQ(report["stopped_by"], "target") << job;
    ++examples;
  }
  EXPECT_GE(examples, 2);
}

}  // namespace
}  // namespace banyan::test
