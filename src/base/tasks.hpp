// The thread pool: a graph of tasks, each a number of jobs that may run side by side. One pool serves all contexts.
// A thread that waits does jobs meanwhile. Jobs run in our own floating-point environment.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>

namespace penumbra {

class Task;
using TaskPtr = std::shared_ptr<Task>;

// Calls job(0) to job(count - 1) once every task in `after` is done; null entries are ignored. `job` is destroyed
// when the last call returns. A job that throws is abandoned, and its task has failed.
TaskPtr submit(uint32_t count, std::function<void(uint32_t)> job, std::span<const TaskPtr> after = {});
// The same, but the count is asked for once the earlier tasks are done. That must be quick, and must not throw.
TaskPtr submit(std::function<uint32_t()> count, std::function<void(uint32_t)> job, std::span<const TaskPtr> after);

// A null task is done.
bool is_done(const TaskPtr& task);
void wait(const TaskPtr& task);
// Returns whether the task is done, after at most that long. A job may take any time, so the caller does none. Another
// thread works in its place, also after the call has returned: asking again and again with 0 ends in true.
bool wait_for(const TaskPtr& task, uint64_t nanoseconds);
// What the first job of this finished task to fail has thrown; null if none has.
std::exception_ptr failure_of(const TaskPtr& task);

// Returns when all calls have. May be called from a job. Throws what the first job to fail has thrown.
void parallel_for(uint32_t count, const std::function<void(uint32_t)>& job);

}  // namespace penumbra
