// Models are read in a child process: a damaged file can crash a library, and a small one can ask for any amount of
// work.
#include "scene/load.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "scene/error.hpp"
#include "scene/formats.hpp"
#include "scene/paths.hpp"
#include "scene/wire.hpp"

namespace penumbra::scene {
namespace {

class ReaderProcess {
 public:
  ReaderProcess(std::string program, std::string path, LoadOptions options) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot start the reader: ", system_error_text());
    reply_.reset(ends[0]);
    const Descriptor write_end(ends[1]);
    constexpr int kPipeBytes = 1 << 20;  // Fewer switches between the two processes.
    fcntl(reply_.get(), F_SETPIPE_SZ, kPipeBytes);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, write_end.get(), kReplyDescriptor);
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
    }
    std::string digests = options.digests ? "digests" : "";
    const std::array<char*, 5> arguments{program.data(), path.data(), options.confine.data(), digests.data(), nullptr};
    errno = posix_spawn(&pid_, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (errno != 0) fail("cannot start ", program, ": ", system_error_text());
  }
  ReaderProcess(const ReaderProcess&) = delete;
  ReaderProcess& operator=(const ReaderProcess&) = delete;
  ~ReaderProcess() { wait(); }

  [[nodiscard]] const Descriptor& reply() const { return reply_; }

  // Its status as waitpid gives it.
  int wait() {
    reply_.reset();
    int status = 0;
    while (pid_ > 0 && waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
    return status;
  }

 private:
  Descriptor reply_;
  pid_t pid_ = 0;
};

Reply run_reader(std::string_view name, const std::string& path, const LoadOptions& options) {
  const std::string program = find_runtime_file(name);
  ReaderProcess reader(program, path, options);
  std::optional<Reply> reply = receive_reply(reader.reply());
  const int status = reader.wait();
  if (reply && reply->error.empty()) return std::move(*reply);
  if (reply) throw LoadError(reply->error, std::move(reply->model.source_files));

  constexpr int kLoaderFailure = 127;
  if (WIFEXITED(status) && WEXITSTATUS(status) == kLoaderFailure)
    fail(program, " lacks a shared library; run it to see");
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal == SIGXCPU) fail("reading it passed the time limit; it is very complex, or damaged");
  if (signal == SIGKILL) fail("the reader was killed, probably for lack of memory");
  fail("it crashed the reader; it is damaged, or has something that the reader cannot take");
}

}  // namespace

Model load_model(const std::string& path, const LoadOptions& options) {
  return run_reader(format_of(path) == Format::kOther ? "penumbra-read-assimp" : "penumbra-read", path, options).model;
}

Panorama load_panorama(const std::string& path) {
  try {
    return run_reader("penumbra-read-panorama", path, {}).panorama;
  } catch (const Error& error) {
    fail("cannot use the HDRI file ", one_line(path), ": ", one_line(error.what()));
  }
}

}  // namespace penumbra::scene
