#include <random>

#include "upkeep/upkeep_test.hpp"

namespace banyan::test {
namespace {

class Corruptions : public UpkeepTest {
 protected:
  /// Nothing stands for a deleted file.
  std::optional<std::string> corrupted(std::string bytes, const Path& other_file) {
    // A small tree's part file is nearly all table, so half of the hits go to its end.
    const std::size_t reach =
        below(2) == 0 ? bytes.size() : std::min<std::size_t>(bytes.size(), 8000);
    const std::size_t at = bytes.size() - 1 - below(reach);
    const auto stretch = std::span{bytes}.subspan(at, std::min(bytes.size() - at, 1 + below(5000)));
    switch (below(10)) {
      case 0:
        return std::nullopt;
      case 1:
        return bytes.substr(0, at);
      case 2:
        return bytes + bytes.substr(at);
      case 3:
        return read_file(other_file);
      case 4:
        std::ranges::fill(stretch, 0);
        return bytes;
      case 5:
        for (char& byte : stretch) byte = static_cast<char>(below(256));
        return bytes;
      case 6:
        bytes[below(32)] ^= 1 << below(8);
        return bytes;
      default:
        bytes[at] ^= 1 << below(8);
        return bytes;
    }
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// A hash of what `dump`, or else `query`, would print; nothing if it refuses the tree.
  [[nodiscard]] std::optional<std::uint64_t> answer(bool dump) const {
    std::uint64_t hash = 0;
    const auto add = [&](const Analysis& analysis) {
      hash = scramble(hash + key_of(analysis.position) +
                      key_of(analysis.position.after(analysis.best().move)));
      for (const ScoredMove& move : analysis.moves) hash = hash * 31 + move.score;
    };
    try {
      const TreeView view{tree};
      if (dump) for_each_analysis(view, add);
      Position position = view.manifest().roots.front();
      for (const Move move : best_line(view, position)) {
        add(analyse(view, position).value());
        position = position.after(move);
      }
      return hash;
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  /// On a copy, whose files are links: repair must not write to any of them.
  void expect_repairable() const {
    fs::copy(tree.path(), here / "copy",
             fs::copy_options::recursive | fs::copy_options::create_hard_links);
    EXPECT_EQ(json(banyan({"inspect", "copy", "--repair", "--deep"}))["ok"], true);
    fs::remove_all(here / "copy");
  }

 private:
  std::mt19937_64 random_{2027};
};

TEST_F(Corruptions, EachOfAThousandIsReportedOrHarmless) {
  grow_and_forget_a_root();
  ASSERT_GT(json(banyan({"inspect", "tree", "--repair", "--threads", "8"}))["orphan_records"], 0);
  fs::remove_all(here / "tree/damaged-000002");
  ASSERT_EQ(run(banyan({"widen", "tree", "--threads", "8"})).exit_code, 0);

  std::vector<Path> files{here / "tree/snapshots.h5"};
  for (const std::uint64_t number : tree.checkpoints()) {
    for (const auto& file : fs::directory_iterator{tree.checkpoint(number)}) files.push_back(file);
  }
  std::ranges::sort(files);
  const std::array right{answer(false), answer(true)};
  ASSERT_TRUE(right[0] && right[1]);

  int reported = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Path& file = files[below(files.size())];
    SCOPED_TRACE(std::to_string(trial) + ": " + file.string());
    const std::string sound = read_file(file);
    const auto bytes = corrupted(sound, files[below(files.size())]);
    fs::rename(file, here / "sound");
    if (bytes) here.write(file, *bytes);

    const bool is_ok = inspect(Comm{}, tree, false).is_ok();
    reported += is_ok ? 0 : 1;
    if (file.parent_path() != newest() || bytes == sound) {
      EXPECT_TRUE(is_ok);
    } else if (!file.filename().string().starts_with("orphans")) {
      EXPECT_FALSE(is_ok);
    }
    for (const bool dump : {false, true}) {
      const auto given = answer(dump);
      if (given || is_ok) {
        EXPECT_EQ(given, right[dump]);
      }
    }
    if (!is_ok && reported % 20 == 0) expect_repairable();
    fs::rename(here / "sound", file);
  }
  EXPECT_GT(reported, 400);
}

}  // namespace
}  // namespace banyan::test
