#include "base/tasks.hpp"

#include <algorithm>
#include <chrono>
#include <optional>

#include "base/critical_path.hpp"
#include "base/float_environment.hpp"
#include "base/fork.hpp"
#include "base/pool.hpp"
#include "base/settings.hpp"
#include "base/stack.hpp"

namespace penumbra {

TaskPtr submit(std::function<uint32_t()> count, std::function<void(uint32_t)> job, std::span<const TaskPtr> after) {
  auto task = std::make_shared<Task>();
  task->count_jobs = std::move(count);
  task->job = std::move(job);
  if (settings().stats) task->ideal_span.note_submitted();
  Pool::instance().submit(task, after);
  return task;
}

TaskPtr submit(uint32_t count, std::function<void(uint32_t)> job, std::span<const TaskPtr> after) {
  return submit([count] { return count; }, std::move(job), after);
}

bool is_done(const TaskPtr& task) { return !task || task->done; }

void wait(const TaskPtr& task) {
  std::optional<IdealWait> ideal_wait;
  if (settings().stats && task) ideal_wait.emplace(task->ideal_span, Pool::is_inside_job());
  if (!is_done(task)) with_ample_stack([&] { Pool::instance().wait(task); });
}

bool wait_for(const TaskPtr& task, uint64_t nanoseconds) {
  // Programs say "for ever" in many ways, and a deadline so far off might overflow.
  constexpr std::chrono::nanoseconds kForEver = std::chrono::years(1);
  if (nanoseconds >= static_cast<uint64_t>(kForEver.count())) wait(task);
  if (!is_done(task) && !Pool::instance().wait_for(task, std::chrono::nanoseconds(nanoseconds))) wait(task);
  return is_done(task);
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
