#include <fmt/format.h>

#include "fens.hpp"
#include "support/program.hpp"

namespace banyan::test {
namespace {

class Watching : public ProgramTest {
 protected:
  [[nodiscard]] Json status() const { return json(banyan({"status", "tree"})); }
  void await_growth() const {
    while (run(banyan({"status", "tree", "--field", "rate"})).out.find_first_of("123456789") ==
           std::string::npos) {
    }
  }
};

TEST_F(Watching, StatusFollowsAJobFromRunningToStopped) {
  EXPECT_TRUE(refused(run(banyan({"status", "tree"})), 2, "no such directory"));
  Process job = start(banyan({"grow", "tree", "--positions", "1B", "--time", "60s"}));
  await_growth();
  const Json running = status();
  EXPECT_EQ(running["writing"], true);
  EXPECT_EQ(running["target"], 1'000'000'000);
  EXPECT_GT(running["calculated_positions"], 20);
  EXPECT_THAT(output(banyan({"status", "tree"})), testing::HasSubstr(" left\n"));

  EXPECT_EQ(run(banyan({"stop", "tree"})).exit_code, 0);
  EXPECT_EQ(job.finish().exit_code, 0);
  const Json stopped = status();
  EXPECT_EQ(stopped["writing"], false);
  EXPECT_EQ(stopped["stopped_by"], "stop");
  EXPECT_GE(stopped["checkpoint_positions"], running["calculated_positions"]);

  here.write("job.toml", "tree = 'tree'\npositions = 1\n");
  EXPECT_EQ(output(banyan({"status", "--job", "job.toml", "--field", "tree"})), "tree\n");
  here.write("tree/status", "\xff garbage");
  EXPECT_EQ(status()["checkpoint_positions"], stopped["checkpoint_positions"]);
}

TEST_F(Watching, ADryRunForetellsMemoryAndDiskAndLeavesNothingBehind) {
  EXPECT_TRUE(refused(run(banyan({"grow", "tree", "--dry-run"})), 2, "needs a target"));
  grow({"tree", "--root", kPawnEnding, "--positions", "1"});
  const auto before = fingerprint("tree");
  const Json plan = grow({"tree", "--positions", "300k", "--dry-run"}, 2);
  EXPECT_EQ(fingerprint("tree"), before);
  for (const auto& entry : std::filesystem::directory_iterator{here.path()}) {
    EXPECT_THAT(entry.path().filename(), testing::Not(testing::StartsWith("banyan-trial")));
  }
  const std::string each = std::to_string(plan["memory_bytes"].get<std::uint64_t>() / 2);
  EXPECT_EQ(grow({"tree", "--positions", "300k", "--memory", each}, 2)["stopped_by"], "target");
  double size = 0;
  for (const auto& file : std::filesystem::directory_iterator{
           here / fmt::format("tree/checkpoint-{:06}", status()["checkpoint"].get<int>())}) {
    size += static_cast<double>(file.file_size());
  }
  EXPECT_NEAR(plan["checkpoint_bytes"], size, size / 5);
  EXPECT_EQ(plan["nodes"], 1);
}

TEST_F(Watching, FinishWithinStopsAheadOfItsTime) {
  const Json report = grow({"tree", "--finish-within", "1s"});
  EXPECT_EQ(report["stopped_by"], "time");
  EXPECT_EQ(report["calculated_positions"], 20);
}

}  // namespace
}  // namespace banyan::test
