// The depth test without a branch, for Setup::has_narrow_keys.
#pragma once

#include <array>

#include "format/texel_vector.hpp"
#include "raster/setup.hpp"
#include "raster/stamp.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

class KeyTest {
 public:
  PENUMBRA_INLINE explicit KeyTest(const Setup& setup) {
    if (!setup.tests_depth) return;
    is_float_ = setup.depth_info->float_key;
    scale_ = static_cast<float>(format::max_of_bits(setup.depth_info->bits[0]));
    // Keys fit 31 bits, so each comparison is a range of their difference, as unsigned numbers that wrap.
    constexpr uint32_t kHalf = 1U << 31;
    static constexpr std::array<std::array<uint32_t, 2>, 8> kRanges{{{kHalf, 0},
                                                                     {kHalf, kHalf - 1},
                                                                     {0, 0},
                                                                     {kHalf, kHalf},
                                                                     {1, kHalf - 2},
                                                                     {1, ~0U - 1},
                                                                     {0, kHalf - 1},
                                                                     {0, ~0U}}};
    first_passing_ = kRanges[static_cast<int>(setup.state->depth.compare)][0];
    more_passing_ = kRanges[static_cast<int>(setup.state->depth.compare)][1];
  }

  [[nodiscard]] PENUMBRA_INLINE VUint keys_of(VFloat depth) const {
    return is_float_ ? simd::bit_cast<VUint>(depth) : simd::bit_cast<VUint>(simd::round_to_int(depth * scale_));
  }
  [[nodiscard]] PENUMBRA_INLINE VInt passes(VUint keys, VUint stored) const {
    return keys - first_passing_ - stored <= more_passing_;
  }

 private:
  bool is_float_ = false;
  float scale_ = 0;
  uint32_t first_passing_ = 0, more_passing_ = 0;
};

}  // namespace penumbra::raster::PENUMBRA_ISA
