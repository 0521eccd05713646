// A file gets its name by a rename, so that no reader and no crash ever meets half of it.
#include "output/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <deque>
#include <filesystem>
#include <future>
#include <set>
#include <vector>

#include "scene/error.hpp"
#include "scene/paths.hpp"

namespace penumbra::output {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const std::string& path, const std::string& reason) {
  scene::fail("cannot write ", path == "-" ? "to the standard output" : scene::one_line(path), ": ", reason);
}

// Such as /dev/null or a pipe, which must not be replaced. Nor must a file that a shell has opened for us.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path == "-" || path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         fs::is_other(fs::status(path, ignored));
}

// Links are followed, so that they stay links, also where they lead to no file yet.
fs::path destination_of(const std::string& path) {
  std::error_code error;
  std::error_code ignored;
  fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (error) fail_to_write(path, error.message());
  return fs::is_symlink(real, ignored) ? destination_of(real.parent_path() / fs::read_symlink(real)) : real;
}

// Process ids repeat among containers and machines that share a folder, so the name is random.
std::string partial_name() {
  std::array<uint64_t, 2> dice{};
  if (getentropy(dice.data(), sizeof dice) != 0) scene::fail("cannot name a file: ", scene::system_error_text());
  return fmt::format(".{:016x}{:016x}{}", dice[0], dice[1], kPartialSuffix);
}

// Without a sync, a power cut could leave a new name on an empty file. It also reports a full disk. All the files go to
// the disk at once, so that they wait for it, and for the file system's journal, together.
class SyncedWrites {
 public:
  // Takes the descriptor over. `file` must last until `finish`.
  void write(int descriptor, const File& file) {
    constexpr size_t kMostOpenFiles = 64;
    const Pending& added = pending_.emplace_back(descriptor, file);
    if (descriptor < 0 || !added.descriptor.write(file.bytes.data(), file.bytes.size()))
      fail_to_write(file.path, scene::system_error_text());
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    if (pending_.size() == kMostOpenFiles) finish();
  }

  // Each sync waits for the disk to empty its cache, and syncs that wait at the same time share that.
  void finish() {
    constexpr size_t kMostThreads = 16;
    const auto sync_from = [this](size_t first) {
      for (size_t i = first; i < pending_.size(); i += kMostThreads) {
        if (!pending_[i].descriptor.sync()) fail_to_write(pending_[i].file.path, scene::system_error_text());
      }
    };
    std::vector<std::future<void>> others;
    for (size_t first = 1; first < std::min(pending_.size(), kMostThreads); ++first)
      others.push_back(std::async(std::launch::async | std::launch::deferred, sync_from, first));
    sync_from(0);
    for (std::future<void>& other : others) other.get();
    pending_.clear();
  }

 private:
  struct Pending {
    Pending(int number, const File& written) : descriptor(number), file(written) {}
    scene::Descriptor descriptor;
    const File& file;
  };

  std::deque<Pending> pending_;
};

// Holds back Ctrl-C until every partial file has its name or is gone.
class Staging {
 public:
  Staging() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &signals_before_);
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    for (const Staged& file : files_) unlink(file.partial.c_str());
    pthread_sigmask(SIG_SETMASK, &signals_before_, nullptr);
  }

  void add(const File& file) {
    const fs::path destination = destination_of(file.path);
    const fs::path partial = destination.parent_path() / partial_name();
    const int written = open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (written < 0) fail_to_write(file.path, scene::system_error_text());
    files_.push_back({file.path, partial, destination});
    struct stat earlier{};
    if (stat(destination.c_str(), &earlier) == 0) fchmod(written, earlier.st_mode & 0777);
    writes_.write(written, file);
  }

  void commit() {
    writes_.finish();
    for (const Staged& file : files_) {
      if (rename(file.partial.c_str(), file.destination.c_str()) != 0)
        fail_to_write(file.path, scene::system_error_text());
    }
    files_.clear();
  }

 private:
  struct Staged {
    std::string path;
    fs::path partial;
    fs::path destination;
  };

  sigset_t signals_before_{};
  std::vector<Staged> files_;
  SyncedWrites writes_;
};

void write_stream(const File& file) {
  const scene::Descriptor stream(file.path == "-" ? dup(STDOUT_FILENO)
                                                  : open(file.path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (stream.get() < 0 || !stream.write(file.bytes.data(), file.bytes.size())) {
    fail_to_write(file.path, scene::system_error_text());
  }
}

// Also where the model looks for a file in vain: an output there would become its texture.
void check_not_an_input(const std::string& path, std::span<const std::string> inputs) {
  if (path == "-" || inputs.empty()) return;
  std::error_code ignored;
  const bool exists = fs::is_regular_file(path, ignored);
  const std::string absolute = scene::absolute_path(path);
  for (const std::string& input : inputs) {
    if (input == absolute || (exists && fs::equivalent(path, input, ignored))) {
      fail_to_write(path, "it is one of the inputs");
    }
  }
}

}  // namespace

void check_output_paths(std::span<const std::string> paths, std::span<const std::string> inputs) {
  std::set<fs::path> taken;
  for (const std::string& path : paths) {
    check_not_an_input(path, inputs);
    if (path != "-" && is_stream(path)) continue;
    const fs::path destination = path == "-" ? fs::path(path) : destination_of(path);
    if (!taken.insert(destination).second) fail_to_write(path, "two outputs name it");
    if (path == "-") continue;
    std::error_code ignored;
    if (fs::is_directory(destination, ignored)) fail_to_write(path, "it is a folder");
    if (!fs::is_directory(destination.parent_path(), ignored)) fail_to_write(path, "its folder does not exist");
    if (access(destination.parent_path().c_str(), W_OK) != 0) fail_to_write(path, scene::system_error_text());
    // A rename would replace a file that its owner has made read-only.
    if (access(destination.c_str(), W_OK) != 0 && errno != ENOENT) fail_to_write(path, scene::system_error_text());
  }
}

void write_files(std::span<const File> files) {
  std::vector<std::string> paths;
  for (const File& file : files) {
    if (file.inputs) check_not_an_input(file.path, *file.inputs);
    paths.push_back(file.path);
  }
  check_output_paths(paths, {});
  // Streams go first: if one fails, no file has changed.
  for (const File& file : files) {
    if (is_stream(file.path)) write_stream(file);
  }
  Staging staging;
  for (const File& file : files) {
    if (!is_stream(file.path)) staging.add(file);
  }
  staging.commit();
}

void write_work_files(std::span<const File> files) {
  SyncedWrites writes;
  for (const File& file : files) {
    unlink(file.path.c_str());
    writes.write(open(file.path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), file);
  }
  writes.finish();
}

std::string read_file(const std::string& path) {
  constexpr uintmax_t kMaxBytes = 1U << 30U;
  const auto refuse = [&](const std::string& reason) {
    scene::fail("cannot read ", scene::one_line(path), ": ", reason);
  };
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) refuse(error == std::errc::not_supported ? "it is not a regular file" : error.message());
  if (size > kMaxBytes) refuse("it is larger than the limit of 1 GiB");
  std::string bytes(size, '\0');
  const scene::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0 || !file.read(bytes.data(), size)) refuse(scene::system_error_text());
  return bytes;
}

}  // namespace penumbra::output
