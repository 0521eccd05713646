// The result is what a viewer would show for the transparent frame on top of the picture.
#include "render/labels/backdrop.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "render/labels/rows.hpp"

namespace penumbra::render {
namespace {

// The texels of one axis that make a pixel.
struct Taps {
  int first = 0;
  std::vector<float> weights;
};

// A tent filter, as wide as a pixel or a texel, whichever is the larger.
std::vector<Taps> taps_along(int pixels, int texels, double texels_in_pixel) {
  const double reach = std::max(texels_in_pixel, 1.0);
  std::vector<Taps> all(pixels);
  for (int i = 0; i < pixels; ++i) {
    const double centre = (i - (pixels - 1) / 2.0) * texels_in_pixel + (texels - 1) / 2.0;
    Taps& taps = all[i];
    taps.first = std::max(static_cast<int>(std::floor(centre - reach)) + 1, 0);
    float sum = 0;
    for (int texel = taps.first; texel < texels && texel < centre + reach; ++texel) {
      sum += taps.weights.emplace_back(1 - std::abs(texel - centre) / reach);
    }
    for (float& weight : taps.weights) weight /= sum;
  }
  return all;
}

}  // namespace

void put_behind(const scene::Image& picture, Frame& frame) {
  frame.transparent = false;
  if (frame.color.empty() && frame.linear_color.empty()) return;
  const auto [width, height] = frame.resolution;
  const double scale =
      std::min(static_cast<double>(picture.width) / width, static_cast<double>(picture.height) / height);
  const std::vector<Taps> columns = taps_along(width, picture.width, scale);
  const std::vector<Taps> rows = taps_along(height, picture.height, scale);
  for_each_pixel(frame.resolution, [&](int x, int y, size_t pixel) {
    glm::vec3 behind(0);
    for (size_t row = 0; row < rows[y].weights.size(); ++row) {
      const uint8_t* texel = &picture.rgba[4 * ((rows[y].first + row) * picture.width + columns[x].first)];
      for (const float weight : columns[x].weights) {
        behind += glm::vec3(texel[0], texel[1], texel[2]) * (weight * rows[y].weights[row]);
        texel += 4;
      }
    }
    if (!frame.color.empty()) {
      uint8_t* rgba = &frame.color[4 * pixel];
      const float alpha = static_cast<float>(std::exchange(rgba[3], 255)) / 255;
      for (int i = 0; i < 3; ++i)
        rgba[i] = static_cast<uint8_t>(std::lrint(std::lerp(behind[i], static_cast<float>(rgba[i]), alpha)));
    }
    if (!frame.linear_color.empty()) {
      float* rgba = &frame.linear_color[4 * pixel];
      const float clear = 1 - std::exchange(rgba[3], 1.0F);
      for (int i = 0; i < 3; ++i) rgba[i] += clear * scene::srgb_to_linear(behind[i] / 255);
    }
  });
}

}  // namespace penumbra::render
