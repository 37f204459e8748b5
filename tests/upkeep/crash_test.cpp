#include "upkeep/upkeep_test.hpp"

namespace banyan::test {
namespace {

class Crashes : public UpkeepTest {
 protected:
  /// Every checkpoint then has orphans to carry as well.
  void grow_with_orphans() const {
    grow_and_forget_a_root();
    ASSERT_GT(json(banyan({"inspect", "tree", "--repair", "--threads", "1"}))["orphan_records"], 0);
  }

  [[nodiscard]] auto state() const {
    const Inspection found = inspect(Comm{}, tree, false);
    return std::tuple{found.manifest.number, found.digest, found.tally[Tally::kOrphans],
                      found.manifest.settings.layout.address_bits(), found.problems.count()};
  }

  [[nodiscard]] Outcome run_with_fault(const Words& command, const std::string& kind,
                                       int step) const {
    fs::remove_all(tree.path());
    fs::copy(here / "start", tree.path(),
             fs::copy_options::recursive | fs::copy_options::create_hard_links);
    return run(Words{"env", "LD_PRELOAD=" + std::string{BANYAN_FAULT_SHIM},
                     "ASAN_OPTIONS=verify_asan_link_order=0",
                     "FAULT_FOLDER=" + tree.path().string(), "FAULT_KIND=" + kind,
                     "FAULT_STEP=" + std::to_string(step)} +
               command);
  }

  void expect_old_or_new_at_every_step(const std::string& name, const Words& options) const {
    const Words command = banyan({name, tree.path()}) + options;
    const auto old_state = state();
    fs::rename(tree.path(), here / "start");
    ASSERT_EQ(run_with_fault(command, "cut", 0).exit_code, 0);
    const auto new_state = state();
    ASSERT_NE(new_state, old_state) << "what a finished command did must be durable";
    ASSERT_EQ(std::get<4>(new_state), 0);

    for (const std::string kind : {"error", "cut", "reorder"}) {
      int step = 1;
      for (;; ++step) {
        SCOPED_TRACE(kind + " at step " + std::to_string(step));
        const Outcome outcome = run_with_fault(command, kind, step);
        if (occurrences(outcome.err, "fault injected") == 0) break;
        const auto found = state();
        ASSERT_TRUE(found == new_state || (found == old_state && outcome.exit_code != 0))
            << outcome;
        if (kind == "error" && outcome.exit_code != 0) {
          EXPECT_TRUE(refused(outcome, 3, "Input/output error"));
        }
        if (step % 8 != 0) continue;
        ASSERT_EQ(run(command).exit_code, 0);
        ASSERT_EQ(state(), new_state);
      }
      EXPECT_GT(step, 15) << "the faults did not reach the program";
    }
  }
};

TEST_F(Crashes, DuringACheckpoint) {
  grow_with_orphans();
  const std::uint64_t target = tree.manifest().tally[Tally::kCalculated] + 1;
  expect_old_or_new_at_every_step("grow", {"--positions", std::to_string(target)});
}

TEST_F(Crashes, WhileBuffersAreWrittenInTheBackground) {
  grow({"tree", "--positions", "400k"});
  ASSERT_GT(fs::file_size(part(0)), 2 * BulkFile::kBufferBytes);
  expect_old_or_new_at_every_step("widen", {"--threads", "1"});
}

TEST_F(Crashes, DuringCleanup) {
  grow_with_orphans();
  expect_old_or_new_at_every_step("cleanup", {"--above", "20", "--threads", "1"});
}

TEST_F(Crashes, DuringWidening) {
  grow_with_orphans();
  expect_old_or_new_at_every_step("widen", {"--threads", "2"});
}

TEST_F(Crashes, DuringRepair) {
  grow_and_forget_a_root();
  expect_old_or_new_at_every_step("inspect", {"--repair", "--threads", "1"});
}

const Words kOwnMounts{"unshare", "--map-root-user", "--mount"};

TEST_F(Crashes, NoneWhereDirectWritesAreRefused) {
  const std::string mount = "mkdir -p disk && mount -t ramfs ramfs disk";
  if (run(kOwnMounts + in_shell(mount, {})).exit_code != 0) {
    GTEST_SKIP() << "this user cannot mount a file system";
  }
  EXPECT_THAT(output(kOwnMounts + in_shell(mount + R"( && "$@" && "$1" inspect disk/tree)",
                                           banyan({"grow", "disk/tree", "--positions", "400k"}))),
              HasSubstr("is sound"));
}

TEST_F(Crashes, OnAFullDisk) {
  const std::string mount = "mkdir -p disk && mount -t tmpfs -o size=16m tmpfs disk";
  if (run(kOwnMounts + in_shell(mount, {})).exit_code != 0) {
    GTEST_SKIP() << "this user cannot mount a small file system";
  }
  grow({"tree", "--positions", "20k"});
  const auto expect_refused_until_there_is_room = [&](const Words& arguments) {
    const Outcome outcome = run(kOwnMounts + in_shell(mount + R"( && cp -r tree disk/tree && cd disk
        cat /dev/zero > filler 2> /dev/null; truncate -s -1M filler
        "$@"; code=$?
        diff -r -x status tree ../tree && rm filler && "$@" 2> /dev/null && "$1" inspect tree && exit $code)",
                                                      banyan(arguments)));
    EXPECT_TRUE(refused(outcome, 3, "No space left on device"));
    EXPECT_THAT(outcome.out, HasSubstr("is sound"));
  };
  expect_refused_until_there_is_room({"grow", "tree", "--positions", "30k"});
  expect_refused_until_there_is_room({"cleanup", "tree", "--above", "20"});
  expect_refused_until_there_is_room({"widen", "tree"});
  flip_last_byte(part(0));
  expect_refused_until_there_is_room({"inspect", "tree", "--repair"});
}

}  // namespace
}  // namespace banyan::test
