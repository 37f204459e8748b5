#include <dlfcn.h>

#include <csignal>

#include "banyan/base/units.hpp"
#include "cli/fens.hpp"
#include "support/program.hpp"

namespace banyan::test {
namespace {

using testing::HasSubstr;

class Stopping : public ProgramTest {
 protected:
  /// The job ended cleanly for this reason, and its last checkpoint holds all that it reported.
  void expect_clean_stop(const Outcome& outcome, const std::string& reason) const {
    ASSERT_EQ(outcome.exit_code, 0) << outcome;
    const Json report = Json::parse(outcome.out);
    EXPECT_EQ(report["stopped_by"], reason);
    const Json stored = grow({"tree", "--positions", "1"});
    EXPECT_EQ(stored["digest"], report["digest"]);
    EXPECT_EQ(snapshots("tree", "calculated_positions").back(), report["calculated_positions"]);
  }

  const Words endless = banyan({"grow", "tree", "--json"});
};

TEST_F(Stopping, AtTheTargetAndThenTheSameCommandDoesNothing) {
  const Words command = endless + Words{"--positions", "50k"};
  expect_clean_stop(run(command), "target");
  EXPECT_THAT(snapshots("tree", "calculated_positions").back(),
              testing::AllOf(testing::Ge(50'000), testing::Lt(60'000)));
  const auto before = fingerprint("tree");
  expect_clean_stop(run(on_ranks(2, command)), "target");
  EXPECT_EQ(fingerprint("tree"), before);
}

TEST_F(Stopping, WhenTheTimeIsUp) {
  for (const int ranks : {1, 3}) {
    const Outcome outcome = run(on_ranks(ranks, endless + Words{"--time", "0.3s"}));
    expect_clean_stop(outcome, "time");
    EXPECT_GE(Json::parse(outcome.out)["run_seconds"], 0.3);
  }
}

TEST_F(Stopping, OnEachSignalEvenIfItRepeats) {
  for (const int number : {SIGINT, SIGTERM, SIGUSR1, SIGHUP}) {
    Process job = start(endless);
    job.wait_to_say("will hold");
    job.signal(number);
    job.signal(number);
    expect_clean_stop(job.finish(), "signal");
  }
}

TEST_F(Stopping, NotOnAHangUpUnderNohup) {
  Process job = start(Words{"nohup"} + endless + Words{"--time", "0.5s"});
  job.wait_to_say("will hold");
  job.signal(SIGHUP);
  expect_clean_stop(job.finish(), "time");
}

TEST_F(Stopping, WhenTheLauncherOrOneRankIsWarned) {
  for (const bool through_launcher : {true, false}) {
    Process job = start(on_ranks(3, endless));
    job.wait_to_say("will hold");
    ::kill(through_launcher ? job.id() : job.descendants().back(), SIGUSR1);
    Outcome outcome = job.finish();
    outcome.out.erase(0, outcome.out.find('{'));
    expect_clean_stop(outcome, "signal");
  }
}

TEST_F(Stopping, WithAReportInTheMomentThatAnInterruptedOpenMpiLeaves) {
  if (!launcher_is_open_mpi()) GTEST_SKIP() << "other launchers pass the signal on";
  Words command = launcher(2) + endless + Words{"--batch-cap", "1"};
  std::ranges::replace(command, std::string{"OMPI_MCA_odls_base_sigkill_timeout=0"},
                       std::string{"OMPI_MCA_odls_base_sigkill_timeout=2"});
  Process job = start(command);
  job.wait_to_say("will hold");
  job.signal(SIGINT);
  EXPECT_THAT(job.finish().out, HasSubstr(R"("stopped_by": "signal")"));
}

TEST_F(Stopping, OnTheStopCommandWhichWaitsForTheCheckpoint) {
  for (const int ranks : {1, 2}) {
    Process job = start(on_ranks(ranks, endless));
    job.wait_to_say("will hold");
    const std::string answer = output(banyan({"stop", "tree"}));
    const Outcome outcome = job.finish();
    expect_clean_stop(outcome, "signal");
    const std::uint64_t positions = Json::parse(outcome.out)["calculated_positions"];
    EXPECT_THAT(answer, HasSubstr("holds " + with_commas(positions) + " positions"));
  }
}

TEST_F(Stopping, AStopWithNoJobDoesNotEndTheNextOne) {
  grow({"tree", "--positions", "1"});
  EXPECT_EQ(json(banyan({"stop", "tree"}))["was_running"], false);
  here.write("tree/stop", "");  // As a job leaves it that is killed before it looks.
  EXPECT_EQ(grow({"tree", "--positions", "20k"})["stopped_by"], "target");
}

class StoppingForMemory : public Stopping {
 protected:
  void SetUp() override {
    if (dlsym(RTLD_DEFAULT, "__asan_init") != nullptr) {
      GTEST_SKIP() << "the sanitizer's own memory would be counted";
    }
  }

