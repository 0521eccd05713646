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

#include <sys/wait.h>
#include <semaphore>
#include <thread>
#include "base/cores.hpp"
#include "base/fork.hpp"
#include "base/memory.hpp"
#include "base/settings.hpp"
#include "base/stack.hpp"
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

TEST_P(Tasks, ATimedWaitEndsWhileAJobGoesOn) {
  std::binary_semaphore go(0);
  const TaskPtr task = submit(1, [&](uint32_t) { go.acquire(); });
  EXPECT_FALSE(wait_for(task, 0));
  EXPECT_FALSE(wait_for(task, 1'000'000));
  go.release();
  EXPECT_TRUE(wait_for(task, 100'000'000'000));
}

TEST_P(Tasks, PollingAloneGetsTheWorkDone) {
  std::atomic<uint32_t> finished = 0;
  const TaskPtr first = submit(9, [&](uint32_t) { ++finished; });
  const TaskPtr second = submit(9, [&](uint32_t) { ++finished; }, {&first, 1});
  while (!wait_for(second, 0)) std::this_thread::yield();
  EXPECT_EQ(finished, 18);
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

size_t mapping_count() {
  std::ifstream maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
}

TEST(Memory, BlocksWithHolesBetweenThemShareMappings) {
  if (__has_feature(address_sanitizer)) GTEST_SKIP() << "Every block comes from the sanitizer's heap.";
  for (const auto& [size, count] : {std::pair<size_t, size_t>{20'000, 30'000}, {300'000, 4'000}}) {
    const size_t before = mapping_count();
    std::vector<Block> blocks(count);
    for (Block& block : blocks) *(block = Block(size)).data() = std::byte{1};
    for (size_t index = 0; index < count; index += 2) blocks[index] = Block();
    EXPECT_LT(mapping_count(), before + count / 10);
    for (size_t index = 0; index < count; index += 2) blocks[index] = Block(size, Block::Contents::kZeros);
    for (size_t index = 0; index < count; ++index) ASSERT_EQ(*blocks[index].data(), std::byte(index % 2));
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

// Uses a page of stack for each level.
[[gnu::noinline]] int descend(size_t levels) {
  volatile char page[4096] = {1};
  return levels == 0 ? 0 : descend(levels - 1) + page[0];
}

TEST(Stack, ASmallThreadGetsAnAmpleOneAndItsExceptionsBack) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 10);
  const auto run = [](void*) -> void* {
    EXPECT_EQ(with_ample_stack([] { return descend(1400) + with_ample_stack([] { return descend(1400); }); }), 2800);
    EXPECT_THROW(with_ample_stack([] { throw std::range_error("deep"); }), std::range_error);
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, run, nullptr), 0);
  pthread_join(thread, nullptr);
}

TEST(Fork, AChildFindsAMutexFreeAndItsDataWhole) {
  Mutex mutex;
  std::array<std::atomic<int>, 2> halves{};
  const std::jthread writer([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const std::lock_guard lock(mutex);
      parallel_for(2, [&](uint32_t half) { ++halves[half]; });
    }
  });
  for (int round = 0; round < 50; ++round) {
    if (fork() == 0) {
      alarm(20);
      const std::lock_guard lock(mutex);
      _exit(halves[0] != halves[1]);
    }
    int status = -1;
    ::wait(&status);
    ASSERT_EQ(status, 0);
  }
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
  write("/proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw\n");
  write("/sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(cgroup_quota_cores(root_), std::nullopt);
  write("/sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  write("/sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(cgroup_quota_cores(root_), 3);
}

TEST_F(Quota, AContainerSeesItsOwnGroupAtTheTopInVersion1) {
  write("/proc/self/cgroup", "5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a\n");
  write("/proc/self/mountinfo", "31 24 0:27 /docker/a /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cgroup_quota_cores(root_), std::nullopt);
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(cgroup_quota_cores(root_), 1);
}

TEST_F(Quota, TheMountTableSaysWhereTheFilesAre) {
  write("/proc/self/cgroup", "4:cpuacct,cpu:/batch/job/step\n0::/user\n");
  write("/proc/self/mountinfo",
        "30 24 0:26 / /sys/fs/cgroup/unified rw - cgroup2 none rw\n"
        "31 24 0:27 /batch /my\\040groups/time rw shared:4 master:1 - cgroup none rw,cpuacct,cpu\n"
        "32 24 0:27 /bat /another/branch rw - cgroup none rw,cpuacct,cpu\n"
        "33 24 0:28 / /sets rw - cgroup none rw,cpuset\n");
  for (const std::string folder : {"/my groups/time/job", "/another/branch", "/sets", "/sys/fs/cgroup/cpu"}) {
    write(folder + "/cpu.cfs_period_us", "100000\n");
    write(folder + "/cpu.cfs_quota_us", folder.starts_with("/my") ? "500000\n" : "100000\n");
  }
  EXPECT_EQ(cgroup_quota_cores(root_), 5);
  write("/sys/fs/cgroup/unified/user/cpu.max", "400000 100000\n");
  EXPECT_EQ(cgroup_quota_cores(root_), 4);
}

}  // namespace
}  // namespace penumbra
