#include "banyan/eval/tablebases.hpp"
#include "engines/engine_fixture.hpp"

namespace banyan::test {
namespace {

const Path kTables = shared_data("syzygy");

class Tables : public EngineTest {
 protected:
  void SetUp() override { SKIP_WITHOUT(kTables); }

  [[nodiscard]] Json moves_of(const std::string& fen, const Path& tables = kTables) {
    const std::string tree = std::to_string(++trees_);
    grow({tree, "--root", fen, "--syzygy", tables, "--positions", "1"});
    return query({tree})["moves"];
  }
  void copy_table(const std::string& name) const {
    here.write("tables/" + name, read_file(kTables / name));
  }

 private:
  int trees_ = 0;
};

TEST(CursedWins, AreDrawsUnlessTheTreeSaysOtherwise) {
  const auto scores = [](bool cursed_wins) {
    std::vector<int> all;
    for (const Wdl result :
         {Wdl::kLoss, Wdl::kBlessedLoss, Wdl::kDraw, Wdl::kCursedWin, Wdl::kWin}) {
      all.push_back(table_leaf(result, cursed_wins).score());
    }
    return all;
  };
  EXPECT_THAT(scores(false), testing::ElementsAre(-13'000, 0, 0, 0, 13'000));
  EXPECT_THAT(scores(true), testing::ElementsAre(-13'000, -13'000, 0, 13'000, 13'000));
}

TEST_F(Tables, APositionInThemIsAFinalLeaf) {
  const Json report = grow({"tree", "--root", "4k3/8/4K3/4P3/8/8/8/8 w - -", "--syzygy", kTables});
  EXPECT_EQ(report["stopped_by"], "exhausted");
  EXPECT_EQ(query({"tree"})["moves"]["e6d6"], 12'999);
  EXPECT_EQ(query({"tree"})["moves"]["e6d5"], 0);
  EXPECT_THAT(output(banyan({"query", "tree"})),
              testing::ContainsRegex("Kd6 +tablebase win  final: tablebase"));
}

TEST_F(Tables, CastlingRightsKeepAPositionOutAndEnPassantCounts) {
  const Json castling = moves_of("4k3/8/8/8/8/8/8/4K2R b K -");
  EXPECT_GE(castling["e8d8"], -10'000);
  EXPECT_EQ(moves_of("4k3/8/8/8/8/8/8/4K2R b - -")["e8d8"], -12'999);
  // But for ...bxa3, the pawn would win the race.
  EXPECT_EQ(moves_of("8/8/8/8/1p6/8/P7/K6k w - -")["a2a4"], 0);
}

TEST_F(Tables, AMissingTableLeavesAnEstimate) {
  copy_table("KRvK.rtbw");
  EXPECT_EQ(moves_of("4k3/8/8/8/8/8/8/R3K3 w - -", "tables")["a1a2"], 12'999);
  EXPECT_LE(moves_of("4k3/8/8/8/8/8/8/Q3K3 w - -", "tables")["a1a2"], 10'000);
}

TEST_F(Tables, DamagedFilesAreRefused) {
  const std::string whole = read_file(kTables / "KRvKP.rtbw");
  for (const std::string& damaged :
       {std::string{}, whole.substr(0, 4096), whole.substr(0, 80),
        whole.substr(0, whole.size() / 128 * 64 + 16), std::string(whole.size(), 'x')}) {
    here.write("tables/KRvKP.rtbw", damaged);
    EXPECT_TRUE(refused(try_to_grow({"tree", "--syzygy", "tables", "--positions", "1"}), 2,
                        "KRvKP.rtbw: damaged"));
  }
}

TEST_F(Tables, ATreeKeepsItsTablesThoughTheyMayMove) {
  const Words again{"tree", "--positions", "99"};
  copy_table("KRvK.rtbw");
  copy_table("KQvK.rtbw");
  grow({"tree", "--syzygy", "tables", "--positions", "1"});
  EXPECT_TRUE(refused(try_to_grow(again + Words{"--cursed-wins"}), 2, "created without it"));
  EXPECT_TRUE(refused(try_to_grow(again + Words{"--syzygy", kTables}), 2, "not among the tree's"));
  std::string flipped = read_file(kTables / "KQvK.rtbw");
  flipped[200] ^= 1;
  here.write("tables/KQvK.rtbw", flipped);
  EXPECT_TRUE(refused(try_to_grow(again), 2, "KQvK.rtbw: damaged: it has changed"));
  std::filesystem::remove(here / "tables/KQvK.rtbw");
  EXPECT_TRUE(refused(try_to_grow(again), 2, "KQvK.rtbw is missing"));
  copy_table("KQvK.rtbw");
  std::filesystem::rename(here / "tables", here / "moved");
  EXPECT_TRUE(refused(try_to_grow(again), 2, "no such directory"));
  grow(again + Words{"--syzygy", "moved"});
  grow({"tree", "--positions", "999"});

  grow({"plain", "--positions", "1"});
  EXPECT_TRUE(refused(try_to_grow({"plain", "--syzygy", "moved"}), 2, "created without it"));
}

TEST_F(Tables, MovesAreRatedWithTheRealClock) {
  const Position position = parse_fen("8/8/8/4k3/8/8/8/R3K3 w - -", false);
  const auto best_result = [&](int clock) {
    const auto moves = Tablebases::open(kTables).rate_moves(position, clock);
    EXPECT_EQ(moves.size(), legal_moves(position).size());
    return std::ranges::max(moves, {}, &Tablebases::RatedMove::result).result;
  };
  EXPECT_EQ(best_result(0), Wdl::kWin);
  EXPECT_EQ(best_result(90), Wdl::kCursedWin);
}

TEST_F(Tables, TheIndependentCheckerAcceptsTheTree) {
  const Path checker = kTables / "../../tools/check_tree.py";
  const char* python = std::getenv("BANYAN_CHESS_PYTHON");
  if (python == nullptr) GTEST_SKIP() << "BANYAN_CHESS_PYTHON names no Python with python-chess";
  const Words job{"--root",      "r3k3/8/8/8/1p6/8/P7/4K3 w q -",
                  "--root",      "8/5k2/8/2p5/8/8/1P2P3/4K3 w - -",
                  "--syzygy",    kTables,
                  "--positions", "15k"};
  const Json report = grow(Words{"tree"} + job);
  EXPECT_EQ(grow(Words{"other"} + job, 2)["digest"], report["digest"]);
  here.write("dump", output(banyan({"dump", "tree"})));
  const Json metrics =
      Json::parse(output(in_shell("\"$@\" < dump", {python, checker, "--syzygy", kTables})));
  EXPECT_GT(report["draws_tablebase"], 0);
  EXPECT_EQ(metrics["draws"], report["draws"]);
}

}  // namespace
}  // namespace banyan::test
