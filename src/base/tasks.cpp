#include "base/tasks.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include <chrono>
#include "base/critical_path.hpp"
#include "base/float_environment.hpp"
#include "base/fork.hpp"
#include "base/settings.hpp"
#include "base/stack.hpp"
#include "base/stats.hpp"

namespace penumbra {

class Task {
 public:
  std::function<void(uint32_t)> job;
  uint32_t count = 0;
  std::atomic<uint32_t> claimed = 0;
  std::atomic<bool> done = false;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;  // Written by whoever sets `failed`.
  IdealSpan ideal_span;

  // Guarded by the pool's mutex.
  uint32_t unfinished_jobs = 0;
  uint32_t unfinished_predecessors = 0;
  std::vector<TaskPtr> successors;
  TaskPtr next_ready;
  bool has_stand_in = false;

  [[nodiscard]] bool has_unclaimed_jobs() const { return claimed.load(std::memory_order_relaxed) < count; }
};

namespace {

// Waking a sleeping thread takes about this long, and the next job usually comes sooner.
constexpr uint64_t kSpinNanoseconds = 150'000;

thread_local bool inside_job = false;

class Pool {
 public:
  // Never destroyed: workers outlive static destructors.
  static Pool& instance() {
    static Pool* const pool = new Pool;
    return *pool;
  }

  void submit(const TaskPtr& task, std::span<const TaskPtr> after) {
    const std::lock_guard lock(mutex_);
    start_workers();
    for (const TaskPtr& earlier : after)  // Reserve first, so that a failure leaves the graph as it was.
      if (!is_done(earlier) && earlier->successors.capacity() < earlier->successors.size() + 1)
        earlier->successors.reserve(2 * earlier->successors.size() + 1);
    for (const TaskPtr& earlier : after) {
      if (earlier && earlier->done) task->ideal_span.follow(earlier->ideal_span);
      if (is_done(earlier) || (!earlier->successors.empty() && earlier->successors.back() == task)) continue;
      earlier->successors.push_back(task);
      ++task->unfinished_predecessors;
    }
    if (task->unfinished_predecessors == 0) make_ready(task);
  }

  // Inside a job only the awaited task's jobs are run, since jobs keep scratch memory per thread.
  void wait(const TaskPtr& awaited) {
    const FloatEnvironment environment;
    const bool nested = inside_job;
    std::unique_lock lock(mutex_);
    while (!awaited->done) {
      TaskPtr task;
      if (awaited->unfinished_predecessors == 0 && awaited->has_unclaimed_jobs() && (nested || pauses_ == 0))
        task = awaited;
      else if (!nested && pauses_ == 0)
        task = first_ready();
      if (task)
        run_jobs(lock, task, awaited.get());
      else
        idle(lock);
    }
  }

  bool wait_for(const TaskPtr& awaited, std::chrono::nanoseconds timeout) {
    std::unique_lock lock(mutex_);
    start_workers();  // The child of a fork has none yet.
    if ((timeout.count() > 0 || workers_ == 0) && !engage_stand_in(awaited)) {
      lock.unlock();
      penumbra::wait(awaited);
      return true;
    }
    if (timeout.count() == 0) return awaited->done;
    ++sleepers_;
    changed_.wait_for(lock, timeout, [&] { return awaited->done.load(); });
    --sleepers_;
    return awaited->done;
  }

 private:
  Pool() {
    const NoFork section;
    set_pool_fork_hooks([] { instance().pause_for_fork(); }, [](bool in_child) { instance().resume(in_child); });
    // Jobs must not run while the libraries that they use are torn down. Later work is done by whoever waits for it.
    std::atexit([] { instance().retire_workers(); });
  }

  template <void (Pool::*kLoop)()>
  static bool start_thread() {
    sigset_t all, host;  // The program's signals are for its own threads.
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &host);
    const auto run = [](void*) -> void* {
      with_ample_stack([] { (instance().*kLoop)(); });
      return nullptr;
    };
    pthread_t thread{};
    const bool has_started = pthread_create(&thread, nullptr, run, nullptr) == 0;
    if (has_started) {
      pthread_setname_np(thread, "penumbra");
      pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &host, nullptr);
    return has_started;
  }

  void start_workers() {
    while (workers_ + 1 < settings().threads && !retired_ && start_thread<&Pool::work>()) ++workers_;
  }

  // False if there is no thread to be had.
  bool engage_stand_in(const TaskPtr& awaited) {
    if (retired_ || !(has_stand_in_ = has_stand_in_ || start_thread<&Pool::stand_in>())) return false;
    if (awaited->has_stand_in) return true;
    awaited->has_stand_in = true;
    stand_in_tasks_ += awaited->done ? 0 : 1;
    stand_in_needed_.notify_one();
    return true;
  }

  // Works only until the tasks of timed waits are done, so that no more threads are busy than in an untimed wait.
  void stand_in() {
    const FloatEnvironment environment;
    std::unique_lock lock(mutex_);
    while (!retired_) {
      if (stand_in_tasks_ == 0)
        stand_in_needed_.wait(lock);
      else if (const TaskPtr task = pauses_ == 0 ? first_ready() : nullptr)
        run_jobs(lock, task, nullptr);
      else
        idle(lock);
    }
  }

  void work() {
    const FloatEnvironment environment;
    std::unique_lock lock(mutex_);
    while (!retired_ && workers_ < settings().threads) {
      if (const TaskPtr task = pauses_ == 0 ? first_ready() : nullptr)
        run_jobs(lock, task, nullptr);
      else
        idle(lock);
    }
    --workers_;
  }

  TaskPtr first_ready() {
    while (ready_ && !ready_->has_unclaimed_jobs()) ready_ = std::exchange(ready_->next_ready, nullptr);
    return ready_;
  }

