// Both ways go through tables.
#include "render/lighting/srgb_pictures.hpp"

#include <algorithm>
#include <array>

#include "scene/model.hpp"

namespace penumbra::render {
namespace {

class SrgbTables {
 public:
  SrgbTables() {
    for (size_t i = 0; i < linear_.size(); ++i) linear_[i] = scene::srgb_to_linear(static_cast<float>(i) / 255);
    size_t byte = 0;
    for (size_t step = 0; step <= kSteps; ++step) {
      while (byte < 255 && static_cast<float>(2 * step) > (linear_[byte] + linear_[byte + 1]) * kSteps) ++byte;
      encoded_[step] = static_cast<uint8_t>(byte);
    }
  }

  [[nodiscard]] float decode(uint8_t byte) const { return linear_[byte]; }
  [[nodiscard]] uint8_t encode(float linear) const { return encoded_[std::lrint(std::min(linear, 1.0F) * kSteps)]; }

 private:
  static constexpr size_t kSteps = 8192;  // Over two for the smallest difference between bytes.
  std::array<float, 256> linear_{};
  std::array<uint8_t, kSteps + 1> encoded_{};
};

}  // namespace

void divide_by_alpha_in_linear_light(std::span<uint8_t> rgba) {
  const SrgbTables tables;
  for (size_t i = 0; i < rgba.size(); i += 4) {
    const uint8_t alpha = rgba[i + 3];
    if (alpha == 0 || alpha == 255) continue;
    for (uint8_t& channel : rgba.subspan(i, 3))
      channel = tables.encode(tables.decode(channel) * 255 / static_cast<float>(alpha));
  }
}

void PictureMean::add(std::span<const uint8_t> rgba, float weight) {
  const SrgbTables tables;
  for (size_t i = 0; i < sum_.size(); ++i)
    sum_[i] += weight * (i % 4 == 3 ? static_cast<float>(rgba[i]) : tables.decode(rgba[i]));
}

void PictureMean::add(std::span<const float> rgba, float weight) {
  for (size_t i = 0; i < sum_.size(); ++i) sum_[i] += weight * rgba[i];
}

std::vector<uint8_t> PictureMean::encoded() const {
  const SrgbTables tables;
  std::vector<uint8_t> rgba(sum_.size());
  for (size_t i = 0; i < sum_.size(); ++i)
    rgba[i] = i % 4 == 3 ? static_cast<uint8_t>(std::lrint(sum_[i])) : tables.encode(sum_[i]);
  return rgba;
}

}  // namespace penumbra::render
