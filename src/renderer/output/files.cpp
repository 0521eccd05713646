// A file gets its name by a rename, so that no reader and no crash ever meets half of it.
#include "output/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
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

// Such as /dev/null or a pipe, which must not be replaced.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path == "-" || fs::is_other(fs::status(path, ignored));
}

// Links are followed, so that they stay links.
fs::path destination_of(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (error) fail_to_write(path, error.message());
  return real;
}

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
    const fs::path partial = destination.parent_path() / scene::text(".", gettid(), "-", files_.size(), kPartialSuffix);
    files_.push_back({file.path, partial, destination});
    unlink(partial.c_str());
    const scene::Descriptor written(open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    struct stat earlier{};
    if (written.get() >= 0 && stat(destination.c_str(), &earlier) == 0) fchmod(written.get(), earlier.st_mode & 0777);
    // A network file system may report a full disk only when a descriptor is closed.
    if (written.get() < 0 || !written.write(file.bytes.data(), file.bytes.size()) || close(dup(written.get())) != 0) {
      fail_to_write(file.path, scene::system_error_text());
    }
  }

  void commit() {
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
};

void write_stream(const File& file) {
  const scene::Descriptor stream(file.path == "-" ? dup(STDOUT_FILENO) : open(file.path.c_str(), O_WRONLY | O_CLOEXEC));
  if (stream.get() < 0 || !stream.write(file.bytes.data(), file.bytes.size())) {
    fail_to_write(file.path, scene::system_error_text());
  }
}

}  // namespace

void check_output_paths(std::span<const std::string> paths, std::span<const std::string> inputs) {
  std::set<fs::path> taken;
  for (const std::string& path : paths) {
    if (path != "-" && is_stream(path)) continue;
    const fs::path destination = path == "-" ? fs::path(path) : destination_of(path);
    if (!taken.insert(destination).second) fail_to_write(path, "two outputs name it");
    if (path == "-") continue;
    std::error_code ignored;
    for (const std::string& input : inputs) {
      if (fs::equivalent(destination, input, ignored)) fail_to_write(path, "it is one of the inputs");
    }
    if (fs::is_directory(destination, ignored)) fail_to_write(path, "it is a folder");
    if (!fs::is_directory(destination.parent_path(), ignored)) fail_to_write(path, "its folder does not exist");
    if (access(destination.parent_path().c_str(), W_OK) != 0) fail_to_write(path, scene::system_error_text());
  }
}

void write_files(std::span<const File> files) {
  {
    Staging staging;
    for (const File& file : files) {
      if (!is_stream(file.path)) staging.add(file);
    }
    staging.commit();
  }
  for (const File& file : files) {
    if (is_stream(file.path)) write_stream(file);
  }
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
