#pragma once

#include "banyan/store/part_writer.hpp"
#include "banyan/upkeep/inspect.hpp"
#include "cli/fens.hpp"
#include "support/program.hpp"
#include "support/tree_checker.hpp"

namespace banyan::test {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// One partition's contents, to change or to make up.
struct Contents {
  std::vector<BlockEntry> blocks;
  std::vector<Record> records;
};

/// Works on the directory "tree".
class UpkeepTest : public ProgramTest {
 protected:
  [[nodiscard]] Path newest() const { return tree.checkpoint(tree.checkpoints().back()); }
  [[nodiscard]] Path part(int number) const { return newest() / TreeDirectory::part_name(number); }
  [[nodiscard]] Json inspected(const Words& options = {}, int ranks = 1) const {
    return Json::parse(run(on_ranks(ranks, banyan({"inspect", "tree", "--json"}) + options)).out);
  }
  [[nodiscard]] Json repaired(int ranks = 1) const {
    return json(on_ranks(ranks, banyan({"inspect", "tree", "--repair"})));
  }

  /// Spreads the tree over three part files, as three ranks would, and leaves no older checkpoint.
  void grow_in_three_parts(const std::string& root, const std::string& positions) const {
    grow({"tree", "--root", root, "--positions", positions});
    rewrite([](Partition, Contents&) {}, 3);
    fs::remove_all(tree.checkpoint(1));
  }

  /// Damages a tree so that a repair is sure to isolate orphans: its manifest forgets a root.
  void grow_and_forget_a_root() const {
    grow({"tree", "--root", kStart, "--root", kMiddlegame, "--positions", "3k"});
    Manifest manifest = tree.manifest();
    manifest.roots.pop_back();
    write_manifest(manifest);
  }

  /// Rewrites the newest checkpoint with sound checksums, as a faulty program would.
  void rewrite(const std::function<void(Partition, Contents&)>& edit, int parts = 1) const {
    const TreeView view{tree};
    Manifest manifest = view.manifest();
    manifest.part_sizes.clear();
    manifest.digest = 0;
    for (const auto& file : fs::directory_iterator{newest()}) {
      if (file.path().extension() == ".bin") fs::remove(file);
    }
    Contents contents;
    for (int number = 0; number < parts; ++number) {
      const PartitionRange range = partitions_of(number, parts);
      PartWriter writer{part(number), PartHeader::of(manifest, range)};
      for (auto partition = range.first; partition < range.end; ++partition) {
        const StoredPartition stored = view.file_of(partition).partition(partition);
        if (stored.blocks.empty()) {
          writer.add_partition({}, {});
          continue;
        }
        contents = {{stored.blocks.begin(), stored.blocks.end()},
                    {stored.records.begin(), stored.records.end()}};
        edit(partition, contents);
        writer.add_partition(contents.blocks, contents.records);
      }
      const PartSummary summary = writer.finish();
      manifest.part_sizes.push_back(summary.size_bytes);
      manifest.digest += summary.digest;
    }
    write_manifest(manifest);
  }

  void write_manifest(const Manifest& manifest) const {
    for (const char* copy : {TreeDirectory::kManifest, TreeDirectory::kSpareManifest}) {
      write_file(newest() / copy, encode(manifest));
    }
  }

  static void flip_last_byte(const Path& file) {
    std::string bytes = read_file(file);
    bytes.back() ^= 1;
    write_file(file, bytes);
  }

  /// By our deep inspection, and by a checker that shares only the rules of chess with it.
  void expect_sound() const {
    EXPECT_EQ(inspected({"--deep"})["problems"], Json::array());
    TreeChecker{TreeView{tree}}.expect_promises_kept();
  }

  /// The same, also after more growth, and by a checker that shares nothing if it is at hand.
  void expect_sound_and_growing(const Words& checker_options = {}) const {
    expect_sound();
    expect_accepted_by_python(checker_options);
    const std::uint64_t target = tree.manifest().tally[Tally::kCalculated] + 5'000;
    EXPECT_EQ(grow({"tree", "--positions", std::to_string(target)})["stopped_by"], "target");
    EXPECT_EQ(inspected({"--deep"})["problems"], Json::array());
    expect_accepted_by_python(checker_options);
  }

  TreeDirectory tree{here / "tree"};

 private:
  void expect_accepted_by_python(const Words& options) const {
    const Path checker = Path{BANYAN_SOURCE_DIR} / "../shared/tools/check_tree.py";
    const char* python = std::getenv("BANYAN_CHESS_PYTHON");
    if (python == nullptr || !fs::exists(checker)) return;
    here.write("dump", output(banyan({"dump", "tree"})));
    const Json counts =
        Json::parse(output(in_shell("\"$@\" < dump", Words{python, checker} + options)));
    const Json report = inspected();
    for (const auto& [metric, count] : counts.items()) EXPECT_EQ(report[metric], count) << metric;
  }
};

}  // namespace banyan::test
