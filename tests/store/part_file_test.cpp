#include "banyan/store/part_file.hpp"

#include <cstring>
#include <set>

#include "banyan/store/part_writer.hpp"
#include "chess/games.hpp"
#include "support/scratch.hpp"

namespace banyan::test {
namespace {

/// Three partitions: one of several chunks, an empty one and a small one.
class PartFiles : public testing::Test {
 protected:
  struct Written {
    Partition partition;
    BlockEntry entry;
    std::vector<Record> records;
  };

  PartFiles() {
    std::set<PackedPosition> distinct;
    for_each_random_position(6, [&](const Position& position) { distinct.insert(pack(position)); });
    unused.assign(distinct.begin(), distinct.end());
    std::ranges::shuffle(unused, random);
    PartWriter writer{scratch / "part", header};
    write_partition(writer, 10, 300);
    write_partition(writer, 11, 0);
    write_partition(writer, 12, 2);
    size = writer.finish().size_bytes;
  }

  void write_partition(PartWriter& writer, Partition partition, int count) {
    std::vector<BlockEntry> entries;
    std::vector<Record> records;
    for (; count > 0; --count, unused.pop_back()) {
      entries.push_back({.position = unused.back(),
                         .offset = static_cast<std::uint32_t>(records.size()),
                         .move_count = static_cast<std::uint8_t>(1 + random() % 12)});
      for (int i = 0; i < entries.back().move_count; ++i) records.push_back(Record{random()});
      blocks.push_back(
          {partition, entries.back(), {records.begin() + entries.back().offset, records.end()}});
    }
    writer.add_partition(entries, records);
  }

  static bool is_found_intact(const PartFile& file, const Written& block) {
    const auto found = file.find(block.partition, block.entry.position);
    return found && std::memcmp(found->entry, &block.entry, sizeof block.entry) == 0 &&
           std::ranges::equal(found->records, block.records);
  }

  /// Flips one bit at each of many places in turn: every place in the header and table.
  void for_each_flip(const std::function<void()>& visit) {
    const std::string sound = read_file(scratch / "part");
    for (std::size_t place = 0; place < size; place += place < 200 ? 1 : 1 + random() % 200) {
      SCOPED_TRACE(place);
      std::string flipped = sound;
      flipped[place] ^= static_cast<char>(1 << random() % 8);
      scratch.write("part", flipped);
      visit();
    }
  }

  [[nodiscard]] PartFile open() const { return {scratch / "part", header, size}; }

  std::mt19937_64 random{3};
  Scratch scratch;
  PartHeader header = PartHeader::of({.stamp = 42}, {10, 13});
  std::vector<PackedPosition> unused;
  std::vector<Written> blocks;
  std::uint64_t size = 0;
};

TEST_F(PartFiles, HoldWhatWasWrittenAndNothingElse) {
  const PartFile file = open();
  for (const Written& block : blocks) EXPECT_TRUE(is_found_intact(file, block));
  for (const PackedPosition& absent : unused) {
    for (const Partition partition : {10, 11, 12}) EXPECT_FALSE(file.find(partition, absent));
  }
  EXPECT_EQ(file.partition(10).blocks.size(), 300);
  EXPECT_TRUE(file.partition(11).records.empty());
}

TEST_F(PartFiles, AScanFindsEveryFlippedBit) {
  const auto scan = [&] {
    for (const Partition partition : {10, 11, 12}) (void)open().partition(partition);
  };
  for_each_flip(
      [&] { EXPECT_THAT(refusal(scan, Fault::kAnswerIsNo), testing::HasSubstr("part: damaged")); });
}

TEST_F(PartFiles, ALookUpFindsAFlippedBitOrIsUnharmedByIt) {
  int unharmed = 0;
  for_each_flip([&] {
    for (int i = 0; i < 40; ++i) {
      try {
        EXPECT_TRUE(is_found_intact(open(), blocks[random() % blocks.size()]));
        ++unharmed;
      } catch (const Error& error) {
        EXPECT_EQ(error.fault(), Fault::kAnswerIsNo);
      }
    }
  });
  EXPECT_GT(unharmed, 1000) << "a look-up should verify only what it reads";
}

TEST_F(PartFiles, OneThatIsForeignShortOrMissingIsDamage) {
  const auto complaint = [&] { return refusal([&] { return open(); }, Fault::kAnswerIsNo); };
  header.stamp += 1;
  EXPECT_THAT(complaint(), testing::HasSubstr("not that of this checkpoint"));
  std::filesystem::resize_file(scratch / "part", 100);
  EXPECT_THAT(complaint(), testing::HasSubstr("it has 100 bytes"));
  std::filesystem::remove(scratch / "part");
  EXPECT_THAT(complaint(), testing::HasSubstr("missing"));
}

}  // namespace
}  // namespace banyan::test
