// Video files, through the ffmpeg on the path.
#pragma once

#include <sys/types.h>

#include <string>

#include "output/codecs.hpp"
#include "scene/paths.hpp"

namespace penumbra::output {

// ffmpeg gets its frames, and leaves its result, in descriptors: it sees no name of the user's, and touches no file.
// Every method throws scene::Error, with ffmpeg's own message, if that fails.
class FfmpegEncoder {
 public:
  // `ending` is mp4, mov, mkv or webm.
  FfmpegEncoder(const std::string& ending, render::Resolution size, double frames_per_second, bool transparent);
  FfmpegEncoder(const FfmpegEncoder&) = delete;
  FfmpegEncoder& operator=(const FfmpegEncoder&) = delete;
  ~FfmpegEncoder();

  void add(Pixels<uint8_t> rgba);
  std::string finish();

 private:
  void wait_for_end();

  scene::Descriptor frames_;
  scene::Descriptor result_;
  scene::Descriptor messages_;
  pid_t child_ = 0;
};

}  // namespace penumbra::output
