#include "banyan/upkeep/share.hpp"
#include "upkeep/upkeep_test.hpp"

namespace banyan::test {
namespace {

using Inspecting = UpkeepTest;

TEST_F(Inspecting, RecountsWhatGrowCountedAndChangesNothing) {
  const Json grown =
      grow({"tree", "--root", kPawnEnding, "--root", kMateInOne, "--positions", "60k"});
  ASSERT_GT(grown["draws_backed_up"], 0);
  const auto before = fingerprint("tree");
  for (const Json& found : {inspected({"--threads", "1"}), inspected({"--deep", "--threads", "5"}),
                            inspected({"--deep"}, 3)}) {
    EXPECT_EQ(found["ok"], true);
    EXPECT_EQ(found["address_bits"], 40);
    for (const char* key : {"digest", "stored_positions", "expanded_positions", "draws",
                            "draws_stalemate", "draws_material", "above_100_white", "above_200"}) {
      EXPECT_EQ(found.at(key), grown.at(key)) << key;
    }
  }
  EXPECT_EQ(fingerprint("tree"), before);
}

TEST_F(Inspecting, RefusesWhatIsNoTreeAndLeavesNoTrace) {
  for (const Words& command : {Words{"inspect"}, {"inspect", "--repair"}, {"cleanup"}, {"widen"}}) {
    EXPECT_TRUE(refused(run(banyan(command + Words{"tree"})), 2, "not a Banyan tree"));
  }
  EXPECT_FALSE(fs::exists(tree.path()));
}

TEST_F(Inspecting, ReportsCountsThatDisagree) {
  grow({"tree", "--positions", "2k"});
  Manifest manifest = tree.manifest();
  manifest.tally[Tally::kStalemates] += 7;
  write_manifest(manifest);
  const Outcome outcome = run(banyan({"inspect", "tree"}));
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out,
              HasSubstr("manifest: it gives draws_stalemate as 7, but the files give 0"));
}

TEST_F(Inspecting, WarnsOfSnapshotsThatAreNotTheHistorysAndRepairRewritesThem) {
  grow({"tree", "--positions", "2k"});
  EXPECT_EQ(run(banyan({"inspect", "tree"})).err, "");
  const auto before = fingerprint("tree");
  flip_last_byte(here / "tree/snapshots.h5");
  EXPECT_THAT(run(banyan({"inspect", "tree"})).err, HasSubstr("snapshots.h5"));
  EXPECT_FALSE(repaired().contains("repair"));
  EXPECT_EQ(fingerprint("tree"), before);
}

/// A mistake in the start position's block that has sound checksums.
struct Forgery {
  const char* name;
  bool needs_deep;
  const char* cause;
  void (*apply)(BlockEntry& entry, Record& first_link, Record& second_link);
  bool stops_growth = false;
};

class Forged : public UpkeepTest, public testing::WithParamInterface<Forgery> {};

constexpr Layout kNarrow = Layout::narrow();
Record changed(Record link, int score, int count, int offset) {
  const Address child = kNarrow.first_child(link);
  return kNarrow.link(Layout::score(link) + score, kNarrow.count(link) + count,
                      {child.partition, child.offset + offset});
}

TEST_P(Forged, IsNamedByFilePartitionAndPositionAndThenRepaired) {
  const Json grown = grow({"tree", "--positions", "3k"});
  rewrite([&](Partition, Contents& contents) {
    for (BlockEntry& entry : contents.blocks) {
      if (entry.position != pack(Position::start())) continue;
      const auto link_from = [&](auto start) {
        return std::find_if(start, contents.records.end(),
                            [](Record r) { return !kNarrow.is_leaf(r); });
      };
      const auto first = link_from(contents.records.begin() + entry.offset);
      GetParam().apply(entry, *first, *link_from(first + 1));
    }
  });
  EXPECT_EQ(inspected()["ok"], GetParam().needs_deep);
  const Json problem = inspected(GetParam().needs_deep ? Words{"--deep"} : Words{})["problems"][0];
  EXPECT_THAT(problem["cause"], HasSubstr(GetParam().cause));
  EXPECT_THAT(problem["file"], HasSubstr("part-00000.bin"));
  EXPECT_EQ(problem["partition"], partition_of(key_of(Position::start())));
  EXPECT_EQ(problem["fen"], kStart);
  if (GetParam().stops_growth) {
    EXPECT_TRUE(
        refused(run(banyan({"grow", "tree", "--positions", "4k"})), 1, "links lead to no block"));
  }
  EXPECT_EQ(repaired()["digest"], grown["digest"]);
}

const Forgery kForgeries[] = {
    {"LinkIntoABlock", false, "lands where no block starts",
     [](BlockEntry&, Record& link, Record&) { link = changed(link, 0, 0, 1); }, true},
    {"LinkOfTheWrongSize", false, "wrong move count",
     [](BlockEntry&, Record& link, Record&) { link = changed(link, 0, 1, 0); }},
    {"StaleLink", false, "another score",
     [](BlockEntry&, Record& link, Record&) { link = changed(link, 3, 0, 0); }, true},
    {"ParentTooMany", false, "links lead to it instead of",
     [](BlockEntry& entry, Record&, Record&) { entry.parents += 1; }, true},
    {"EstimateOfZero", false, "impossible leaf",
     [](BlockEntry&, Record& link, Record&) { link = kNarrow.leaf(Leaf::open(0)); }},
    {"SwappedLinks", true, "leads to another position",
     [](BlockEntry&, Record& first, Record& second) { std::swap(first, second); }},
    {"StaleCost", true, "its cheapest leaf costs",
     [](BlockEntry& entry, Record&, Record&) { entry.cost += 1; }},
    {"NotTheMinimax", true, "but its best move gives",
     [](BlockEntry& entry, Record&, Record&) { entry.distance += 2; }}};
INSTANTIATE_TEST_SUITE_P(Tree, Forged, testing::ValuesIn(kForgeries),
                         [](const auto& test) { return test.param.name; });

TEST_F(Inspecting, OnlyADeepLookFindsOrphansInACycle) {
  grow({"tree", "--root", kStart, "--positions", "1"});
  grow({"tree", "--root", "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -", "--positions", "20k"});
  Manifest manifest = tree.manifest();
  manifest.roots.pop_back();
  write_manifest(manifest);
  EXPECT_EQ(inspected()["ok"], true);
  const Json found = inspected({"--deep"});
  EXPECT_EQ(found["problem_count"], manifest.tally[Tally::kExpanded] - 1);
  EXPECT_EQ(found["problems"][0]["cause"], "no root reaches it");

  manifest.roots = {parse_fen(kRookEnding, false)};
  write_manifest(manifest);
  EXPECT_THAT(inspected()["problems"].dump(),
              testing::AllOf(HasSubstr("has no parent"), HasSubstr("root is not stored")));
}

TEST_F(Inspecting, BesideAJobThatKeepsRetiringCheckpoints) {
  Process job = start(banyan({"grow", "tree", "--checkpoint-every", "0.01s"}));
  wait_until("a checkpoint", [&] { return fs::exists(here / "tree/snapshots.h5"); });
  for (int look = 0; look < 5; ++look) EXPECT_EQ(inspected()["problems"], Json::array());
  EXPECT_FALSE(job.has_ended());
}

TEST_F(Inspecting, AReaderFinishesThoughItsCheckpointIsRetiredMidScan) {
  const Json grown = grow({"tree", "--positions", "5k"});
  const Path folder = newest();
  std::uint64_t records = 0;
  open_share(Comm{}, tree).for_each_partition([&](Partition number, const StoredPartition& stored) {
    records += stored.records.size();
    if (number != kPartitions / 2) return;
    for (const char* target : {"10k", "15k"}) grow({"tree", "--positions", target});
  });
  EXPECT_FALSE(fs::exists(folder));
  EXPECT_EQ(records, grown["stored_positions"]);
}

TEST_F(Inspecting, AFileThatShrinksUnderAReaderGetsAMessage) {
  grow({"tree", "--positions", "100k"});
  // The pipe holds the reader up until the file has been cut.
  const Outcome outcome =
      run(in_shell(R"({ "$@"; echo $? > code; } | { read -r _; : > )" + part(0).string() +
                       "; cat > /dev/null; }; exit $(cat code)",
                   banyan({"dump", "tree"})));
  EXPECT_TRUE(
      refused(outcome, 3, "part-00000.bin: cannot read: the file was removed or cut short"));
}

}  // namespace
}  // namespace banyan::test
