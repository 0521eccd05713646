#include "base/fork.hpp"

#include <pthread.h>

#include <array>
#include <atomic>
#include <chrono>
#include <thread>

namespace penumbra {
namespace {

// How many threads are inside a section. Threads are dealt out over several counts, so that they share no cache line.
struct alignas(64) SectionCount {
  std::atomic<int> threads = 0;
};
constinit std::array<SectionCount, 64> section_counts;
constinit std::atomic<unsigned> next_section_count = 0;

struct ThreadSections {
  int depth = 0;
  SectionCount* count = nullptr;
};
constinit thread_local ThreadSections own_sections;

constinit std::mutex fork_under_way;  // Held by the thread that forks; threads that want a section queue on it.
constinit std::atomic<bool> is_fork_waiting = false;
constinit void (*pause_pool)() = nullptr;
constinit void (*resume_pool)(bool) = nullptr;

// A thread raises its count and then reads the flag; a fork raises the flag and then reads the counts. So at least one
// of them sees the other.
void before_fork() {
  fork_under_way.lock();
  is_fork_waiting = true;
  for (const SectionCount& count : section_counts)
    while (count.threads != 0) std::this_thread::sleep_for(std::chrono::microseconds(50));
  ++own_sections.depth;  // Other libraries' fork handlers may call GL.
  if (pause_pool) pause_pool();
}

template <bool kInChild>
void after_fork() {
  if (kInChild)  // Threads that were just backing off are gone.
    for (SectionCount& count : section_counts) count.threads = 0;
  if (resume_pool) resume_pool(kInChild);
  --own_sections.depth;
  is_fork_waiting = false;
  fork_under_way.unlock();
}

[[gnu::constructor]] void register_for_forks() { pthread_atfork(before_fork, after_fork<false>, after_fork<true>); }

}  // namespace

void begin_no_fork() {
  ThreadSections& own = own_sections;
  if (own.depth++ > 0) return;
  if (!own.count) own.count = &section_counts[next_section_count++ % section_counts.size()];
  for (++own.count->threads; is_fork_waiting; ++own.count->threads) {
    --own.count->threads;
    const std::lock_guard wait_for_fork(fork_under_way);
  }
}

void end_no_fork() {
  ThreadSections& own = own_sections;
  if (--own.depth == 0) own.count->threads.fetch_sub(1, std::memory_order_release);
}

RunningJobs::RunningJobs() { ++own_sections.depth; }

RunningJobs::~RunningJobs() { --own_sections.depth; }

void set_pool_fork_hooks(void (*pause)(), void (*resume)(bool in_child)) {
  pause_pool = pause;
  resume_pool = resume;
}

}  // namespace penumbra
