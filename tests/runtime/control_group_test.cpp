#include "runtime/cpu/control_group.hpp"

#include <gtest/gtest.h>

#include "support/program.hpp"

namespace peakline::test {
namespace {

using detail::ControlGroup;

TEST(ControlGroup, TakesTheTightestLimitOfTheEnclosingGroups) {
  const TemporaryFolder root;
  root.write("proc/self/cgroup", "0::/jobs/job:7\n");
  root.write("sys/fs/cgroup/jobs/cpu.max", "200000 100000\n");
  root.write("sys/fs/cgroup/jobs/job:7/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/jobs/job:7/cpu.stat", "nr_periods 9\nnr_throttled 3\n");
  root.write("sys/fs/cgroup/jobs/memory.max", "max\n");
  root.write("sys/fs/cgroup/jobs/job:7/memory.max", "1000\n");
  root.write("sys/fs/cgroup/jobs/job:7/memory.current", "700\n");
  root.write("sys/fs/cgroup/jobs/job:7/memory.stat", "inactive_file 100\nactive_file 50\n");
  const ControlGroup group(root / "");
  EXPECT_EQ(group.cpu_quota(), 2.0);
  EXPECT_EQ(group.times_throttled(), 3);
  EXPECT_EQ(group.memory_limit(), 1000U);
  EXPECT_EQ(group.memory_left(), 450U);
}

TEST(ControlGroup, ReadsVersionOneInsideAContainer) {
  const TemporaryFolder root;
  root.write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n3:memory:/docker/abc\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  const ControlGroup group(root / "");
  EXPECT_EQ(group.cpu_quota(), 1.5);
  EXPECT_EQ(group.memory_limit(), 4096U);
}

TEST(ControlGroup, HasNoLimitsWhereNoneAreSet) {
  const TemporaryFolder root;
  root.write("proc/self/cgroup", "4:cpu:/\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  const ControlGroup group(root / "");
  EXPECT_EQ(group.cpu_quota(), std::nullopt);
  EXPECT_EQ(group.memory_left(), std::nullopt);
}

}  // namespace
}  // namespace peakline::test
