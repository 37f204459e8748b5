#include "banyan/store/manifest.hpp"

#include <gmock/gmock.h>

#include "banyan/chess/fen.hpp"
#include "banyan/store/tree_directory.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace banyan::test {
namespace {

using testing::HasSubstr;

Manifest sample_manifest() {
  Manifest manifest{.number = 7,
                    .stamp = ~0ULL,
                    .settings = {.chess960 = true, .layout = Layout::wide()},
                    .evaluators = {"first", "an engine\nwith blanks"},
                    .roots = {Position::start(), parse_fen("1r2k3/8/8/8/8/8/8/4K1R1 b Gb -", true)},
                    .digest = 99,
                    .part_sizes = {5, 1ULL << 40}};
  std::uint64_t number = 300;
  for (const NumericSetting& setting : kNumericSettings)
    manifest.settings.*setting.member = ++number;
  for (std::uint64_t& count : manifest.tally.counts()) count = ++number;
  return manifest;
}

TEST(Manifests, KeepEveryField) {
  const Manifest written = sample_manifest();
  const Manifest read = decode_manifest(encode(written), "file");
  const auto fields = [](const Manifest& of) {
    return std::tie(of.number, of.stamp, of.settings.chess960, of.settings.layout, of.evaluators,
                    of.roots, of.tally, of.digest, of.part_sizes);
  };
  EXPECT_TRUE(fields(read) == fields(written));
  for (const NumericSetting& setting : kNumericSettings) {
    EXPECT_EQ(read.settings.*setting.member, written.settings.*setting.member) << setting.name;
  }
}

TEST(Manifests, NoFlippedBitOrLostEndGoesUnnoticed) {
  const std::string text = encode(sample_manifest());
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string flipped = text;
    flipped[i] ^= static_cast<char>(1 << i % 8);
    EXPECT_THROW((void)decode_manifest(flipped, "file"), Error) << i;
    EXPECT_THAT(
        refusal([&] { return decode_manifest(text.substr(0, i), "file"); }, Fault::kAnswerIsNo),
        HasSubstr("file: damaged"));
  }
}

TEST(Manifests, TheExampleOfTheFormatPageStaysReadable) {
  const std::string page = read_file(Path{BANYAN_SOURCE_DIR} / "docs/format-tree.md");
  const std::size_t start = page.rfind("banyan manifest 1 ");
  const Manifest manifest =
      decode_manifest(page.substr(start, page.find("```", start) - start), "the page");
  EXPECT_EQ(to_fen(manifest.roots.at(0), false), "k7/8/8/8/8/8/6r1/7K w - - 0 1");
  EXPECT_EQ(manifest.tally[Tally::kMaterialDraws], 1);
}

class Checkpoints : public testing::Test {
 protected:
  void commit(std::uint64_t number) {
    manifest.number = number;
    manifest.tally[Tally::kCalculated] = number;
    history.push_back({.date = 1, .reasons = Snapshot::kCheckpoint, .tally = manifest.tally});
    make_directory(directory.draft(manifest));
    for (int part = 0; part < std::ssize(manifest.part_sizes); ++part) {
      write_file(directory.draft(manifest) / TreeDirectory::part_name(part), "");
    }
    directory.commit(manifest, history);
  }

  Scratch scratch;
  TreeDirectory directory{scratch.path()};
  Manifest manifest = sample_manifest();
  History history;
};

TEST_F(Checkpoints, TidyingKeepsTheLastTwoAndTheUsersFiles) {
  for (const std::uint64_t number : {999'998, 999'999, 1'000'000}) commit(number);
  scratch.write("notes.partial", "mine");
  scratch.write("checkpoint-000001.copy/manifest", "mine");
  manifest.number += 1;
  make_directory(directory.draft(manifest));
  EXPECT_EQ(directory.manifest().number, 1'000'000);

  directory.tidy();
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator{scratch.path()}) {
    names.push_back(entry.path().filename());
  }
  EXPECT_THAT(names, testing::UnorderedElementsAre("checkpoint-999999", "checkpoint-1000000",
                                                   "snapshots.h5", "notes.partial",
                                                   "checkpoint-000001.copy"));
  EXPECT_EQ(directory.history(directory.manifest()).size(), 3);
}

TEST_F(Checkpoints, AFileOfAnotherCheckpointIsDamage) {
  commit(1);
  commit(2);
  for (const char* name : {"history", "manifest"}) {
    write_file(directory.checkpoint(2) / name, read_file(directory.checkpoint(1) / name));
    EXPECT_THAT(
        refusal([&] { return directory.history(directory.manifest()); }, Fault::kAnswerIsNo),
        HasSubstr(std::string{name} + ": damaged: it belongs to another checkpoint"));
  }
}

}  // namespace
}  // namespace banyan::test
