// Reads quotas from a temporary folder that is laid out as /proc and the cgroup file systems are.
#include "runtime/threads/cpu_quota.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>

namespace glen::runtime {
namespace {

class CpuQuota : public testing::Test {
protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  void addLine(const std::string& file, const std::string& line) {
    const std::filesystem::path path = folder_ + "/" + file;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::app) << line << '\n';
  }

  /// `kind` is the file system's type, source and options.
  void mount(const std::string& root, const std::string& place, const std::string& kind) {
    addLine("mountinfo", "37 36 0:33 " + root + " " + folder_ + place + " rw shared:9 - " + kind);
  }

  void setVersion1Quota(const std::string& group, int microseconds) {
    addLine(group + "/cpu.cfs_quota_us", std::to_string(microseconds));
    addLine(group + "/cpu.cfs_period_us", "100000");
  }

  std::optional<long> quota() const {
    return findCpuQuota((folder_ + "/cgroup").c_str(), (folder_ + "/mountinfo").c_str());
  }

private:
  std::string folder_ = testing::TempDir() + "glen-XXXXXX";
};

TEST_F(CpuQuota, IsTheTightestOfAGroupAndItsAncestorsRoundedUp) {
  addLine("cgroup", "0::/outer/middle/inner");
  mount("/", "/unified", "cgroup2 cgroup2 rw");
  addLine("unified/outer/middle/inner/cpu.max", "max 100000");
  addLine("unified/outer/other/cpu.max", "1000 100000");
  EXPECT_EQ(quota(), std::nullopt);
  addLine("unified/outer/middle/cpu.max", "800000 100000");
  EXPECT_EQ(quota(), 8);
  addLine("unified/outer/cpu.max", "125000 50000");
  EXPECT_EQ(quota(), 3);
  addLine("unified/cpu.max", "1000 100000");
  EXPECT_EQ(quota(), 1);
}

TEST_F(CpuQuota, ComesFromTheHierarchyThatHasTheController) {
  for (const char* line : {"3:cpuset:/pinned", "2:cpu,cpuacct:/job", "0::/job"})
    addLine("cgroup", line);
  mount("/", "/unified", "cgroup2 cgroup2 rw");
  mount("/", "/cpuset", "cgroup cgroup rw,cpuset");
  mount("/", "/cpu", "cgroup cgroup rw,cpu,cpuacct");
  setVersion1Quota("cpuset/job", 100'000);
  setVersion1Quota("cpu/pinned", 100'000);
  setVersion1Quota("cpu", -1);
  EXPECT_EQ(quota(), std::nullopt);
  setVersion1Quota("cpu/job", 400'000);
  EXPECT_EQ(quota(), 4);
}

TEST_F(CpuQuota, IsFoundWhereAContainerHasOnlyItsOwnGroupMounted) {
  addLine("cgroup", "1:cpu:/pods/my pod:1/job");
  mount("/pods/my", "/other", "cgroup cgroup rw,cpu");
  mount("/pods/my\\040pod:1", "/my\\040cpu", "cgroup cgroup rw,cpu");
  setVersion1Quota("other", 100'000);
  setVersion1Quota("my cpu/job", 200'000);
  EXPECT_EQ(quota(), 2);
}

TEST_F(CpuQuota, IsAbsentWhereTheFilesAreMissingOrMalformed) {
  EXPECT_EQ(quota(), std::nullopt);
  for (const char* line : {"", "0", "0:", "0::", "0::job", "0::/../outside", "0::/"})
    addLine("cgroup", line);
  for (const char* line : {"", "1 2", "1 2 3 / /", "1 2 3 / / rw - ", "1 2 3 \\ \\0 rw - cgroup"})
    addLine("mountinfo", line);
  mount("/", "/unified", "cgroup2 cgroup2 rw");
  addLine("unified/cpu.max", "100000 0");
  addLine("outside/cpu.max", "100000 100000");
  EXPECT_EQ(quota(), std::nullopt);
}

} // namespace
} // namespace glen::runtime
