// Arithmetic on pictures of RGBA. Bytes are in sRGB, and it is done in linear light all the same.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace penumbra::render {

void divide_by_alpha_in_linear_light(std::span<uint8_t> rgba);

class PictureMean {
 public:
  explicit PictureMean(size_t pixels) : sum_(4 * pixels) {}

  void add(std::span<const uint8_t> rgba, float weight);
  void add(std::span<const float> rgba, float weight);
  [[nodiscard]] std::vector<float> linear() { return std::move(sum_); }
  [[nodiscard]] std::vector<uint8_t> encoded() const;

 private:
  std::vector<float> sum_;
};

}  // namespace penumbra::render
