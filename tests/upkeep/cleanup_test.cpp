#include "upkeep/upkeep_test.hpp"

namespace banyan::test {
namespace {

class CleaningUp : public UpkeepTest {
 protected:
  [[nodiscard]] std::map<std::string, Json> moves_by_fen() const {
    std::map<std::string, Json> moves;
    for (const Json& line : dump("tree")) moves[line["fen"]] = line["moves"];
    return moves;
  }

  [[nodiscard]] std::map<PackedPosition, Cost> costs() const {
    std::map<PackedPosition, Cost> found;
    TreeView{tree}.for_each_block([&](Partition, const StoredBlock& block) {
      found[block.entry->position] = block.entry->cost;
    });
    return found;
  }

  void expect_cut(const std::string& root, int above, int ranks) const {
    const Json grown = grow({"tree", "--root", root, "--positions", "15k", "--white-weight", "10",
                             "--black-weight", "10"});
    const auto before = moves_by_fen();
    const Json line = json(banyan({"query", "tree"}))["line"];
    const Words cleanup = banyan({"cleanup", "tree", "--above", std::to_string(above)});

    const auto files = fingerprint("tree");
    const Json plan = json(cleanup + Words{"--dry-run"});
    EXPECT_EQ(fingerprint("tree"), files);
    const Json done = json(on_ranks(ranks, cleanup));
    ASSERT_GT(done["dropped_positions"], 0);
    EXPECT_EQ(done["dropped_positions"], plan["dropped_positions"]);
    EXPECT_EQ(inspected()["stored_positions"], plan["stored_positions"]);
    EXPECT_EQ(inspected()["calculated_positions"], grown["calculated_positions"]);
    EXPECT_EQ(snapshots("tree", "cleanup").back(), 1);

    for (const auto& [fen, moves] : moves_by_fen()) ASSERT_EQ(moves, before.at(fen)) << fen;
    EXPECT_EQ(json(banyan({"query", "tree"}))["line"], line);
    EXPECT_EQ(json(cleanup)["dropped_positions"], 0);

    // Repair derives every cost from nothing.
    const auto after_cleanup = costs();
    fs::remove(newest() / "manifest");
    EXPECT_EQ(repaired()["digest"], done["digest"]);
    EXPECT_TRUE(costs() == after_cleanup);
    expect_sound_and_growing({"--cut"});
  }
};

TEST_F(CleaningUp, CutsAMiddlegameAcrossRanks) { expect_cut(kMiddlegame, 100, 3); }
TEST_F(CleaningUp, CutsAnEndingFullOfCycles) { expect_cut(kPawnEnding, 60, 1); }
TEST_F(CleaningUp, CutsProvenWinsButNotTheBestLine) {
  expect_cut("7k/8/5K2/8/8/8/8/R7 w - -", 200, 1);
}

TEST_F(CleaningUp, ByDefaultLosesNoAnalysis) {
  grow({"tree", "--root", kMiddlegame, "--positions", "5k"});
  const auto before = fingerprint("tree");
  EXPECT_THAT(output(banyan({"cleanup", "tree"})), HasSubstr("nothing to drop"));
  EXPECT_EQ(fingerprint("tree"), before);
}

TEST_F(CleaningUp, DropsARootAndWhatOnlyItReaches) {
  const Json alone = grow({"tree", "--root", kMiddlegame, "--positions", "5k"});
  grow({"tree", "--root", kPawnEnding, "--positions", "15k"});
  const Words drop = banyan({"cleanup", "tree", "--drop-root"});
  EXPECT_TRUE(refused(run(drop + Words{kStart}), 2, "is not a root"));
  EXPECT_TRUE(refused(run(drop + Words{kMiddlegame, "--drop-root", kPawnEnding}), 2,
                      "no root would be left"));
  EXPECT_EQ(json(drop + Words{kPawnEnding})["digest"], alone["digest"]);
  EXPECT_EQ(tree.manifest().roots.size(), 1);
  expect_sound();
}

}  // namespace
}  // namespace banyan::test
