// Colour scales.
#include "output/previews.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace penumbra::output {

std::vector<uint8_t> depth_preview(std::span<const float> depth) {
  // Lightness falls all the way, so the order survives in grey and for colour-blind readers.
  constexpr std::array<std::array<float, 3>, 5> kScale{
      {{252, 236, 110}, {245, 150, 60}, {205, 70, 105}, {120, 45, 145}, {45, 30, 110}}};
  float nearest = INFINITY;
  float farthest = 0;
  for (const float distance : depth) {
    if (distance > 0) nearest = std::min(nearest, distance);
    farthest = std::max(farthest, distance);
  }
  std::vector<uint8_t> rgba(4 * depth.size());
  for (size_t i = 0; i < depth.size(); ++i) {
    rgba[4 * i + 3] = 255;
    if (!(depth[i] > 0)) continue;
    const float place = farthest > nearest ? (depth[i] - nearest) / (farthest - nearest) * (kScale.size() - 1) : 0;
    const size_t below = std::min(static_cast<size_t>(place), kScale.size() - 2);
    for (size_t channel = 0; channel < 3; ++channel) {
      const float value =
          std::lerp(kScale[below][channel], kScale[below + 1][channel], place - static_cast<float>(below));
      rgba[4 * i + channel] = static_cast<uint8_t>(std::lrint(value));
    }
  }
  return rgba;
}

std::vector<uint8_t> fights_preview(std::span<const uint8_t> rgba, std::span<const uint8_t> fighting) {
  std::vector<uint8_t> marked(rgba.size());
  for (size_t i = 0; i < fighting.size(); ++i) {
    const std::span<const uint8_t> pixel = rgba.subspan(4 * i, 4);
    const int darkness = (765 - pixel[0] - pixel[1] - pixel[2]) * pixel[3] / 765;
    const auto grey = static_cast<uint8_t>(255 - darkness / 2);
    using Rgba = std::array<uint8_t, 4>;
    std::ranges::copy(fighting[i] ? Rgba{230, 0, 0, 255} : Rgba{grey, grey, grey, 255}, &marked[4 * i]);
  }
  return marked;
}

}  // namespace penumbra::output
