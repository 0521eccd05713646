// Combines a shader's colours with stored texels. GL 3.3, sections 4.1.7 to 4.1.10.
#pragma once

#include "format/texel_vector.hpp"
#include "raster/setup.hpp"
#include "raster/stamp.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// One draw buffer's colour for sixteen fragments, in the form that its merge takes.
struct SourceColor {
  VUint words[4];  // Encoded. For Merge::kBlendBytes: the colour with its alpha, then the second colour.
  VFloat rgba[4], second_rgba[4];
};

PENUMBRA_INLINE void read_color(const Row* outputs, const ColorRows& rows, VFloat one, VFloat* rgba) {
#pragma unroll
  for (int channel = 0; channel < 4; ++channel)
    rgba[channel] = rows[channel] != kNoRow ? simd::load<VFloat>(&outputs[rows[channel]]) : channel == 3 ? one : 0.0F;
}

// Equals format::encode_texels, except that padding holds alpha.
PENUMBRA_INLINE VUint encode_four_bytes(const format::Info& info, const VFloat* rgba) {
  const auto byte = [&](int channel) {
    return simd::bit_cast<VUint>(simd::round_to_int(format::saturate(rgba[channel]) * 255.0F));
  };
  return byte(0) << info.offset[0] | byte(1) << 8 | byte(2) << info.offset[2] | byte(3) << 24;
}

void prepare_source(const Setup& setup, const ColorOutput& output, const Row* outputs, SourceColor& source);

// Replaces `texels` by the result, write mask included.
void merge_texels(const Setup& setup, const ColorOutput& output, const SourceColor& source, VUint* texels);

}  // namespace penumbra::raster::PENUMBRA_ISA
