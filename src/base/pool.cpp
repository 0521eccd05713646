#include "base/pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <utility>

#include "base/float_environment.hpp"
#include "base/fork.hpp"
#include "base/settings.hpp"
#include "base/stack.hpp"
#include "base/stats.hpp"

namespace penumbra {
namespace {

// Waking a sleeping thread takes about this long, and the next job usually comes sooner.
constexpr uint64_t kSpinNanoseconds = 150'000;
constexpr int kThreadsForEachQueue = 4;

thread_local bool inside_job = false;
thread_local uint32_t last_queue = 0;

}  // namespace

// Never destroyed: workers outlive static destructors.
Pool& Pool::instance() {
  static Pool* const pool = new Pool;
  return *pool;
}

bool Pool::is_inside_job() { return inside_job; }

Pool::Pool() : queue_count_(std::clamp<uint32_t>(settings().threads / kThreadsForEachQueue, 1, queues_.size())) {
  const NoFork section;
  set_pool_fork_hooks([] { instance().pause(); }, [](bool in_child) { instance().resume(in_child); });
  // Jobs must not run while the libraries that they use are torn down. Later work is done by whoever waits for it.
  std::atexit([] { instance().retire_workers(); });
}

// The graph

void Pool::submit(const TaskPtr& task, std::span<const TaskPtr> after) {
  const NoFork section;
  start_workers();
  task->edges.reserve(std::ranges::count_if(after, std::not_fn(is_done)));
  for (const TaskPtr& earlier : after) {
    if (!earlier) continue;
    const std::lock_guard lock(earlier->mutex);
    if (earlier->done) {
      task->ideal_span.follow(earlier->ideal_span);
      continue;
    }
    ++task->unfinished_predecessors;
    Task::Edge* const edge = &task->edges.emplace_back(task);
    (earlier->last_successor ? earlier->last_successor->next : earlier->first_successor) = edge;
    earlier->last_successor = edge;
  }
  release(task);
  if (task->count) announce();
}

void Pool::release(const TaskPtr& task) {
  if (--task->unfinished_predecessors > 0) return;
  const uint32_t count = std::exchange(task->count_jobs, nullptr)();
  task->is_empty = count == 0;
  task->unfinished_jobs = std::max(count, 1U);
  task->count = std::max(count, 1U);
  queues_[next_queue_.fetch_add(1, std::memory_order_relaxed) % queue_count_].push(task);
}

void Pool::finish(Task& task) {
  task.job = nullptr;  // May free a whole pass.
  std::unique_lock lock(task.mutex);
  task.done = true;
  if (task.has_stand_in) --stand_in_tasks_;
  Task::Edge* edge = task.first_successor;
  lock.unlock();
  while (edge) {
    const TaskPtr later = std::move(edge->successor);
    edge = edge->next;
    later->ideal_span.follow(task.ideal_span);
    release(later);
  }
  announce();
}

void Pool::ReadyQueue::push(const TaskPtr& task) {
  const std::lock_guard lock(mutex);
  (first ? last->next_ready : first) = task;
  last = task.get();
  has_tasks = true;
}

TaskPtr Pool::ReadyQueue::first_with_jobs() {
  if (!has_tasks) return nullptr;
  const std::lock_guard lock(mutex);
  while (first && !first->has_unclaimed_jobs()) first = std::exchange(first->next_ready, nullptr);
  has_tasks = first != nullptr;
  return first;
}

// Running jobs

TaskPtr Pool::find_ready_task() {
  for (uint32_t tried = 0; tried < queue_count_; ++tried)
    if (TaskPtr task = queues_[++last_queue % queue_count_].first_with_jobs()) return task;
  return nullptr;
}

// A thread raises `running_` and then reads `pauses_`; a pause does the reverse. So at least one of them sees the
// other.
bool Pool::run_some_jobs(const TaskPtr& awaited) {
  const bool takes_awaited = awaited && awaited->has_unclaimed_jobs();
  const auto may_have_tasks = [](const ReadyQueue& queue) { return queue.has_tasks.load(); };
  if (!takes_awaited && (inside_job || std::none_of(queues_.begin(), queues_.begin() + queue_count_, may_have_tasks)))
    return false;
  if (!inside_job && pauses_ > 0) return false;
  ++running_;
  bool has_found = false;
  if (inside_job || pauses_ == 0) {
    const RunningJobs running;
    const TaskPtr task = takes_awaited ? awaited : find_ready_task();
    if ((has_found = task != nullptr)) run_jobs(*task, awaited.get());
  }
  if (--running_ == 0 && pauses_ > 0) announce();
  return has_found;
}

void Pool::run_jobs(Task& task, const Task* awaited) {
  const bool nested = std::exchange(inside_job, true);
  const bool is_timed = settings().stats;
  uint32_t finished = 0;
  while (task.has_unclaimed_jobs() && (nested || pauses_ == 0) && !(awaited && awaited->done)) {
    const uint32_t index = task.claimed++;
    if (index >= task.count) break;
    std::optional<IdealJob> timer;
    if (is_timed) timer.emplace(task.ideal_span);
    try {
      if (!task.is_empty) task.job(index);
    } catch (...) {
      if (!task.failed.exchange(true)) task.failure = std::current_exception();
    }
    ++finished;
  }
  inside_job = nested;
  if (finished && (task.unfinished_jobs -= finished) == 0) finish(task);
}

void Pool::wait(const TaskPtr& awaited) {
  const FloatEnvironment environment;
  for (uint64_t seen = events_; !awaited->done; seen = events_)
    if (!run_some_jobs(awaited)) idle(seen);
}

// Threads

template <void (Pool::*kLoop)()>
bool Pool::start_thread() {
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

void Pool::start_workers() {
  const auto lacks_workers = [&] { return workers_ + 1 < settings().threads && !retired_; };
  if (!lacks_workers()) return;
  const std::lock_guard lock(sleep_.mutex);
  while (lacks_workers() && start_thread<&Pool::work>()) ++workers_;
}

void Pool::work() {
  const FloatEnvironment environment;
  for (;;) {
    const uint64_t seen = events_;
    int workers = workers_;
    if ((retired_ || workers >= settings().threads) && workers_.compare_exchange_strong(workers, workers - 1)) return;
    if (!run_some_jobs(nullptr)) idle(seen);
  }
}

bool Pool::wait_for(const TaskPtr& awaited, std::chrono::nanoseconds timeout) {
  {
    const NoFork section;
    start_workers();  // The child of a fork has none yet.
    if ((timeout.count() > 0 || workers_ == 0) && !engage_stand_in(*awaited)) return false;
  }
  if (timeout.count() == 0) return true;
  std::unique_lock lock(sleep_.mutex);
  ++sleepers_;
  sleep_.changed.wait_for(lock, timeout, [&] { return awaited->done.load(); });
  --sleepers_;
  return true;
}

bool Pool::engage_stand_in(Task& awaited) {
  const std::scoped_lock locks(sleep_.mutex, awaited.mutex);
  if (retired_ || !(has_stand_in_ = has_stand_in_ || start_thread<&Pool::stand_in>())) return false;
  if (!std::exchange(awaited.has_stand_in, true) && !awaited.done) ++stand_in_tasks_;
  sleep_.stand_in_needed.notify_one();
  return true;
}

// Works only until the tasks of timed waits are done, so that no more threads are busy than in an untimed wait.
void Pool::stand_in() {
  const FloatEnvironment environment;
  for (uint64_t seen = events_; !retired_; seen = events_) {
    if (stand_in_tasks_ == 0) {
      std::unique_lock lock(sleep_.mutex);
      sleep_.stand_in_needed.wait(lock, [&] { return stand_in_tasks_ > 0; });
    } else if (!run_some_jobs(nullptr)) {
      idle(seen);
    }
  }
}

// Waiting

// A sleeper raises `sleepers_` and then reads `events_`; this does the reverse.
void Pool::announce() {
  ++events_;
  if (sleepers_ == 0) return;
  {
    const std::lock_guard until_asleep(sleep_.mutex);
  }
  sleep_.changed.notify_all();
}

// Returns after the next announcement. Yielding keeps the spin from taking time that other processes could use.
void Pool::idle(uint64_t events_seen) {
  const auto has_changed = [&] { return events_ != events_seen; };
  for (const uint64_t end = monotonic_nanoseconds() + kSpinNanoseconds; monotonic_nanoseconds() < end; sched_yield())
    if (has_changed()) return;
  std::unique_lock lock(sleep_.mutex);
  ++sleepers_;
  sleep_.changed.wait(lock, has_changed);
  --sleepers_;
}

void Pool::pause() {
  ++pauses_;
  for (uint64_t seen = events_; running_ > 0; seen = events_) idle(seen);
}

void Pool::resume(bool in_child) {
  --pauses_;
  if (in_child) {
    pauses_ = running_ = workers_ = sleepers_ = 0;
    has_stand_in_ = false;
    new (&sleep_) Sleep;  // Those who held or waited for its parts are gone, so it cannot be destroyed.
  }
  announce();
}

void Pool::retire_workers() {
  retired_ = true;
  if (inside_job) return;
  pause();
  resume(false);
}

}  // namespace penumbra
