#include "banyan/store/writer_lock.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace banyan::test {
namespace {

using namespace std::chrono_literals;

class WriterLocks : public testing::Test {
 protected:
  Scratch scratch;
  Path tree = scratch / "tree";
};

TEST_F(WriterLocks, NameTheirHolderAndCarryOneStopRequest) {
  {
    const WriterLock lock{tree};
    EXPECT_THAT(find_writer(tree),
                testing::Optional(testing::StartsWith("process " + std::to_string(::getpid()))));
    EXPECT_FALSE(lock.stop_requested());
    request_stop(tree);
    EXPECT_TRUE(lock.stop_requested());
  }
  EXPECT_EQ(find_writer(tree), std::nullopt);
  EXPECT_FALSE(WriterLock{tree}.stop_requested());
}

TEST_F(WriterLocks, ThatAnotherNodeHasTakenOverAreNeitherUsedNorReleased) {
  {
    const WriterLock lock{tree};
    scratch.write("tree/lock", "far-away 17 - 0\n");
    EXPECT_THAT(refusal([&] { lock.require_held(); }), testing::HasSubstr("taken over"));
  }
  EXPECT_EQ(find_writer(tree), "process 17 on far-away");
}

TEST_F(WriterLocks, WaitAMomentForAJobThatIsEnding) {
  std::optional<WriterLock> first{std::in_place, tree};
  const std::jthread ending{[&] {
    std::this_thread::sleep_for(100ms);
    first.reset();
  }};
  EXPECT_NO_THROW(WriterLock{tree});
}

TEST_F(WriterLocks, OfAKilledJobOnThisNodeAreFreeAtOnce) {
  std::string signature;
  {
    const WriterLock lock{tree};
    signature = read_file(tree / "lock");
  }
  write_file(tree / "lock", signature);
  EXPECT_EQ(find_writer(tree), std::nullopt);
}

TEST_F(WriterLocks, OfAnotherNodeHoldUntilItFallsSilent) {
  scratch.write("tree/lock", "far-away 17 - 0\n");
  EXPECT_THAT(refusal([&] { const WriterLock lock{tree}; }),
              testing::HasSubstr("process 17 on far-away is already writing"));
  std::filesystem::last_write_time(tree / "lock", std::chrono::file_clock::now() - 3min);
  EXPECT_NO_THROW(WriterLock{tree});
}

TEST_F(WriterLocks, PassToTheSameSlurmJobOnceItIsRequeued) {
  scratch.write("tree/lock", "far-away 17 555 0\n");
  const auto is_free_for = [&](const char* job, const char* restarts) {
    ::setenv("SLURM_JOB_ID", job, 1);
    ::setenv("SLURM_RESTART_COUNT", restarts, 1);
    const bool is_free = !find_writer(tree);
    ::unsetenv("SLURM_JOB_ID");
    ::unsetenv("SLURM_RESTART_COUNT");
    return is_free;
  };
  EXPECT_FALSE(is_free_for("555", "0"));
  EXPECT_FALSE(is_free_for("556", "1"));
  EXPECT_TRUE(is_free_for("555", "1"));
}

}  // namespace
}  // namespace banyan::test
