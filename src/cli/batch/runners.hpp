// The two ways to run a batch's tasks. Both start the same command for each, so they make the same files.
#pragma once

#include <functional>
#include <string>

#include "cli/batch/task.hpp"

namespace penumbra::cli {

inline constexpr const char* kEndedEarly = "its process ended early";  // The error of a task that says nothing.

struct TaskList {
  size_t count = 0;
  std::function<BatchTask(size_t)> make;
  std::function<void(const TaskEvent&)> on_event;  // Called by one thread at a time.
};

// `jobs` processes at a time share this machine's threads.
void run_locally(const TaskList& tasks, int jobs);

// Throws scene::Error if the cluster cannot be used.
void run_on_ray(const TaskList& tasks, const std::string& address);

}  // namespace penumbra::cli
