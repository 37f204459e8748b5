#include <csignal>
#include <numeric>
#include <random>
#include <thread>

#include "cli/fens.hpp"
#include "support/program.hpp"

namespace banyan::test {
namespace {

class OneHistory : public ProgramTest {
 protected:
  /// Of the rows that were due at a count of positions, which no stop or checkpoint may change.
  [[nodiscard]] std::vector<double> scheduled(const Path& tree, const std::string& metric) const {
    const std::vector<double> is_scheduled = snapshots(tree, "scheduled");
    const std::vector<double> all = snapshots(tree, metric);
    std::vector<double> rows;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (is_scheduled.at(i) == 1) rows.push_back(all[i]);
    }
    return rows;
  }

  void expect_same_rows(const Path& tree, const Path& unbroken) const {
    for (const char* metric : {"calculated_positions", "draws", "above_100_white"}) {
      EXPECT_EQ(scheduled(tree, metric), scheduled(unbroken, metric)) << metric;
    }
    const std::vector<double> counts = snapshots(tree, "calculated_positions");
    EXPECT_EQ(std::ranges::adjacent_find(counts, std::greater_equal{}), counts.end());
    EXPECT_EQ(counts.back(), snapshots(unbroken, "calculated_positions").back());
  }
};

TEST_F(OneHistory, AnyNumberOfRanksGrowsTheSameTree) {
  for (const char* root : {kStart, kPawnEnding}) {
    const Words job{"--root", root, "--positions", "40k", "--batch-share", "200"};
    const Json alone = grow(Words{"alone"} + job);
    const std::string positions = output(banyan({"dump", "alone"}));
    for (const int ranks : {2, 3, 7}) {
      EXPECT_EQ(grow(Words{"tree"} + job, ranks)["digest"], alone["digest"]) << ranks << root;
      EXPECT_TRUE(std::filesystem::exists(here / "tree/checkpoint-000002/part-00001.bin"));
      EXPECT_TRUE(output(banyan({"dump", "tree"})) == positions);
      expect_same_rows("tree", "alone");
      std::filesystem::remove_all(here / "tree");
    }
    std::filesystem::remove_all(here / "alone");
  }
}

TEST_F(OneHistory, SeveralJobsOnChangingRanksEqualOne) {
  const Words roots{"--root", kMiddlegame, "--root", kPawnEnding, "--batch-share", "100"};
  const Json unbroken = grow(Words{"unbroken", "--positions", "100k"} + roots);
  const Json first = grow(Words{"tree", "--positions", "1"} + roots, 2);
  EXPECT_NE(first["digest"], unbroken["digest"]);
  grow({"tree", "--positions", "10k"}, 7);
  grow({"tree", "--positions", "30k"}, 1);
  grow({"tree", "--positions", "60k"}, 3);
  EXPECT_EQ(grow({"tree", "--positions", "100k"}, 2)["digest"], unbroken["digest"]);
  expect_same_rows("tree", "unbroken");
}

TEST_F(OneHistory, KillsAtRandomMomentsChangeNothing) {
  const Words job{"--root",        kPawnEnding, "--positions",   "100k",
                  "--batch-floor", "50",        "--batch-share", "20"};
  const Json unbroken = grow(Words{"unbroken"} + job);
  std::mt19937 random{2};
  int kills = 0;
  for (const int ranks : {1, 2, 3, 1, 7, 2, 1, 3, 1, 2}) {
    Process doomed =
        start(on_ranks(ranks, banyan({"grow", "tree", "--checkpoint-every", "0s"}) + job));
    doomed.wait_to_say("Checkpoint", 1 + random() % 3);
    std::this_thread::sleep_for(std::chrono::microseconds{random() % 20'000});
    const std::vector<pid_t> below = doomed.descendants();
    if (random() % 2 == 0 && !below.empty()) {
      ::kill(below[random() % below.size()], SIGKILL);  // The launcher ends the other ranks.
    } else {
      doomed.kill_all();
    }
    kills += int{doomed.finish().exit_code != 0};
    EXPECT_EQ(json(banyan({"query", "tree"}))["fen"], kPawnEnding);
  }
  EXPECT_EQ(kills, 10);
  EXPECT_EQ(grow(Words{"tree"} + job, 3)["digest"], unbroken["digest"]);
  expect_same_rows("tree", "unbroken");
}

TEST_F(OneHistory, AKillBeforeAnyStepOfACheckpointChangesNothing) {
  if (run({"strace", "-o", "/dev/null", "true"}).exit_code != 0) GTEST_SKIP() << "needs strace";
  const Json unbroken = grow({"unbroken", "--positions", "20k"});
  grow({"before", "--positions", "5k"});
  for (const std::string calls : {"fsync", "/^rename", "/^unlink"}) {
    for (int nth = 1;; ++nth) {
      SCOPED_TRACE(calls + " " + std::to_string(nth));
      std::filesystem::remove_all(here / "tree");
      std::filesystem::copy(here / "before", here / "tree",
                            std::filesystem::copy_options::recursive);
      const std::string kill = "inject=" + calls + ":signal=KILL:when=" + std::to_string(nth);
      const Outcome outcome = run(Words{"strace", "-o", "/dev/null", "-e", kill} +
                                  banyan({"grow", "tree", "--positions", "20k"}));
      EXPECT_EQ(grow({"tree", "--positions", "20k"})["digest"], unbroken["digest"]);
      expect_same_rows("tree", "unbroken");
      EXPECT_EQ(fingerprint("tree").size(), fingerprint("unbroken").size()) << "files were left";
      if (outcome.exit_code == 128 + SIGKILL) continue;
      EXPECT_GT(nth, 1);
      break;
    }
  }
}

TEST_F(OneHistory, SnapshotsHoldEveryMetricOfTheReport) {
  Json report = grow({"tree", "--root", kPawnEnding, "--positions", "100k"});
  for (const char* other : {"stopped_by", "digest", "run_seconds", "date", "root_move"})
    report.erase(other);
  const std::size_t rows = snapshots("tree", "date").size();
  ASSERT_GT(report["draws"], 0);
  for (const auto& [metric, value] : report.items()) {
    const std::vector<double> column = snapshots("tree", metric);
    EXPECT_EQ(column.size(), rows) << metric;
    EXPECT_EQ(column.back(), value.get<double>()) << metric;
  }
}

TEST_F(OneHistory, DrawsGainedLessDrawsLostAreTheDrawsAndNewRootsBeginAnEpoch) {
  grow({"tree", "--root", kPawnEnding, "--positions", "100k"}, 2);
  EXPECT_EQ(grow({"tree", "--positions", "120k"})["epoch"], 0);
  const Json report = grow({"tree", "--root", kStart, "--positions", "130k"});
  EXPECT_EQ(report["epoch"], 1);
  EXPECT_EQ(report["root_move"], json(banyan({"query", "tree", kStart}))["best"]);
  const auto total = [&](const char* metric) {
    const std::vector<double> column = snapshots("tree", metric);
    return std::reduce(column.begin(), column.end());
  };
  EXPECT_GT(total("draws_lost"), 0);
  EXPECT_EQ(total("draws_gained") - total("draws_lost"), report["draws"]);
  EXPECT_GT(total("bytes_exchanged"), 0);
}

TEST_F(OneHistory, ASnapshotFallsInEachStepThatWasAskedFor) {
  grow({"tree", "--positions", "100k", "--snapshot-every", "20k"});
  std::vector<int> steps;
  for (const double count : scheduled("tree", "calculated_positions")) {
    steps.push_back(static_cast<int>(count / 20'000));
  }
  EXPECT_THAT(steps, testing::ElementsAre(1, 2, 3, 4, 5));
}

TEST_F(OneHistory, ALostSnapshotFileIsRebuilt) {
  grow({"tree", "--positions", "20k"});
  const auto before = fingerprint("tree");
  std::filesystem::remove(here / "tree/snapshots.h5");
  grow({"tree", "--positions", "20k"});
  EXPECT_EQ(fingerprint("tree"), before);
}

}  // namespace
}  // namespace banyan::test
