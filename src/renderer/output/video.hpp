// Frames that follow each other: a GIF, a video, or a folder of numbered pictures.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "render/frame.hpp"

namespace penumbra::output {

// The path ends in .gif; in .mp4, .mov, .mkv or .webm, which need ffmpeg; or is a folder for 00000.png and so on.
// Nothing replaces one of the frames' inputs. In a folder, only frames that were written this way are replaced. Every
// method throws scene::Error.
class VideoWriter {
 public:
  explicit VideoWriter(std::string path, double frames_per_second = 25);
  ~VideoWriter();

  // Absolute paths of more files that it must not replace.
  void protect(std::span<const std::string> inputs);
  // Whether a folder already has the next frame, with this stamp of all that it depends on. If so, that counts as
  // added.
  bool keeps_next(uint64_t stamp);
  // It must have colour, and the size of the first.
  void add(const render::Frame& frame, uint64_t stamp = 0);
  // Only now does a GIF or a video take its name, and a folder lose the later frames of an earlier run.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace penumbra::output
