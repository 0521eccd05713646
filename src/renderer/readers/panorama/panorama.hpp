// The readers of panoramas. They throw Error with the cause alone.
#pragma once

#include <string_view>

#include "scene/panorama.hpp"

namespace penumbra::scene {

// Checks a picture's size, and takes its rows.
class PanoramaRows {
 public:
  PanoramaRows(int64_t width, int64_t height);

  // What is negative or no number becomes 0, and what is infinite becomes the largest half float.
  void add(int row, std::span<glm::vec3> texels);
  Panorama finish() { return resampler_.finish(); }

 private:
  PanoramaResampler resampler_;
};

Panorama read_radiance(std::string_view file);
Panorama read_exr(std::string_view file);

}  // namespace penumbra::scene
