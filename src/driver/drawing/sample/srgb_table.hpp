// sRGB codes as linear light in 15 bits, for the fixed-point filter.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "format/srgb_curve.hpp"

namespace penumbra::sample {

inline constexpr int kLinear15Max = 32767;

alignas(64) inline constexpr std::array<uint16_t, 256> kSrgbToLinear15 = [] {
  std::array<uint16_t, 256> table{};
  for (size_t code = 0; code < table.size(); ++code) {
    table[code] = static_cast<uint16_t>((static_cast<int>(format::exact_linear_of(code) * 2 * kLinear15Max) + 1) / 2);
  }
  return table;
}();

}  // namespace penumbra::sample
