#include <csignal>

#include "upkeep/upkeep_test.hpp"

namespace banyan::test {
namespace {

using Repairing = UpkeepTest;

TEST_F(Repairing, AFlippedByteCostsNothingAndTheDamagedFilesStayUntouched) {
  const Json grown = grow({"tree", "--positions", "20k"});
  flip_last_byte(part(0));
  const auto damaged = fingerprint(newest());
  const auto older = fingerprint(tree.checkpoint(1));
  for (const Words& command :
       {Words{"grow", "tree"}, {"cleanup", "tree", "--above", "9"}, {"widen", "tree"}}) {
    EXPECT_TRUE(refused(run(banyan(command)), 1, "inspect --repair"));
    EXPECT_THAT(tree.checkpoints(), testing::ElementsAre(1, 2));
  }

  const Json report = repaired();
  EXPECT_EQ(report["digest"], grown["digest"]);
  EXPECT_GT(report["repair"]["expanded_again"], 0);
  EXPECT_GT(report["calculated_positions"], grown["calculated_positions"]);
  EXPECT_EQ(fingerprint(report["repair"]["damaged_files"].get<std::string>()), damaged);
  EXPECT_EQ(fingerprint(tree.checkpoint(1)), older);
  expect_sound();
}

TEST_F(Repairing, ALostFileLeavesOrphansThatOnlyCleanupRemoves) {
  grow_in_three_parts(kStart, "30k");
  const Tally before = tree.manifest().tally;
  fs::remove(part(1));
  const Json report = repaired(2);
  const Json& blocks = report["repair"];
  ASSERT_GT(blocks["orphaned"], 0);
  EXPECT_GT(blocks["lost"], 0);
  EXPECT_EQ(report["expanded_positions"].get<int>() + blocks["orphaned"].get<int>() +
                blocks["lost"].get<int>(),
            before[Tally::kExpanded]);
  EXPECT_GT(report["expanded_positions"], before[Tally::kExpanded] / 2);
  EXPECT_EQ(dump("tree").size(), report["expanded_positions"]);
  expect_sound_and_growing();

  const Json grown = inspected();
  EXPECT_GT(grown["orphan_records"], 0);
  EXPECT_EQ(grown["orphan_records"], report["orphan_records"]);
  EXPECT_EQ(json(banyan({"cleanup", "tree"}))["dropped_orphan_records"], report["orphan_records"]);
  EXPECT_EQ(inspected()["orphan_records"], 0);
  EXPECT_EQ(inspected()["digest"], grown["digest"]);
  EXPECT_THAT(tree.orphan_files(tree.manifest().number), testing::IsEmpty());
}

TEST_F(Repairing, ATruncatedEndingGetsItsCyclesSolvedAgain) {
  grow_in_three_parts(kPawnEnding, "15k");
  fs::resize_file(part(2), fs::file_size(part(2)) - 30'001);
  fs::resize_file(part(0), 100);
  EXPECT_EQ(inspected()["problem_count"], 2);
  EXPECT_GT(repaired()["repair"]["expanded_again"], 0);
  expect_sound_and_growing();
}

TEST_F(Repairing, TheOlderCheckpointGivesBackWhatItHolds) {
  const Json older = grow({"tree", "--root", kMiddlegame, "--positions", "10k"});
  grow({"tree", "--positions", "20k"});
  fs::remove(part(0));
  const Json report = repaired();
  EXPECT_EQ(report["repair"]["restored"], older["expanded_positions"]);
  EXPECT_EQ(report["digest"], older["digest"]);
}

TEST_F(Repairing, LostManifestsAndHistory) {
  grow({"tree", "--positions", "5k", "--ply-price", "33"});
  for (const Words& lost :
       {Words{"manifest"}, {"history"}, {"manifest", "spare-manifest", "history"}}) {
    const Json grown = grow(
        {"tree", "--positions", std::to_string(tree.manifest().tally[Tally::kCalculated] + 1)});
    for (const std::string& name : lost) fs::remove(newest() / name);
    EXPECT_EQ(inspected()["problem_count"], lost.size());
    const Json report = repaired();
    EXPECT_EQ(report["digest"], grown["digest"]);
    EXPECT_EQ(report["repair"]["history_lost"], lost.back() == "history");
    EXPECT_EQ(tree.manifest().settings.ply_price, 33);
  }
}

TEST_F(Repairing, ARootThatOnlyTheLostManifestsNamedIsFoundAgain) {
  grow({"tree", "--positions", "2k"});
  const Json grown = grow({"tree", "--root", kMiddlegame, "--positions", "1"});
  for (const char* name : {"manifest", "spare-manifest"}) fs::remove(newest() / name);
  EXPECT_EQ(repaired()["digest"], grown["digest"]);
  EXPECT_EQ(tree.manifest().roots.size(), 2);
}

TEST_F(Repairing, IsRefusedWhileAJobWrites) {
  const Process job = start(banyan({"grow", "tree"}));
  wait_until("a checkpoint", [&] { return fs::exists(here / "tree/snapshots.h5"); });
  job.signal(SIGSTOP);
  EXPECT_TRUE(refused(run(banyan({"inspect", "tree", "--repair"})), 2, "already writing"));
}

}  // namespace
}  // namespace banyan::test