  void make_ready(const TaskPtr& task) {
    (ready_ ? last_ready_->next_ready : ready_) = task;
    last_ready_ = task.get();
    announce();
  }

  void run_jobs(std::unique_lock<std::mutex>& lock, const TaskPtr& task, const Task* awaited) {
    const RunningJobs running;
    ++running_;
    lock.unlock();
    const bool nested = std::exchange(inside_job, true);
    const bool is_timed = settings().stats;
    uint32_t finished = 0;
    while (task->has_unclaimed_jobs() && (nested || pauses_ == 0) && !(awaited && awaited->done)) {
      const uint32_t index = task->claimed++;
      if (index >= task->count) break;
      const uint64_t start = is_timed ? monotonic_nanoseconds() : 0;
      try {
        task->job(index);
      } catch (...) {
        if (!task->failed.exchange(true)) task->failure = std::current_exception();
      }
      if (is_timed) task->ideal_span.note_job(monotonic_nanoseconds() - start);
      ++finished;
    }
    inside_job = nested;
    lock.lock();
    task->unfinished_jobs -= finished;
    if (finished && task->unfinished_jobs == 0) finish(lock, *task);
    if (--running_ == 0 && pauses_ > 0) announce();
  }

  void finish(std::unique_lock<std::mutex>& lock, Task& task) {
    lock.unlock();
    task.job = nullptr;  // May free a whole pass.
    lock.lock();
    task.done = true;
    if (task.has_stand_in) --stand_in_tasks_;
    for (const TaskPtr& later : task.successors) {
      later->ideal_span.follow(task.ideal_span);
      if (--later->unfinished_predecessors == 0) make_ready(later);
    }
    task.successors = {};
    announce();
  }

  void announce() {
    events_.fetch_add(1, std::memory_order_relaxed);
    if (sleepers_ > 0) changed_.notify_all();
  }

  // Returns after the next announcement. Yielding keeps the spin from taking time that other processes could use.
  void idle(std::unique_lock<std::mutex>& lock) {
    const uint64_t seen = events_.load(std::memory_order_relaxed);
    const auto is_quiet = [&] { return events_.load(std::memory_order_relaxed) == seen; };
    lock.unlock();
    for (const uint64_t end = monotonic_nanoseconds() + kSpinNanoseconds; is_quiet() && monotonic_nanoseconds() < end;)
      sched_yield();
    lock.lock();
    ++sleepers_;
    while (is_quiet()) changed_.wait(lock);
    --sleepers_;
  }

  void wait_for_running_jobs(std::unique_lock<std::mutex>& lock) {
    ++pauses_;
    while (running_ > 0) idle(lock);
  }

  void pause_for_fork() {
    std::unique_lock lock(mutex_);
    wait_for_running_jobs(lock);
    lock.release();  // Until `resume`.
  }

  void resume(bool in_child) {
    const std::lock_guard lock(mutex_, std::adopt_lock);
    --pauses_;
    if (in_child) {
      pauses_ = workers_ = sleepers_ = 0;
      has_stand_in_ = false;
      new (&changed_) std::condition_variable;  // Their waiters are gone, so they cannot be destroyed.
      new (&stand_in_needed_) std::condition_variable;
    }
    announce();
  }

  void retire_workers() {
    std::unique_lock lock(mutex_);
    retired_ = true;
    if (inside_job) return;
    wait_for_running_jobs(lock);
    --pauses_;
    announce();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable stand_in_needed_;
  std::atomic<uint64_t> events_ = 0;
  std::atomic<int> pauses_ = 0;
  TaskPtr ready_;
  Task* last_ready_ = nullptr;
  int workers_ = 0;
  int sleepers_ = 0;
  int running_ = 0;
  int stand_in_tasks_ = 0;
  bool has_stand_in_ = false;
  bool retired_ = false;
};

}  // namespace

TaskPtr submit(uint32_t count, std::function<void(uint32_t)> job, std::span<const TaskPtr> after) {
  auto task = std::make_shared<Task>();
  task->job = count ? std::move(job) : [](uint32_t) {};
  task->count = task->unfinished_jobs = std::max(count, 1U);
  if (settings().stats && !inside_job) task->ideal_span.note_submitted();
  Pool::instance().submit(task, after);
  return task;
}

bool is_done(const TaskPtr& task) { return !task || task->done; }

void wait(const TaskPtr& task) {
  std::optional<IdealWait> ideal_wait;
  if (settings().stats && task && !inside_job) ideal_wait.emplace(task->ideal_span);
  if (!is_done(task)) with_ample_stack([&] { Pool::instance().wait(task); });
}

bool wait_for(const TaskPtr& task, uint64_t nanoseconds) {
  // Programs say "for ever" in many ways, and a deadline so far off might overflow.
  constexpr std::chrono::nanoseconds kForEver = std::chrono::years(1);
  if (nanoseconds >= static_cast<uint64_t>(kForEver.count())) wait(task);
  return is_done(task) || Pool::instance().wait_for(task, std::chrono::nanoseconds(nanoseconds));
}

std::exception_ptr failure_of(const TaskPtr& task) { return task ? task->failure : nullptr; }

void parallel_for(uint32_t count, const std::function<void(uint32_t)>& job) {
  if (count <= 1) {
    const FloatEnvironment environment;
    if (count) with_ample_stack([&] { job(0); });
    return;
  }
  const NoFork section;  // The jobs use this thread's stack, which a child gives to its next thread.
  const TaskPtr task = submit(count, std::cref(job));
  wait(task);
  if (task->failure) std::rethrow_exception(task->failure);
}

}  // namespace penumbra
