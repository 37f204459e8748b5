#include <set>

#include "cli/fens.hpp"
#include "support/program.hpp"

namespace banyan::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

using Reading = ProgramTest;

TEST_F(Reading, QueryShowsABoardAndWhereEachScoreComesFrom) {
  grow({"tree", "--root", "7k/8/6K1/8/8/8/8/5Q2 w - -", "--positions", "1"});
  const std::string text = output(banyan({"query", "tree"}));
  EXPECT_THAT(text, HasSubstr("8  . . . . . . . k\n"));
  EXPECT_THAT(text, HasSubstr("White to move: mate in 1\nBest line: 1.Qf8#\n"));
  EXPECT_THAT(text, ContainsRegex("Qf8# +mate in 1  final: checkmate"));
  EXPECT_THAT(text, ContainsRegex("Qf7 +draw  final: stalemate"));
  EXPECT_THAT(text, ContainsRegex("Qf2 +\\+[0-9]+\\.[0-9]{2}  estimate"));

  grow({"tree", "--root", "7k/8/6K1/8/8/8/5Q2/8 b - -", "--positions", "1"});
  EXPECT_THAT(output(banyan({"query", "tree"})), ContainsRegex("Qf2 .*  backed up"));
}

TEST_F(Reading, QueryCountsMatesInMovesForEitherSide) {
  grow({"tree", "--root", "7k/8/5K2/8/8/8/8/R7 w - -", "--positions", "50k", "--ply-price", "100"});
  EXPECT_THAT(output(banyan({"query", "tree"})), HasSubstr("White to move: mate in 2\n"));
  EXPECT_THAT(output(banyan({"query", "tree", "--moves", "Kg6"})),
              HasSubstr("Black to move: mated in 1\nBest line: 1...Kg8 2.Ra8#\n"));
}

TEST_F(Reading, EveryWayToNameAPositionGivesOneAnswer) {
  const std::string sicilian = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR";
  grow({"tree", "--root", "startpos", "--root", sicilian + " w KQkq -", "--positions", "20k"});
  const Words query = banyan({"query", "tree"});
  const Json answer = json(query + Words{"--moves", "1.e4 c5"});
  EXPECT_EQ(answer["fen"], sicilian + " w KQkq - 0 1");
  EXPECT_EQ(answer["line"][0], answer["best"]);
  for (const Words& name : {Words{"--moves", "e2e4 c7c5"}, Words{"startpos", "--moves", "e4 c5"},
                            Words{sicilian + " w KQkq c6 0 2"}, Words{sicilian, "w", "KQkq", "-"},
                            Words{sicilian + " w KQkq - bm Nf3;"}}) {
    EXPECT_EQ(json(query + name), answer);
  }
}

TEST_F(Reading, APositionOutsideTheTreeIsANo) {
  grow({"tree", "--positions", "1"});
  EXPECT_TRUE(
      refused(run(banyan({"query", "tree", "--moves", "1.a3 h6"})), 1, "the tree ends at 1.a3"));
  EXPECT_TRUE(refused(run(banyan({"query", "tree", kPawnEnding})), 1, "is not stored"));
}

TEST_F(Reading, DumpListsEachPositionOnceAsQueryDoes) {
  const Json report = grow({"tree", "--positions", "20k"}, 2);
  const std::vector<Json> positions = dump("tree");
  std::set<std::string> fens;
  std::size_t moves = 0;
  for (const Json& position : positions) {
    fens.insert(position["fen"].get<std::string>());
    moves += position["moves"].size();
    EXPECT_EQ(position.contains("root"), position["fen"] == kStart);
    EXPECT_EQ(position["score"], *std::ranges::max_element(position["moves"]));
    EXPECT_EQ(position["score"], position["moves"][position["best"].get<std::string>()]);
  }
  EXPECT_EQ(positions.size(), fens.size());
  EXPECT_EQ(positions.size(), report["expanded_positions"]);
  EXPECT_EQ(moves, report["stored_positions"]);

  Json answer = json(banyan({"query", "tree", positions.back()["fen"]}));
  EXPECT_THAT(answer["evaluator"].get<std::string>(), HasSubstr("builtin-"));
  for (const char* key : {"line", "evaluator", "rests_on_older"}) answer.erase(key);
  EXPECT_EQ(answer, positions.back());
}

TEST_F(Reading, CastlingIsKingTakesRookInChess960Only) {
  const Words job{"--root", "4k3/8/8/8/8/8/8/4K2R w K -", "--positions", "1"};
  grow(Words{"standard"} + job);
  grow(Words{"random", "--chess960"} + job);
  EXPECT_TRUE(json(banyan({"query", "standard"}))["moves"].contains("e1g1"));
  EXPECT_TRUE(json(banyan({"query", "random"}))["moves"].contains("e1h1"));
  EXPECT_EQ(grow({"random", "--root", kChess960, "--positions", "1"})["expanded_positions"], 2);
}

TEST_F(Reading, ReadersSeeWholeCheckpointsWhileTheTreeGrows) {
  Process job =
      start(on_ranks(2, banyan({"grow", "tree", "--checkpoint-every", "0s", "--batch-cap", "8"})));
  job.wait_to_say("Checkpoint");
  std::set<std::size_t> sizes;
  wait_until("ten checkpoints", [&] {
    EXPECT_EQ(json(banyan({"query", "tree"}))["fen"], kStart);
    const std::size_t size = occurrences(output(banyan({"dump", "tree"})), "\n");
    sizes.insert(size);
    return sizes.size() == 10;
  });
  EXPECT_EQ(json(banyan({"stop", "tree"}))["was_running"], true);
  EXPECT_EQ(job.finish().exit_code, 0);
  EXPECT_THAT(sizes, testing::IsSubsetOf(snapshots("tree", "expanded_positions")));
}

TEST_F(Reading, PerftEndsWithTheTotal) {
  EXPECT_THAT(output(banyan({"perft", "startpos", "3"})),
              testing::AllOf(HasSubstr("e2e4: 600\n"), testing::EndsWith("\n8902\n")));
  EXPECT_EQ(output(banyan({"perft", kMiddlegame, "0"})), "1\n");
  EXPECT_EQ(json(banyan({"perft", kMiddlegame, "3"}))["total"], 97'862);
  EXPECT_EQ(json(banyan({"perft", kChess960, "3", "--chess960"}))["total"], 12'189);
}

}  // namespace
}  // namespace banyan::test
