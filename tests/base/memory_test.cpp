#include "banyan/base/memory.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "banyan/base/huge_vector.hpp"
#include "support/scratch.hpp"

namespace banyan::test {
namespace {

class MemoryLeft : public testing::Test {
 protected:
  MemoryLeft() {
    root.write("proc/meminfo", "MemTotal: 9000 kB\nMemFree: 10 kB\nMemAvailable: 8000 kB\n");
  }
  [[nodiscard]] std::uint64_t left() const { return memory_left_on_node(root.path()); }

  Scratch root;
};

TEST_F(MemoryLeft, IsWhatTheNodeHasUnlessACgroupAllowsLess) {
  EXPECT_EQ(left(), 8000 * 1024);
  root.write("proc/self/cgroup", "0::/job\n");
  for (const char* loose : {"max\n", "99000000000\n"}) {
    root.write("sys/fs/cgroup/job/memory.max", loose);
    EXPECT_EQ(left(), 8000 * 1024);
  }
}

TEST_F(MemoryLeft, IsThatOfTheTightestEnclosingCgroupWithoutItsPageCache) {
  root.write("proc/self/cgroup", "0::/slurm/job_7/task_0\n");
  root.write("sys/fs/cgroup/slurm/memory.max", "7000\n");
  root.write("sys/fs/cgroup/slurm/job_7/memory.max", "5000\n");
  root.write("sys/fs/cgroup/slurm/job_7/memory.stat", "inactive_anon 7\nanon 1000\nfile 3000\n");
  root.write("sys/fs/cgroup/slurm/job_7/task_0/memory.max", "max\n");
  EXPECT_EQ(left(), 4000);
  root.write("sys/fs/cgroup/slurm/memory.stat", "anon 7001\n");
  EXPECT_EQ(left(), 0);
}

TEST_F(MemoryLeft, IsFoundInVersionOneAndInsideAContainer) {
  // The container sees its own group at the top, under the host's name for it.
  root.write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/abc\n0::/\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n");
  root.write("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 500\n");
  root.write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
  EXPECT_EQ(left(), 5500);
}

TEST(HugeVectors, KeepTheirElementsAndGiveTheirMemoryBack) {
  constexpr std::size_t kCount = 8 << 20;
  HugeVector<std::uint32_t> numbers;
  for (std::uint32_t i = 0; i < kCount; ++i) numbers.push_back(i);
  EXPECT_EQ(std::accumulate(numbers.data(), numbers.data() + kCount, 0ULL),
            kCount * (kCount - 1) / 2);
  const std::uint64_t full = memory_in_use();
  numbers.clear();
  EXPECT_GT(full, memory_in_use() + 3 * kCount);
  EXPECT_EQ(numbers.extend(2)[1], 0);
}

}  // namespace
}  // namespace banyan::test
