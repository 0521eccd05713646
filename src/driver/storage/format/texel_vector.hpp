// Sixteen texels of any format, to and from a vector for each of R, G, B and A. For *.simd.cpp files alone.
//
// Texels come as info.words() vectors of 32-bit words; one of 1 or 2 bytes lies in the low bits, and the bits above it
// are ignored. Channels are floats, or for integer and stencil formats the bits of integers.
// Results equal unpack_texel() and pack_texel() bit for bit.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/simd.hpp"
#include "format/channel.hpp"
#include "format/format.hpp"

namespace penumbra::format {
inline namespace PENUMBRA_ISA {

using simd::VFloat;
using simd::VInt;
using simd::VUint;

PENUMBRA_INLINE VFloat saturate(VFloat value) { return simd::clamp(value, VFloat(0.0F), VFloat(1.0F)); }

// `codes` are 0 to 255.
PENUMBRA_INLINE VFloat srgb8_to_linear(VInt codes) { return simd::look_up(kSrgbToLinear, codes); }

PENUMBRA_INLINE VInt linear_to_srgb8(VFloat linear) {
  const VFloat clamped = saturate(linear);
  const VFloat root = simd::sqrt(simd::sqrt(clamped));
  VFloat code = kSrgbCurve.back();
#pragma unroll
  for (size_t power = kSrgbCurve.size() - 1; power-- > 0;) code = code * root + kSrgbCurve[power];
  return simd::round_to_int(simd::select(clamped <= kSrgbKnee, clamped * kSrgbToeSlope, code));
}

// Five bits of exponent above a mantissa, as in halves and the floats of 11 and 10 bits.
PENUMBRA_INLINE VUint widen_magnitudes(VUint magnitude, int mantissa_bits) {
  const VUint shifted = magnitude << (23 - mantissa_bits);
  const auto denormal = simd::bit_cast<VUint>(simd::bit_cast<VFloat>(shifted + (113U << 23)) - 0x1p-14F);
  const VUint special = shifted | simd::select(shifted > (31U << 23), VUint(0x7FC00000), VUint(0x7F800000));
  return simd::select(shifted < (1U << 23), denormal,
                      simd::select(shifted < (31U << 23), shifted + (112U << 23), special));
}

PENUMBRA_INLINE VUint narrow_magnitudes(VUint magnitude, int mantissa_bits) {
  const int dropped = 23 - mantissa_bits;
  const uint32_t aligner = static_cast<uint32_t>(113 + dropped) << 23;
  const VUint denormal =
      simd::bit_cast<VUint>(simd::bit_cast<VFloat>(magnitude) + simd::bit_cast<float>(aligner)) - aligner;
  const VUint normal = (magnitude - (112U << 23) + max_of_bits(dropped - 1) + ((magnitude >> dropped) & 1)) >> dropped;
  return simd::select(magnitude < (113U << 23), denormal, normal);
}

// From the low 16 bits of each lane.
PENUMBRA_INLINE VFloat half_to_float(VUint halves) {
#ifdef PENUMBRA_CONVERTS_HALVES
  return simd::from_halves(halves);
#else
  return simd::bit_cast<VFloat>(widen_magnitudes(halves & 0x7FFF, 10) | ((halves & 0x8000) << 16));
#endif
}

PENUMBRA_INLINE VUint float_to_half(VFloat floats) {
#ifdef PENUMBRA_CONVERTS_HALVES
  return simd::to_halves(floats);
#else
  const auto bits = simd::bit_cast<VUint>(floats);
  const VUint magnitude = bits & 0x7FFFFFFF;
  return ((bits >> 16) & 0x8000) | simd::select(magnitude > 0x7F800000U, ((magnitude >> 13) & 0x3FF) | 0x7E00,
                                                simd::min(narrow_magnitudes(magnitude, 10), VUint(0x7C00)));
#endif
}

PENUMBRA_INLINE VFloat key_to_depth(const Info& info, VUint keys) {
  if (info.float_key) return simd::bit_cast<VFloat>(keys);
  return simd::convert<VFloat>(keys) / static_cast<float>(max_of_bits(info.bits[0]));
}

PENUMBRA_INLINE VUint depth_to_key(const Info& info, VFloat depth) {
  const VFloat clamped = saturate(depth);
  if (info.float_key) return simd::bit_cast<VUint>(clamped);
  if (info.bits[0] < 32) {
    return simd::bit_cast<VUint>(simd::round_to_int(clamped * static_cast<float>(max_of_bits(info.bits[0]))));
  }
  const VFloat scaled = clamped * 0x1p32F;
  const VInt key = simd::round_to_int(simd::select(clamped >= 0.5F, scaled - 0x1p32F, scaled));
  return simd::bit_cast<VUint>(key | (clamped == 1.0F));
}

// Any format at all. sRGB is decoded and encoded if info.srgb is set; padding is written as zeros.
void decode_texels(const Info& info, const VUint* words, VFloat* rgba);
void encode_texels(const Info& info, const VFloat* rgba, VUint* words);

// Sixteen texels that lie side by side, of 1, 2, 4, 8 or 16 bytes.
PENUMBRA_INLINE void load_texels(size_t bytes, const void* texels, VUint* words) {
  const auto* from = static_cast<const char*>(texels);
  if (bytes == 4) {
    words[0] = simd::load<VUint>(from);
  } else if (bytes == 1) {
    words[0] = simd::convert<VUint>(simd::load<simd::Vector<uint8_t>>(from));
  } else if (bytes == 2) {
    words[0] = simd::convert<VUint>(simd::load<simd::Vector<uint16_t>>(from));
  } else if (bytes == 8) {
    const auto pairs = simd::load<simd::Vector<uint32_t, 32>>(from);
    words[0] = pairs.even;
    words[1] = pairs.odd;
  } else {
    VFloat columns[4];
    simd::load_transposed([from](ptrdiff_t lane) { return from + 16 * lane; }, columns);
    for (int i = 0; i < 4; ++i) words[i] = simd::bit_cast<VUint>(columns[i]);
  }
}

PENUMBRA_INLINE void store_texels(size_t bytes, const VUint* words, void* texels) {
  auto* to = static_cast<char*>(texels);
  if (bytes == 4) {
    simd::store(to, words[0]);
  } else if (bytes == 1) {
    simd::store(to, simd::convert<simd::Vector<uint8_t>>(words[0]));
  } else if (bytes == 2) {
    simd::store(to, simd::convert<simd::Vector<uint16_t>>(words[0]));
  } else if (bytes == 8) {
    simd::store(to,
                __builtin_shufflevector(words[0], words[1], 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    simd::store(to + 64, __builtin_shufflevector(words[0], words[1], 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14,
                                                 30, 15, 31));
  } else {
    simd::store_transposed([to](ptrdiff_t lane) { return to + 16 * lane; }, simd::bit_cast<VFloat>(words[0]),
                           simd::bit_cast<VFloat>(words[1]), simd::bit_cast<VFloat>(words[2]),
                           simd::bit_cast<VFloat>(words[3]));
  }
}

}  // namespace PENUMBRA_ISA
}  // namespace penumbra::format
