// Choosing among the three kinds.
#include "output/video.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "output/ffmpeg.hpp"
#include "output/gif.hpp"
#include "output/owned_folder.hpp"
#include "output/products.hpp"
#include "scene/error.hpp"

namespace penumbra::output {
namespace {

constexpr std::string_view kFrameGroup = "frame ";

std::string frame_group(size_t index) { return fmt::format("{}{:010}", kFrameGroup, index); }

}  // namespace

struct VideoWriter::State {
  std::string path;
  std::string ending;  // Empty for a folder.
  double frames_per_second;
  size_t count = 0;
  std::optional<render::Resolution> size;
  std::set<std::string> inputs;
  std::optional<OwnedFolder> folder;
  std::optional<GifEncoder> gif;
  std::optional<FfmpegEncoder> ffmpeg;

  // A folder is made only once there is something to put in it.
  OwnedFolder& opened_folder() {
    if (!folder) folder.emplace(path).protect(std::vector(inputs.begin(), inputs.end()));
    return *folder;
  }
};

VideoWriter::VideoWriter(std::string path, double frames_per_second) {
  std::error_code ignored;
  const bool is_folder = path.ends_with('/') || std::filesystem::is_directory(path, ignored);
  const std::string ending = is_folder ? "" : scene::extension_of(path);
  if (path.empty() || std::ranges::count(std::array{"", "gif", "mp4", "mov", "mkv", "webm"}, ending) == 0) {
    scene::fail("cannot write ", scene::one_line(path),
                ": the name must end in .gif, .mp4, .mov, .mkv or .webm, or be a folder");
  }
  // Browsers slow down a GIF whose delay is less than two hundredths of a second.
  const int fastest = ending == "gif" ? 50 : 1000;
  if (!(frames_per_second >= 0.01 && frames_per_second <= fastest))
    scene::fail("the frame rate must be from 0.01 to ", fastest);
  if (!ending.empty()) check_output_paths({&path, 1}, {});
  state_ = std::make_unique<State>();
  std::tie(state_->path, state_->ending, state_->frames_per_second) = std::tie(path, ending, frames_per_second);
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::protect(std::span<const std::string> inputs) {
  std::vector<std::string> fresh;
  std::ranges::copy_if(inputs, std::back_inserter(fresh),
                       [this](const std::string& input) { return !state_->inputs.contains(input); });
  if (!state_->ending.empty() && !fresh.empty()) check_output_paths({&state_->path, 1}, fresh);
  state_->inputs.insert(fresh.begin(), fresh.end());
  if (state_->folder) state_->folder->protect(fresh);
}

bool VideoWriter::keeps_next(uint64_t stamp) {
  std::error_code ignored;
  if (!state_->ending.empty() || !std::filesystem::is_directory(state_->path, ignored)) return false;
  if (!state_->opened_folder().has(frame_group(state_->count), stamp)) return false;
  ++state_->count;
  return true;
}

void VideoWriter::add(const render::Frame& frame, uint64_t stamp) {
  State& state = *state_;
  if (frame.color.empty()) scene::fail("the frame was rendered without colour");
  render::validate(frame.resolution);
  if (state.size.value_or(frame.resolution) != frame.resolution)
    scene::fail("frame ", state.count, " has another size than the first");
  state.size = frame.resolution;
  if (frame.inputs) protect(*frame.inputs);
  if (state.ending.empty()) {
    const Destination picture{Product::kColor, fmt::format("{:05}.png", state.count)};
    for (const std::string& error :
         state.opened_folder().put({{frame_group(state.count), stamp, encode_frame(frame, {&picture, 1})}}))
      scene::fail(error);
  } else if (state.ending == "gif") {
    if (!state.gif) state.gif.emplace(frame.resolution, state.frames_per_second);
    state.gif->add({frame.resolution, frame.color});
  } else {
    if (!state.ffmpeg) state.ffmpeg.emplace(state.ending, frame.resolution, state.frames_per_second, frame.transparent);
    state.ffmpeg->add({frame.resolution, frame.color});
  }
  ++state.count;
}

void VideoWriter::finish() {
  State& state = *state_;
  const size_t count = std::exchange(state.count, 0);
  if (count == 0) scene::fail("there are no frames to write");
  if (state.folder) {
    state.folder->remove_if([end = frame_group(count)](const std::string& group) {
      return group.starts_with(kFrameGroup) && group >= end;
    });
    state.folder->finish();
    state.folder.reset();
    return;
  }
  const File file{state.path, state.gif ? state.gif->finish() : state.ffmpeg->finish()};
  state.gif.reset();
  state.ffmpeg.reset();
  write_files({&file, 1});
}

}  // namespace penumbra::output
