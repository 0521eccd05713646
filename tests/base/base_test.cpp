#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>
#include <vector>

#include "base/cores.hpp"
#include "base/memory.hpp"
#include "base/settings.hpp"
#include "base/tasks.hpp"

namespace penumbra {
namespace {

class Tasks : public testing::TestWithParam<int> {
 protected:
  void SetUp() override { settings().threads = GetParam(); }
};

TEST_P(Tasks, EachJobRunsOnceAndAfterItsPredecessors) {
  constexpr uint32_t kTasks = 300, kJobs = 7;
  std::mt19937 random(1);
  std::vector<std::atomic<uint32_t>> finished(kTasks);
  std::atomic<int> too_early = 0;
  std::vector<TaskPtr> tasks{submit(kJobs, [&](uint32_t) { ++finished[0]; })};
  for (uint32_t index = 1; index < kTasks; ++index) {
    const uint32_t first = random() % index, second = random() % index;
    const TaskPtr after[] = {tasks[first], nullptr, tasks[second]};
    const auto job = [&, index, first, second](uint32_t) {
      too_early += finished[first] != kJobs || finished[second] != kJobs;
      ++finished[index];
    };
    tasks.push_back(submit(kJobs, job, after));
  }
  for (const TaskPtr& task : tasks) wait(task);
  EXPECT_EQ(too_early, 0);
  EXPECT_EQ(std::count(finished.begin(), finished.end(), kJobs), kTasks);
}

TEST_P(Tasks, AJobThatThrowsFailsOnlyItsOwnTask) {
  const TaskPtr failing = submit(4, [](uint32_t index) {
    if (index == 2) throw std::runtime_error("job");
  });
  bool has_run = false;
  const TaskPtr later = submit(1, [&](uint32_t) { has_run = true; }, {&failing, 1});
  wait(later);
  ASSERT_TRUE(failure_of(failing));
  EXPECT_THROW(std::rethrow_exception(failure_of(failing)), std::runtime_error);
  EXPECT_FALSE(failure_of(later));
  EXPECT_TRUE(has_run);
}

TEST_P(Tasks, ALoopThrowsWhatItsJobThrew) {
  EXPECT_THROW(parallel_for(4, [](uint32_t) { throw std::domain_error("job"); }), std::domain_error);
}

TEST_P(Tasks, LoopsNest) {
  std::atomic<uint32_t> sum = 0;
  parallel_for(10, [&](uint32_t tens) { parallel_for(10, [&](uint32_t ones) { sum += 10 * tens + ones; }); });
  EXPECT_EQ(sum, 4950);
}

INSTANTIATE_TEST_SUITE_P(Threads, Tasks, testing::Values(1, 2, 6));

TEST(Memory, ARecycledBlockOfZerosHoldsZeros) {
  for (const size_t size : {size_t{100}, size_t{50'000}, size_t{3'000'000}}) {
    std::memset(Block(size).data(), 0xAB, size);
    const Block block(size, Block::Contents::kZeros);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(block.data()) % 64, 0);
    EXPECT_EQ(std::count(block.data(), block.data() + size, std::byte{0}), size);
  }
}

TEST(Memory, AnImpossibleSizeThrows) { EXPECT_THROW(Block(SIZE_MAX - 8), std::bad_alloc); }

TEST(Memory, AnArenaHandsOutSeparatePieces) {
  std::mt19937 random(2);
  Arena arena;
  std::vector<std::span<uint16_t>> pieces;
  for (uint16_t index = 0; index < 500; ++index) {
    const size_t count = random() % (index % 50 ? 300 : 200'000);
    std::ranges::fill(pieces.emplace_back(arena.allocate_array<uint16_t>(count), count), index);
  }
  for (size_t index = 0; index < pieces.size(); ++index)
    EXPECT_EQ(std::ranges::count(pieces[index], index), pieces[index].size());
}

class Quota : public testing::Test {
 protected:
  ~Quota() override { std::filesystem::remove_all(root_); }

  void write(const std::string& path, const std::string& text) {
    std::filesystem::create_directories(std::filesystem::path(root_ + path).parent_path());
    std::ofstream(root_ + path) << text;
  }

  std::string root_ = testing::TempDir() + "penumbra-quota-" + std::to_string(getpid());
};

TEST_F(Quota, TheTightestParentCountsInVersion2) {
  write("/proc/self/cgroup", "0::/pod/job\n");
  write("/sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(cgroup_quota_cores(root_), std::nullopt);
  write("/sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  write("/sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(cgroup_quota_cores(root_), 3);
}

TEST_F(Quota, AContainerSeesItsOwnGroupAtTheTopInVersion1) {
  write("/proc/self/cgroup", "5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cgroup_quota_cores(root_), std::nullopt);
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(cgroup_quota_cores(root_), 1);
}

}  // namespace
}  // namespace penumbra
