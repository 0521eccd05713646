// Seeded textures of every shape, format and sampling state.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <random>

#include "pipeline/texture.hpp"

namespace penumbra::shader_test {

class Dice {
 public:
  explicit Dice(uint32_t seed) : random_(seed) {}
  int below(int end) { return static_cast<int>(random_() % static_cast<uint32_t>(end)); }
  bool one_in(int count) { return below(count) == 0; }
  float between(float low, float high) { return low + (high - low) * (static_cast<float>(below(1 << 24)) * 0x1p-24F); }

 private:
  std::mt19937 random_;
};

// The most used shapes, formats and states come up most often. Values lie in [0, 1], or [0, 100] for integers.
pipeline::Texture random_texture(Dice& dice);
// Gives a texture of that shape and format new levels with random texels.
void fill_levels(pipeline::Texture& texture, std::array<int, 3> size, bool mipmapped, Dice& dice);

}  // namespace penumbra::shader_test
