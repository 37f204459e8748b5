#include "engines/engine_fixture.hpp"

namespace banyan::test {
namespace {

using RealEngines = EngineTest;
using testing::HasSubstr;

// White takes the queen, or stands a queen down.
const std::string kHangingQueen = "4k3/pp6/8/3q4/4P3/8/PP6/4K3 w - -";

void expect_queen_taken(const Json& answer) {
  EXPECT_EQ(answer["best"], "e4d5");
  EXPECT_GT(answer["score"], -100);
  for (const auto& [move, score] : answer["moves"].items()) {
    EXPECT_TRUE(move == "e4d5" || score < -400) << move << ' ' << score;
  }
}

TEST_F(RealEngines, StockfishGrowsOneTreeOnAnyRanksAndEngines) {
  SKIP_WITHOUT(kStockfish);
  const Words job{"--engine", "stockfish", "--depth", "4"};
  const Json alone = grow(Words{"alone", "--engines", "1", "--positions", "2k"} + job);
  grow(Words{"shared", "--engines", "2", "--positions", "800"} + job);
  EXPECT_EQ(grow({"shared", "--positions", "2k"}, 2)["digest"], alone["digest"]);
  expect_sound("shared");
  EXPECT_THAT(output(banyan({"query", "shared"})), HasSubstr("Scored by Stockfish"));
}

TEST_F(RealEngines, StockfishScoresEveryMoveUnderEachKindOfLimit) {
  SKIP_WITHOUT(kStockfish);
  for (const Words& limit : {Words{"--depth", "6"}, Words{"--nodes", "3"}, Words{"--nodes", "3k"},
                             Words{"--movetime", "0.02s"}}) {
    grow(Words{limit[1], "--root", kHangingQueen, "--positions", "1", "--engine", kStockfish,
               "--engines", "1"} +
         limit);
    expect_queen_taken(query({limit[1]}));
  }
}

TEST_F(RealEngines, AnAnnouncedMateIsAnEstimateAndChess960CastlingIsUnderstood) {
  SKIP_WITHOUT(kStockfish);
  const std::string castles = "1r4kr/1p5p/8/8/8/8/1P5P/1R4KR w HBhb -";
  grow({"tree", "--root", "7k/8/5K2/8/8/8/8/R7 w - -", "--root", castles, "--chess960",
        "--positions", "1", "--engine", kStockfish, "--depth", "10", "--engines", "1"});
  EXPECT_EQ(query({"tree"})["score"], 10'000);
  EXPECT_TRUE(query({"tree", castles})["moves"].contains("g1h1"));
}

TEST_F(RealEngines, GnuChessLacksMultiPvAndIsAskedMoveByMove) {
  SKIP_WITHOUT(kGnuChess);
  const Words job{"--engine", kGnuChess + " --uci", "--depth",     "4",
                  "--root",   kHangingQueen,        "--positions", "100"};
  const Json report = grow(Words{"tree", "--engines", "1"} + job);
  EXPECT_EQ(grow(Words{"other", "--engines", "2"} + job)["digest"], report["digest"]);
  expect_queen_taken(query({"tree"}));
  expect_sound("tree");
}

}  // namespace
}  // namespace banyan::test
