#include <cstdlib>

#include "cli/fens.hpp"
#include "support/program.hpp"

namespace banyan::test {
namespace {

class ChessFacts : public ProgramTest {
 protected:
  [[nodiscard]] Json solve(const std::string& fen, const std::string& positions) const {
    grow({"tree", "--root", fen, "--positions", positions});
    return json(banyan({"query", "tree"}));
  }
};

TEST_F(ChessFacts, TheKingInFrontOfThePawnDraws) {
  EXPECT_EQ(solve(kPawnEnding, "700k")["score"], 0);
}

TEST_F(ChessFacts, WhiteSavesTheGameByPerpetualCheck) {
  const Json answer = solve("6k1/6p1/8/8/8/8/qr4PP/4Q2K w - -", "300k");
  EXPECT_EQ(answer["score"], 0);
  EXPECT_EQ(answer["best"], "e1e8");
}

TEST_F(ChessFacts, OnlyKb1WinsTheLockedPawnEnding) {
  const Json answer = solve("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -", "700k");
  EXPECT_EQ(answer["best"], "a1b1");
  EXPECT_GT(answer["score"], 200);

  // Wider growth also follows the other two moves to their end.
  grow({"wide", "--root", answer["fen"].get<std::string>(), "--positions", "700k", "--ply-price",
        "20"});
  const Json moves = json(banyan({"query", "wide"}))["moves"];
  EXPECT_EQ(moves["a1a2"], 0);
  EXPECT_EQ(moves["a1b2"], 0);
}

TEST_F(ChessFacts, TheRookAlwaysMatesWithinSixteenMoves) {
  // Every leaf is wanted, so breadth first and in large rounds.
  const Json report = grow({"tree", "--root", kRookEnding, "--batch-share", "1000",
                            "--white-weight", "0", "--black-weight", "0"},
                           2);
  ASSERT_EQ(report["stopped_by"], "exhausted");

  ASSERT_EQ(run(in_shell("\"$@\" > dump", banyan({"dump", "tree"}))).exit_code, 0);
  std::ifstream lines{here / "dump"};
  std::map<int, int> positions_by_score;
  int positions = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.find(" w - - ") == std::string::npos) continue;
    constexpr std::string_view kKey = "\"score\": ";
    ++positions_by_score[std::atoi(&line.at(line.find(kKey) + kKey.size()))];
    ++positions;
  }
  // Of the 175,168 legal positions with White to move, a few can follow no move of Black's.
  ASSERT_THAT(positions, testing::AllOf(testing::Gt(174'000), testing::Le(175'168)));
  EXPECT_EQ(positions_by_score.begin()->first, 16'000 - (2 * 16 - 1));
  EXPECT_EQ(positions_by_score.size(), 16);
}

/// Checks dumps with a program that shares nothing with this one, not even the rules of chess.
class IndependentCheck : public ProgramTest {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(checker_)) GTEST_SKIP() << checker_ << " is absent";
    if (run({python_, "-c", "import chess"}).exit_code == 0) return;
    ASSERT_EQ(chosen_python_, nullptr) << python_ << " cannot import chess";
    GTEST_SKIP() << "set BANYAN_CHESS_PYTHON to a Python that has python-chess";
  }

  void expect_accepted(const std::string& root, const Words& variant = {}) const {
    grow(Words{"tree", "--root", root, "--positions", "30k"} + variant);
    const Json report = grow({"tree", "--positions", "80k"}, 3);
    here.write("dump", output(banyan({"dump", "tree"})));
    const Json counts =
        Json::parse(output(in_shell("\"$@\" < dump", Words{python_, checker_} + variant)));
    ASSERT_TRUE(counts.contains("draws"));
    for (const auto& [metric, count] : counts.items()) EXPECT_EQ(report[metric], count) << metric;
  }

 private:
  Path checker_ = Path{BANYAN_SOURCE_DIR} / "../shared/tools/check_tree.py";
  const char* chosen_python_ = std::getenv("BANYAN_CHESS_PYTHON");
  std::string python_ = chosen_python_ != nullptr ? chosen_python_ : "python3";
};

TEST_F(IndependentCheck, AcceptsAnOpening) { expect_accepted(kStart); }
TEST_F(IndependentCheck, AcceptsAMiddlegame) { expect_accepted(kMiddlegame); }
TEST_F(IndependentCheck, AcceptsAnEnding) { expect_accepted(kPawnEnding); }
TEST_F(IndependentCheck, AcceptsChess960) { expect_accepted(kChess960, {"--chess960"}); }

}  // namespace
}  // namespace banyan::test
