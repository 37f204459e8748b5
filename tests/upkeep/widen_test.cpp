#include "upkeep/upkeep_test.hpp"

namespace banyan::test {
namespace {

class Widening : public UpkeepTest {
 protected:
  /// Real positions would need terabytes to fill one partition. So this tree is a chain of made-up
  /// ones in its root's partition, which all but a deep inspection take for real.
  void make_up_tree(Layout layout, std::uint32_t records) const {
    constexpr std::uint32_t kMoves = 218;
    Manifest manifest{.number = 1, .evaluators = {"made up"}, .roots = {Position::start()}};
    manifest.settings.layout = layout;
    const Partition home = partition_of(key_of(Position::start()));
    const std::vector<Leaf> leaves(kMoves, Leaf::estimate(5));
    Contents contents{{}, std::vector<Record>(records, layout.leaf(leaves[0]))};
    for (std::uint32_t offset = 0; offset < records; offset += kMoves) {
      const auto moves = static_cast<std::uint8_t>(std::min(kMoves, records - offset));
      BlockEntry entry{
          .position = pack(Position::start()), .offset = offset, .score = 5, .move_count = moves};
      manifest.tally.add_block(kWhite, std::span{leaves}.first(moves));
      if (offset > 0) {
        entry.position.words[0] = offset;
        entry.parents = 1;
        contents.records[offset - 1] = layout.link(5, moves, {home, offset});
        manifest.tally[Tally::kLinks] += 1;
      }
      contents.blocks.push_back(entry);
    }

    make_directory(tree.draft(manifest));
    PartWriter writer{tree.draft(manifest) / TreeDirectory::part_name(0),
                      PartHeader::of(manifest, {0, kPartitions})};
    for (std::uint32_t partition = 0; partition < kPartitions; ++partition) {
      partition == home ? writer.add_partition(contents.blocks, contents.records)
                        : writer.add_partition({}, {});
    }
    const PartSummary summary = writer.finish();
    manifest.part_sizes = {summary.size_bytes};
    manifest.digest = summary.digest;
    tree.commit(manifest, {{.tally = manifest.tally}});
  }
};

TEST_F(Widening, KeepsTheDigestAndEveryCommandWorksOnTheResult) {
  // Black's pawn moves lead to positions in which White has over 200 moves.
  const Words job{"--root",      "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q3p/kBNN1KB1 b - -",
                  "--root",      "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -",
                  "--root",      kStart,
                  "--positions", "10k"};
  const Json grown = grow(Words{"tree"} + job);
  grow(Words{"narrow"} + job);
  EXPECT_EQ(json(on_ranks(2, banyan({"widen", "tree"})))["digest"], grown["digest"]);
  EXPECT_EQ(inspected()["address_bits"], 42);
  EXPECT_EQ(output(banyan({"dump", "tree"})), output(banyan({"dump", "narrow"})));
  EXPECT_EQ(json(banyan({"widen", "tree"}))["was_wide"], true);

  int most_moves = 0;
  std::uint64_t highest_address = 0;
  TreeView{tree}.for_each_block([&](Partition, const StoredBlock& block) {
    most_moves = std::max<int>(most_moves, block.entry->move_count);
    for (const Record record : block.records) {
      if (Layout::wide().is_leaf(record)) continue;
      highest_address = std::max(highest_address, static_cast<std::uint64_t>(record) >> 22);
    }
  });
  EXPECT_EQ(most_moves, 218);
  EXPECT_GT(highest_address, std::uint64_t{1} << 40);

  const auto on_both = [&](const std::string& command, const Words& options) {
    EXPECT_EQ(json(banyan({command, "tree"}) + options)["digest"],
              json(banyan({command, "narrow"}) + options)["digest"]);
  };
  on_both("grow", {"--positions", "20k"});
  fs::remove(newest() / "manifest");
  on_both("inspect", {"--repair"});
  expect_sound();
  on_both("cleanup", {"--above", "50"});
  expect_sound();
}

TEST_F(Widening, LetsATreeWithAFullPartitionGrowOnAsIfItHadNeverStopped) {
  const Outcome full =
      run(banyan({"grow", "tree", "--root", kMiddlegame, "--partition-limit", "256"}));
  EXPECT_THAT(full.out, HasSubstr("banyan widen"));
  const std::string target = std::to_string(tree.manifest().tally[Tally::kCalculated] + 100'000);
  EXPECT_EQ(run(banyan({"widen", "tree"})).exit_code, 0);
  EXPECT_EQ(grow({"tree", "--positions", target})["digest"],
            grow({"unbroken", "--root", kMiddlegame, "--positions", target})["digest"]);
}

TEST_F(Widening, APartitionThatIsFullToTheLastAddress) {
  make_up_tree(Layout::narrow(), Layout::narrow().partition_capacity());
  const Json narrow = inspected();
  EXPECT_EQ(narrow["problems"], Json::array());
  EXPECT_EQ(json(banyan({"widen", "tree"}))["digest"], narrow["digest"]);
  EXPECT_EQ(inspected()["problems"], Json::array());
}

TEST_F(Widening, OffsetsThatOnlyAWideRecordHolds) {
  make_up_tree(Layout::wide(), Layout::narrow().partition_capacity() + 10'000);
  EXPECT_EQ(inspected()["problems"], Json::array());
  EXPECT_EQ(json(banyan({"cleanup", "tree", "--dry-run"}))["dropped_positions"], 0);
}

}  // namespace
}  // namespace banyan::test
