// A picture of all that lies around a point, in linear light.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "scene/math.hpp"

namespace penumbra::scene {

inline constexpr int kMaxPanoramaSide = 32768;
inline constexpr int kKeptPanoramaWidth = 8192;  // A larger one is reduced as it is read.

// Equirectangular, with the top row first. Its middle looks along +X with +Y up, so that +Z is a quarter to the right.
struct Panorama {
  int width = 0;
  int height = 0;
  std::vector<glm::vec3> texels;  // Finite, and not negative.
};

// Reads a Radiance or OpenEXR file, in a process of its own. Throws Error that names it.
Panorama load_panorama(const std::string& path);

// Gives each new texel the mean of the old ones that it covers. It takes the old picture a row at a time.
class PanoramaResampler {
 public:
  PanoramaResampler(const glm::ivec2& from, const glm::ivec2& to);

  void add_row(int row, std::span<const glm::vec3> texels);
  Panorama finish() { return std::move(result_); }

 private:
  // The share that an old row or column has in a new one.
  struct Overlap {
    int from;
    int to;
    float share;
  };
  static std::vector<Overlap> overlaps(int from, int to);

  std::vector<Overlap> columns_;
  std::vector<Overlap> rows_;
  std::vector<glm::vec3> narrowed_;
  Panorama result_;
};

Panorama resampled(const Panorama& panorama, int width, int height);

}  // namespace penumbra::scene