  void expect_peak_within(const std::string& limit, int ranks, const Words& more = {}) const {
    const Outcome outcome = run(on_ranks(ranks, endless + Words{"--memory", limit} + more));
    expect_clean_stop(outcome, "memory");
    EXPECT_LE(outcome.peak_bytes, parse_size(limit));
    EXPECT_GE(outcome.peak_bytes, parse_size(limit) / 2) << "it gave up early";
  }
};

TEST_F(StoppingForMemory, InAnOpeningAndAfterResuming) {
  expect_peak_within("56M", 1);
  expect_peak_within("96M", 1);
  const auto before = fingerprint("tree");
  expect_clean_stop(run(endless + Words{"--memory", "8M"}), "memory");
  EXPECT_EQ(fingerprint("tree"), before);
}

TEST_F(StoppingForMemory, InAnEndingOnTwoRanks) {
  expect_peak_within("56M", 2, {"--root", kRookEnding, "--batch-share", "200"});
}

TEST_F(StoppingForMemory, BeforeLoadingATreeThatWouldNotFit) {
  grow({"tree", "--root", kRookEnding, "--batch-share", "200", "--positions", "1M"});
  for (std::uint64_t limit = 48 << 20;; limit += 4 << 20) {
    const Outcome outcome = run(endless + Words{"--time", "0s", "--memory", std::to_string(limit)});
    ASSERT_LE(outcome.peak_bytes, limit);
    if (Json::parse(outcome.out)["stopped_by"] == "time") break;
  }
}

TEST_F(StoppingForMemory, UnderALimitThatItFindsByItself) {
  expect_clean_stop(run(in_shell("ulimit -d 100000 && exec \"$@\"", endless)), "memory");
}

TEST_F(Stopping, AMemoryLimitBeyondTheMachinesDrawsAWarning) {
  const Words quick = endless + Words{"--time", "0s"};
  EXPECT_THAT(run(quick + Words{"--memory", "900T"}).err, HasSubstr("Warning: --memory"));
  EXPECT_THAT(run(quick).err, testing::Not(HasSubstr("Warning")));
}

TEST_F(Stopping, WhenAPartitionIsOutOfAddresses) {
  const Outcome outcome = run(endless + Words{"--partition-limit", "256", "--root", kMiddlegame});
  expect_clean_stop(outcome, "addresses");
  const Json again = grow({"tree"}, 2);
  EXPECT_EQ(again["stopped_by"], "addresses");
  EXPECT_EQ(again["digest"], Json::parse(outcome.out)["digest"]);
}

TEST_F(Stopping, WhenNoLeafIsOpen) {
  const Words only_move_takes_the_rook{"--root", "k7/8/8/8/8/8/6r1/7K w - -"};
  expect_clean_stop(run(on_ranks(3, endless + only_move_takes_the_rook)), "exhausted");
  EXPECT_EQ(json(banyan({"query", "tree"}))["moves"], Json::parse(R"({"h1g2": 0})"));
}

}  // namespace
}  // namespace banyan::test
