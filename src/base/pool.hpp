// The threads and queues behind tasks.hpp. Private to this layer.
//
// No lock is shared by all threads. Jobs are claimed with an atomic count; a task's own lock guards its successors; and
// ready tasks are dealt out over several queues. Those locks are taken only in a NoFork section or while the thread
// counts as running, so a child never finds one held.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <vector>

#include "base/critical_path.hpp"
#include "base/tasks.hpp"

namespace penumbra {

class Task {
 public:
  [[nodiscard]] bool has_unclaimed_jobs() const {
    return claimed.load(std::memory_order_relaxed) < count.load(std::memory_order_acquire);
  }

  std::function<uint32_t()> count_jobs;
  std::function<void(uint32_t)> job;
  bool is_empty = false;            // Then it has one job, which does nothing.
  std::atomic<uint32_t> count = 0;  // 0 until it is ready.
  std::atomic<uint32_t> claimed = 0, unfinished_jobs = 0;
  std::atomic<uint32_t> unfinished_predecessors = 1;  // Submitting it counts as one.
  std::atomic<bool> done = false, failed = false;
  std::exception_ptr failure;  // Written by whoever sets `failed`.
  IdealSpan ideal_span;

  // Its entry in a predecessor's list. They are made ahead, so that joining the graph cannot fail half-way.
  struct Edge {
    TaskPtr successor;
    Edge* next = nullptr;
  };
  std::vector<Edge> edges;

  std::mutex mutex;  // Guards these, and the setting of `done`.
  Edge *first_successor = nullptr, *last_successor = nullptr;
  bool has_stand_in = false;

  TaskPtr next_ready;  // Guarded by its queue.
};

class Pool {
 public:
  static Pool& instance();
  static bool is_inside_job();

  void submit(const TaskPtr& task, std::span<const TaskPtr> after);
  // Inside a job only the awaited task's jobs are run, since jobs keep scratch memory per thread.
  void wait(const TaskPtr& awaited);
  // False, at once, if no thread could be had to work in the caller's place.
  bool wait_for(const TaskPtr& awaited, std::chrono::nanoseconds timeout);

 private:
  struct alignas(64) ReadyQueue {
    void push(const TaskPtr& task);
    TaskPtr first_with_jobs();

    std::mutex mutex;
    TaskPtr first;
    Task* last = nullptr;
    std::atomic<bool> has_tasks = false;
  };

  // For threads that have spun in vain, and for starting threads.
  struct Sleep {
    std::mutex mutex;
    std::condition_variable changed, stand_in_needed;
  };

  Pool();

  template <void (Pool::*kLoop)()>
  static bool start_thread();
  void start_workers();
  void work();
  bool engage_stand_in(Task& awaited);
  void stand_in();

  // Whether it found something to do.
  bool run_some_jobs(const TaskPtr& awaited);
  TaskPtr find_ready_task();
  void run_jobs(Task& task, const Task* awaited);
  void finish(Task& task);
  void release(const TaskPtr& task);

  void announce();
  void idle(uint64_t events_seen);
  void pause();
  void resume(bool in_child);
  void retire_workers();

  std::array<ReadyQueue, 16> queues_;
  uint32_t queue_count_;
  std::atomic<uint32_t> next_queue_ = 0;
  alignas(64) std::atomic<uint64_t> events_ = 0;
  alignas(64) std::atomic<int> running_ = 0;
  alignas(64) std::atomic<int> pauses_ = 0;
  std::atomic<int> workers_ = 0, sleepers_ = 0, stand_in_tasks_ = 0;
  std::atomic<bool> has_stand_in_ = false, retired_ = false;
  Sleep sleep_;
};

}  // namespace penumbra
