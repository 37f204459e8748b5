#include "banyan/chess/notation.hpp"
#include "banyan/eval/search.hpp"
#include "engines/engine_fixture.hpp"

namespace banyan::test {
namespace {

using BuiltinDepth = EngineTest;

class Presets : public EngineTest {
 protected:
  [[nodiscard]] Settings settings_of(const std::string& tree) const {
    return TreeDirectory{here / tree}.manifest().settings;
  }
  /// How many moves of the position have been expanded.
  [[nodiscard]] long width(const std::string& tree, const Position& position) const {
    const auto analysis = analyse(TreeView{TreeDirectory{here / tree}}, position);
    return std::ranges::count(analysis.value().moves, Leaf::expanded(), &ScoredMove::leaf);
  }
};

// Morphy's problem: 1.Ra6! bxa6 2.b7#. The key gives a rook away.
const std::string kQuietKey = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";

TEST(BuiltinSearch, FindsAMateAtItsDistanceAndTakesARepetitionWhenLost) {
  BuiltinSearch search{0, 0};
  const Position problem = parse_fen(kQuietKey, false);
  const auto best = search.best_move(problem, legal_moves(problem), 8);
  EXPECT_EQ(to_san(problem, best.move), "Ra6");
  EXPECT_EQ(best.score, kMate - 3);

  const Position lost = parse_fen("7k/8/8/8/8/8/8/RQ2K3 b - -", false);
  const Move back = parse_move(lost, "Kg8", false);
  const std::vector history{lost.after(back)};
  EXPECT_LT(search.best_move(lost, legal_moves(lost), 2).score, -500);
  EXPECT_EQ(search.best_move(lost, legal_moves(lost), 2, history).score, 0);
}

TEST_F(BuiltinDepth, SeesAMateThatOnePlyDoesNot) {
  const Words job{"--root", kQuietKey, "--positions", "1"};
  grow(Words{"shallow"} + job);
  grow(Words{"deep", "--depth", "4"} + job);
  EXPECT_LT(query({"shallow"})["score"], 10'000);
  EXPECT_EQ(query({"deep"})["score"], 10'000);
  EXPECT_EQ(query({"deep"})["best"], "a1a6");
}

TEST_F(BuiltinDepth, GivesOneHistoryAndStopsAtAnyDepth) {
  for (const std::string depth : {"2", "4"}) {
    const Words job{"--depth", depth, "--positions", "1500"};
    EXPECT_EQ(grow(Words{"a" + depth} + job)["digest"],
              grow(Words{"b" + depth} + job, 2)["digest"]);
    expect_sound("b" + depth);
  }
  EXPECT_EQ(grow({"endless", "--depth", "60", "--time", "0.1s"})["stopped_by"], "time");
}

TEST_F(Presets, ARepertoireIsNarrowForUsAndWideForThem) {
  grow({"white", "--preset", "white", "--positions", "20k", "--batch-floor", "4"});
  grow({"black", "--preset", "Black", "--positions", "20k", "--batch-floor", "4"});
  EXPECT_LT(width("white", Position::start()), width("black", Position::start()));
}

TEST_F(Presets, OptionsWinOverThemAndATreeKeepsThem) {
  grow({"tree", "--ply-price", "7", "--preset", "white", "--positions", "1"});
  EXPECT_EQ(settings_of("tree").ply_price, 7U);
  EXPECT_GT(settings_of("tree").white_weight, settings_of("tree").black_weight);
  EXPECT_TRUE(refused(try_to_grow({"tree", "--ply-price", "7", "--preset", "black"}), 2,
                      "the preset's --white-weight"));
}

TEST_F(Presets, BatchesShrinkAsSearchesGrow) {
  grow({"builtin", "--positions", "1"});
  grow(Words{"quick", "--positions", "1"} + scripted("", 8));
  grow(Words{"slow", "--positions", "1"} + scripted("", 24));
  EXPECT_GT(settings_of("builtin").batch_cap, settings_of("quick").batch_cap);
  EXPECT_GT(settings_of("quick").batch_cap, settings_of("slow").batch_cap);
}

TEST_F(Presets, TheSolverProvesMatesForEitherSide) {
  // Philidor's legacy, from 1.Nh6+, and the same with the colours changed.
  for (const std::string fen :
       {"1r4k1/5Npp/8/3Q4/8/8/8/7K w - -", "7k/8/8/8/3q4/8/5nPP/1R4K1 b - -"}) {
    const std::string tree = fen.substr(0, 2);
    grow({tree, "--root", fen, "--preset", "solver", "--positions", "100k"});
    EXPECT_EQ(query({tree})["score"], kMate - 5) << fen;
    grow({tree, "--preset", "solver", "--positions", "1"});
  }
}

TEST_F(Presets, TheSolverGetsPublishedMatesAtTheirDistance) {
  for (const int moves : {1, 2, 3}) {
    const Path file = shared_data("epd/mates/mate" + std::to_string(moves) + ".epd");
    SKIP_WITHOUT(file);
    std::ifstream lines{file};
    std::string line;
    for (int i = 0; i < 2 && std::getline(lines, line); ++i) {
      const std::string tree = std::to_string(10 * moves + i);
      grow(
          {tree, "--root", line, "--preset", "solver", "--positions", moves < 3 ? "100k" : "500k"});
      EXPECT_EQ(query({tree})["score"], kMate + 1 - 2 * moves) << line;
    }
  }
}

}  // namespace
}  // namespace banyan::test
