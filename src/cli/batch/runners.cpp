// Child processes that read tasks and print events.
#include "cli/batch/runners.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <future>
#include <mutex>

#include "base/settings.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

pid_t spawn(std::vector<std::string> words, int input, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  errno = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (errno != 0) scene::fail("cannot start ", words[0], ": ", scene::system_error_text());
  return child;
}

// Runs a program on the tasks from `first` up to `end`, and returns its status as waitpid gives it.
int run_program(const std::vector<std::string>& words, const TaskList& tasks, size_t first, size_t end) {
  const scene::Descriptor input(memfd_create("tasks", MFD_CLOEXEC));
  for (size_t i = first; i < end; ++i) {
    const std::string line = output::json_text(tasks.make(i)) + "\n";
    if (!input.write(line.data(), line.size())) scene::fail("cannot store the tasks: ", scene::system_error_text());
  }
  lseek(input.get(), 0, SEEK_SET);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) scene::fail("cannot start a task: ", scene::system_error_text());
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> events(fdopen(ends[0], "r"), std::fclose);
  const pid_t child = spawn(words, input.get(), scene::Descriptor(ends[1]).get());

  static std::mutex reporting;
  char* line = nullptr;
  size_t room = 0;
  while (getline(&line, &room, events.get()) > 0) {
    const output::Json event = output::Json::parse(line, nullptr, false);
    const std::scoped_lock lock(reporting);
    if (event.is_object()) tasks.on_event(event.get<TaskEvent>());  // A kill can cut a line short.
  }
  std::free(line);
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status) && end == first + 1) {
    const std::scoped_lock lock(reporting);
    tasks.on_event({.model_index = tasks.make(first).model_index,
                    .error = scene::text("its process ended: ", strsignal(WTERMSIG(status)))});
  }
  return status;
}

std::string own_path() { return scene::real_path("/proc/self/exe"); }

}  // namespace

void run_locally(const TaskList& tasks, int jobs) {
  jobs = static_cast<int>(std::min<size_t>(jobs, tasks.count));
  if (jobs == 0) return;
  setenv("PENUMBRA_THREADS", std::to_string(std::max(settings().threads / jobs, 1)).c_str(), 1);
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    try {
      for (size_t i = next++; i < tasks.count; i = next++) run_program({own_path(), kTaskCommand}, tasks, i, i + 1);
    } catch (const std::exception&) {
      next = tasks.count;  // Such as a full disk, which the other tasks would meet too.
      throw;
    }
  };
  std::vector<std::future<void>> workers(jobs);
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

void run_on_ray(const TaskList& tasks, const std::string& address) {
  if (tasks.count == 0) return;
  const char* python = std::getenv("PENUMBRA_PYTHON");
  const std::vector<std::string> words{python ? python : "python3",
                                       scene::find_runtime_file("ray_runner.py"),
                                       address,
                                       std::string(version()),
                                       own_path(),
                                       kTaskCommand};
  // Python ends with a bad status if it has messages in a buffer that it cannot empty.
  setenv("PYTHONUNBUFFERED", "1", 1);
  if (run_program(words, tasks, 0, tasks.count) != 0)
    scene::fail("the batch stopped, because Ray failed; run it again to go on");
}

}  // namespace penumbra::cli
