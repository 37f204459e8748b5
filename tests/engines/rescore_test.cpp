#include <csignal>

#include "engines/engine_fixture.hpp"

namespace banyan::test {
namespace {

class Rescoring : public EngineTest {
 protected:
  /// Of every estimate in the tree, which evaluator its block names and the score's last digits.
  [[nodiscard]] std::map<std::pair<int, int>, int> estimates(const std::string& tree) const {
    std::map<std::pair<int, int>, int> counts;
    const TreeView view{TreeDirectory{here / tree}};
    for_each_analysis(view, [&](const Analysis& analysis) {
      const int evaluator = view.find(analysis.position)->entry->evaluator;
      for (const ScoredMove& move : analysis.moves) {
        if (move.leaf.is_open()) ++counts[{evaluator, std::abs(move.score) % 100}];
      }
    });
    return counts;
  }
};

TEST_F(Rescoring, AnotherEvaluatorMustBeAskedFor) {
  grow(Words{"tree", "--positions", "1"} + scripted());
  const auto before = fingerprint("tree");
  for (const Words& change :
       {scripted("name=Newer"), Words{"--depth", "9"}, Words{"--engine", "builtin"},
        Words{"--full-moves", "2"}, Words{"--engine-option", "Hash=1"}}) {
    EXPECT_TRUE(refused(try_to_grow(Words{"tree", "--positions", "99"} + change), 2, "--rescore"));
  }
  EXPECT_EQ(fingerprint("tree"), before);
  EXPECT_EQ(grow(Words{"tree", "--positions", "99"} + scripted("log=moved"))["searches"], 20);
}

TEST_F(Rescoring, QuerySaysWhenAVerdictRestsOnTheOlderEvaluator) {
  const std::string older = "Scripted, depth 8 for the best 4";
  grow(Words{"tree", "--positions", "1"} + scripted());
  grow({"tree", "--depth", "12", "--switch-evaluator", "--positions", "1"});
  EXPECT_EQ(query({"tree"})["rests_on_older"], Json::array({older}));
  EXPECT_THAT(output(banyan({"query", "tree"})),
              testing::HasSubstr("still rests on an older evaluator: " + older));

  EXPECT_EQ(grow({"tree", "--rescore"})["searches"], 1);
  EXPECT_EQ(query({"tree"})["rests_on_older"], Json::array());
  EXPECT_EQ(query({"tree"})["evaluator"], "Scripted, depth 12 for the best 4");
  EXPECT_EQ(grow({"tree", "--rescore"})["searches"], 0);
}

TEST_F(Rescoring, GoesBestLinesFirstAndResumesToTheSameTree) {
  const Words job{"--positions", "3k", "--batch-floor", "8", "--full-moves", "all"};
  const Json grown = grow(Words{"whole"} + job + scripted());
  std::filesystem::copy(here / "whole", here / "halves", std::filesystem::copy_options::recursive);
  const Json report = grow(Words{"whole", "--rescore"} + scripted("", 12));
  EXPECT_EQ(report["calculated_positions"], grown["calculated_positions"]);
  EXPECT_THAT(estimates("whole"), testing::ElementsAre(testing::Key(std::pair{1, 12})));
  expect_sound("whole");
  EXPECT_EQ(query({"whole"})["rests_on_older"], Json::array());
  // All the root's moves are expanded, so its own block had nothing to refresh.
  EXPECT_EQ(query({"whole"})["evaluator"], "Scripted, depth 12 for every move");

  // The engine hangs in the third round. The scores keep their order, and so the best line stays.
  Process running =
      start(banyan({"grow", "halves", "--rescore", "--engines", "1", "--engine-timeout", "1h"}) +
            scripted("log=log after=20 fault=hang", 12));
  wait_until("20 blocks are searched", [&] {
    return std::filesystem::exists(here / "log") &&
           occurrences(read_file(here / "log"), "\n") == 20;
  });
  running.signal(SIGTERM);
  EXPECT_EQ(running.finish().exit_code, 0);
  EXPECT_EQ(estimates("halves").size(), 2U);
  // The best line is fresh, but the moves that it is compared with are not.
  const Json midway = query({"halves"});
  EXPECT_EQ(midway["evaluator"], "Scripted, depth 12 for every move");
  EXPECT_EQ(midway["rests_on_older"], Json::array({"Scripted, depth 8 for every move"}));
  expect_sound("halves");
  EXPECT_EQ(grow(Words{"halves", "--rescore"} + scripted("", 12), 2)["digest"], report["digest"]);
}

TEST_F(Rescoring, KeepsMinimaxExactAmongCycles) {
  grow({"tree", "--root", "8/8/8/4k3/8/8/4P3/4K3 w - -", "--positions", "10k"});
  const Json report = grow({"tree", "--depth", "1", "--rescore"});
  expect_sound("tree");
  EXPECT_NE(grow({"tree", "--depth", "0", "--rescore"})["digest"], report["digest"]);
  EXPECT_EQ(
      grow({"tree", "--positions", "1"})["digest"],
      grow({"plain", "--root", "8/8/8/4k3/8/8/4P3/4K3 w - -", "--positions", "10k"})["digest"]);
}

}  // namespace
}  // namespace banyan::test
