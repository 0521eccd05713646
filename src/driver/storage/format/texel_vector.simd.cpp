// Decodes and encodes sixteen texels of any format.
#include "format/texel_vector.hpp"

#include <cstddef>
#include <cstdint>

#include "base/simd.hpp"
#include "format/channel.hpp"
#include "format/format.hpp"

namespace penumbra::format {
inline namespace PENUMBRA_ISA {
namespace {

using simd::bit_cast;
using simd::convert;
using simd::select;
using simd::VDouble;

PENUMBRA_INLINE VFloat powers_of_two(VInt exponent) { return bit_cast<VFloat>((exponent + 127) << 23); }

// Only client pixels have 32 normalised bits, which need doubles.
[[gnu::noinline]] VFloat decode_wide_norms(VUint field, bool is_signed) {
  if (!is_signed) return convert<VFloat>(convert<VDouble>(field) / static_cast<double>(max_of_bits(32)));
  const VDouble quotient = convert<VDouble>(bit_cast<VInt>(field)) / static_cast<double>(max_of_bits(31));
  return simd::max(convert<VFloat>(quotient), VFloat(-1.0F));
}

[[gnu::noinline]] VUint encode_wide_unorms(VFloat saturated, int bits) {
  const VDouble scaled = convert<VDouble>(saturated) * static_cast<double>(max_of_bits(bits));
  return convert<VUint>(bit_cast<simd::Vector<uint64_t>>(scaled + 0x1p52));  // The sum's low bits are the integer.
}

PENUMBRA_INLINE VFloat decode_floats(VUint word, VUint field, int bits) {
  if (bits == 32) return bit_cast<VFloat>(field);
  if (bits == 16) return half_to_float(field);
  if (bits == 9) return convert<VFloat>(bit_cast<VInt>(field)) * powers_of_two(bit_cast<VInt>(word >> 27) - 24);
  return bit_cast<VFloat>(widen_magnitudes(field, bits - 5));
}

PENUMBRA_INLINE VFloat decode_channels(const Info& info, size_t channel, const VUint* words) {
  const int bits = info.bits[channel];
  const VUint word = words[info.offset[channel] / 32];
  const VUint topmost = word << (32 - bits - info.offset[channel] % 32);
  const VUint field = topmost >> (32 - bits);
  switch (info.kind) {
    case Kind::kUnorm:
      if (info.srgb && channel < 3) return srgb8_to_linear(bit_cast<VInt>(field));
      if (bits == 32) return decode_wide_norms(field, false);
      return convert<VFloat>(bit_cast<VInt>(field)) * (1.0F / static_cast<float>(max_of_bits(bits)));
    case Kind::kSnorm: {
      if (bits == 32) return decode_wide_norms(field, true);
      const auto value = convert<VFloat>(bit_cast<VInt>(topmost) >> (32 - bits));
      return simd::max(value * (1.0F / static_cast<float>(max_of_bits(bits - 1))), VFloat(-1.0F));
    }
    case Kind::kSint:
      return bit_cast<VFloat>(bit_cast<VInt>(topmost) >> (32 - bits));
    case Kind::kFloat:
      return decode_floats(word, field, bits);
    case Kind::kDepth:
      return key_to_depth(info, word);
    default:
      return bit_cast<VFloat>(field);
  }
}

PENUMBRA_INLINE VUint encode_unorms(VFloat value, int bits) {
  if (bits > 24) return encode_wide_unorms(saturate(value), bits);
  return bit_cast<VUint>(simd::round_to_int(saturate(value) * static_cast<float>(max_of_bits(bits))));
}

PENUMBRA_INLINE VUint encode_floats(VFloat value, int bits) {
  const auto word = bit_cast<VUint>(value);
  if (bits == 32) return word;
  if (bits == 16) return float_to_half(value);
  const uint32_t infinity = 31U << (bits - 5);
  VUint small = simd::min(narrow_magnitudes(word, bits - 5), VUint(infinity - 1));
  small = select(word == 0x7F800000U, VUint(infinity), select(word > 0x7F800000U, VUint(0), small));
  return select((word & 0x7FFFFFFF) > 0x7F800000U, VUint(max_of_bits(bits)), small);
}

PENUMBRA_INLINE VUint encode_channels(const Info& info, size_t channel, VFloat value) {
  const int bits = info.bits[channel];
  switch (info.kind) {
    case Kind::kUnorm:
      return info.srgb && channel < 3 ? bit_cast<VUint>(linear_to_srgb8(value)) : encode_unorms(value, bits);
    case Kind::kSnorm: {
      const VUint magnitude = encode_unorms(simd::abs(value), bits - 1);
      return select(value < 0.0F, -magnitude, magnitude) & max_of_bits(bits);
    }
    case Kind::kSint: {
      const auto high = static_cast<int32_t>(max_of_bits(bits - 1));
      return bit_cast<VUint>(simd::clamp(bit_cast<VInt>(value), VInt(-high - 1), VInt(high))) & max_of_bits(bits);
    }
    case Kind::kFloat:
      return encode_floats(value, bits);
    case Kind::kDepth:
      return depth_to_key(info, value);
    default:
      return simd::min(bit_cast<VUint>(value), VUint(max_of_bits(bits)));
  }
}

VUint encode_shared_exponents(const VFloat* rgba) {
  VFloat clamped[3];
  for (int i = 0; i < 3; ++i) clamped[i] = simd::clamp(rgba[i], VFloat(0.0F), VFloat(65408.0F));
  const VInt largest = bit_cast<VInt>(simd::max(clamped[0], simd::max(clamped[1], clamped[2]))) + (1 << 14);
  const VInt exponent = simd::max((largest >> 23) - 111, VInt(0));
  VUint texel = bit_cast<VUint>(exponent) << 27;
  for (int i = 0; i < 3; ++i) {
    const auto halves = bit_cast<VUint>(simd::truncate_to_int(clamped[i] * powers_of_two(25 - exponent)));
    texel |= ((halves + 1) >> 1) << (9 * i);
  }
  return texel;
}

}  // namespace

void decode_texels(const Info& info, const VUint* words, VFloat* rgba) {
  const bool holds_integers = info.is_integer() || info.kind == Kind::kStencil;
#pragma unroll
  for (size_t channel = 0; channel < 4; ++channel) {
    const VFloat absent = channel < 3 ? VFloat(0.0F) : holds_integers ? bit_cast<VFloat>(VInt(1)) : VFloat(1.0F);
    rgba[channel] = info.bits[channel] != 0 ? decode_channels(info, channel, words) : absent;
  }
}

void encode_texels(const Info& info, const VFloat* rgba, VUint* words) {
  if (info.bits[0] == 9) {
    words[0] = encode_shared_exponents(rgba);
    return;
  }
  words[0] = 0;
  if (info.bytes > 4) words[1] = 0;
  if (info.bytes > 8) words[2] = 0;
  if (info.bytes > 12) words[3] = 0;
#pragma unroll
  for (size_t channel = 0; channel < 4; ++channel) {
    if (info.bits[channel] == 0) continue;
    words[info.offset[channel] / 32] |= encode_channels(info, channel, rgba[channel]) << (info.offset[channel] % 32);
  }
}

}  // namespace PENUMBRA_ISA
}  // namespace penumbra::format
