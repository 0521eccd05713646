// Frames go through a socket, which unlike a pipe can be written without the risk of SIGPIPE.
#include "output/ffmpeg.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <sstream>
#include <utility>

#include "scene/error.hpp"

namespace penumbra::output {
namespace {

std::string contents_of(const scene::Descriptor& file) {
  std::string bytes(std::max<off_t>(lseek(file.get(), 0, SEEK_END), 0), '\0');
  if (lseek(file.get(), 0, SEEK_SET) != 0 || !file.read(bytes.data(), bytes.size()))
    scene::fail("cannot read what ffmpeg wrote");
  return bytes;
}

// Players want sides that are even, and take untagged colours for whatever suits the picture's size.
std::vector<std::string> ffmpeg_words(const std::string& ending, render::Resolution size, double rate,
                                      bool transparent) {
  std::istringstream line(fmt::format(
      "ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s {}x{} -framerate {} -i pipe:0 "
      "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={}:bottom={},scale=out_color_matrix=bt709 -pix_fmt {} "
      "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 {} -fflags +bitexact -f {} /dev/stdout",
      size.width, size.height, rate, size.width % 2, size.height % 2, transparent ? "yuva420p" : "yuv420p",
      ending == "webm" ? "-crf 24 -b:v 0" : "-crf 18", ending == "mkv" ? "matroska" : ending));
  return {std::istream_iterator<std::string>(line), {}};
}

}  // namespace

FfmpegEncoder::FfmpegEncoder(const std::string& ending, render::Resolution size, double frames_per_second,
                             bool transparent)
    : result_(memfd_create("video", MFD_CLOEXEC)), messages_(memfd_create("messages", MFD_CLOEXEC)) {
  if (transparent && ending != "webm")
    scene::fail("a .", ending, " video has no transparency; use .webm, .gif or a folder, or keep the background");
  std::array<int, 2> ends{};
  if (result_.get() < 0 || messages_.get() < 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    scene::fail("cannot start ffmpeg: ", scene::system_error_text());
  }
  frames_.reset(ends[0]);
  const scene::Descriptor theirs(ends[1]);
  std::vector<std::string> words = ffmpeg_words(ending, size, frames_per_second, transparent);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, result_.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages_.get(), STDERR_FILENO);
  const int error = posix_spawnp(&child_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error == ENOENT)
    scene::fail("a video needs ffmpeg, which is not on the path; a .gif or a folder of frames does not");
  if (error != 0) scene::fail("cannot start ffmpeg: ", scene::system_error_text());
}

FfmpegEncoder::~FfmpegEncoder() {
  if (child_ == 0 || waitpid(child_, nullptr, WNOHANG) != 0) return;  // After a fork, it is not ours.
  kill(child_, SIGKILL);
  waitpid(child_, nullptr, 0);
}

void FfmpegEncoder::wait_for_end() {
  if (child_ == 0) scene::fail("ffmpeg has failed");
  shutdown(frames_.get(), SHUT_WR);
  int status = 0;
  const pid_t child = std::exchange(child_, 0);
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (status != 0) scene::fail("ffmpeg has failed: ", scene::one_line(contents_of(messages_)));
}

void FfmpegEncoder::add(Pixels<uint8_t> rgba) {
  for (std::span<const uint8_t> rest = rgba.values; !rest.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(frames_.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) {
      wait_for_end();
      scene::fail("ffmpeg has ended before the last frame");
    }
    rest = rest.subspan(sent);
  }
}

std::string FfmpegEncoder::finish() {
  wait_for_end();
  std::string video = contents_of(result_);
  if (video.empty()) scene::fail("ffmpeg has written nothing");
  return video;
}

}  // namespace penumbra::output
