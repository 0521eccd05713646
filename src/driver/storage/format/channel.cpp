// Scalar conversions of single channels.
#include "format/channel.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>

#include "format/conversion.hpp"
#include "format/srgb_curve.hpp"

namespace penumbra::format {
namespace {

constexpr uint32_t kFloatInfinity = 0x7F800000;
constexpr uint32_t kSmallestNormalHalf = 113U << 23;  // As a float's bits.
constexpr uint32_t kExponentRebias = 112U << 23;      // From a 5-bit exponent to an 8-bit one.

// `magnitude` has five bits of exponent above its mantissa.
uint32_t widen_magnitude(uint32_t magnitude, int mantissa_bits) {
  const uint32_t exponent = magnitude >> mantissa_bits;
  const uint32_t shifted = magnitude << (23 - mantissa_bits);
  if (exponent == 0) {
    return std::bit_cast<uint32_t>(std::bit_cast<float>(shifted + kSmallestNormalHalf) -
                                   std::bit_cast<float>(kSmallestNormalHalf));
  }
  if (exponent < 31) return shifted + kExponentRebias;
  const uint32_t special = shifted | kFloatInfinity;
  return special == kFloatInfinity ? special : special | 0x400000;  // A NaN becomes quiet, as in hardware.
}

// Rounds a finite float's magnitude to the nearest, ties to even. The result may exceed the narrow format's range.
uint32_t narrow_magnitude(uint32_t magnitude, int mantissa_bits) {
  const int dropped = 23 - mantissa_bits;
  if (magnitude < kSmallestNormalHalf) {
    const uint32_t aligner = static_cast<uint32_t>(113 + dropped) << 23;  // Its last place is the narrow denormal's.
    return std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + std::bit_cast<float>(aligner)) - aligner;
  }
  return (magnitude - kExponentRebias + max_of_bits(dropped - 1) + ((magnitude >> dropped) & 1)) >> dropped;
}

constexpr std::array<float, 256> make_srgb_table() {
  std::array<float, 256> table{};
  for (size_t code = 0; code < table.size(); ++code) table[code] = static_cast<float>(exact_linear_of(code));
  return table;
}

float power_of_two(int exponent) { return std::bit_cast<float>(static_cast<uint32_t>(127 + exponent) << 23); }

}  // namespace

constinit const std::array<float, 256> kSrgbToLinear = make_srgb_table();

float unorm_to_float(uint32_t value, int bits) {
  if (bits > 16) return static_cast<float>(static_cast<double>(value) / max_of_bits(bits));
  return static_cast<float>(value) * (1.0F / static_cast<float>(max_of_bits(bits)));
}

float snorm_to_float(int32_t value, int bits) {
  if (bits > 16) return std::max(-1.0F, static_cast<float>(static_cast<double>(value) / max_of_bits(bits - 1)));
  return std::max(-1.0F, static_cast<float>(value) * (1.0F / static_cast<float>(max_of_bits(bits - 1))));
}

uint32_t float_to_unorm(float value, int bits) {
  if (bits > 24) return static_cast<uint32_t>(std::nearbyint(static_cast<double>(saturate(value)) * max_of_bits(bits)));
  return static_cast<uint32_t>(std::nearbyint(saturate(value) * static_cast<float>(max_of_bits(bits))));
}

int32_t float_to_snorm(float value, int bits) {
  const auto magnitude = static_cast<int32_t>(float_to_unorm(std::fabs(value), bits - 1));
  return value < 0.0F ? -magnitude : magnitude;
}

float half_to_float(uint16_t half) {
  return std::bit_cast<float>(widen_magnitude(half & 0x7FFFU, 10) | ((half & 0x8000U) << 16));
}

uint16_t float_to_half(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & 0x7FFFFFFF;
  const uint32_t half = magnitude > kFloatInfinity ? 0x7E00 | ((magnitude >> 13) & 0x3FF)
                                                   : std::min(narrow_magnitude(magnitude, 10), 0x7C00U);
  return static_cast<uint16_t>(half | ((bits >> 16) & 0x8000));
}

float small_float_to_float(uint32_t value, int bits) { return std::bit_cast<float>(widen_magnitude(value, bits - 5)); }

uint32_t float_to_small_float(float value, int bits) {
  const auto word = std::bit_cast<uint32_t>(value);
  const uint32_t infinity = 31U << (bits - 5);
  if ((word & 0x7FFFFFFF) > kFloatInfinity) return max_of_bits(bits);
  if (word == kFloatInfinity) return infinity;
  if (word > kFloatInfinity) return 0;  // Negative.
  return std::min(narrow_magnitude(word, bits - 5), infinity - 1);
}

std::array<float, 3> rgb9e5_to_floats(uint32_t texel) {
  const float scale = power_of_two(static_cast<int>(texel >> 27) - 24);
  return {static_cast<float>(texel & 511) * scale, static_cast<float>((texel >> 9) & 511) * scale,
          static_cast<float>((texel >> 18) & 511) * scale};
}

// GL 3.3 core, section 3.8.3, "Encoding of Special Internal Formats".
uint32_t floats_to_rgb9e5(const std::array<float, 3>& rgb) {
  std::array<float, 3> clamped{};
  for (size_t i = 0; i < 3; ++i) clamped[i] = rgb[i] > 0.0F ? std::min(rgb[i], 65408.0F) : 0.0F;
  // Adding half of the mantissa's last place carries into the exponent just when rounding would.
  const uint32_t largest = std::bit_cast<uint32_t>(std::max({clamped[0], clamped[1], clamped[2]})) + (1U << 14);
  const int exponent = std::max(static_cast<int>(largest >> 23) - 111, 0);
  uint32_t texel = static_cast<uint32_t>(exponent) << 27;
  for (size_t i = 0; i < 3; ++i) {
    const auto halves = static_cast<uint32_t>(clamped[i] * power_of_two(25 - exponent));
    texel |= ((halves + 1) >> 1) << (9 * i);
  }
  return texel;
}

uint8_t linear_to_srgb8(float linear) {
  const float clamped = saturate(linear);
  const float root = std::sqrt(std::sqrt(clamped));
  float code = kSrgbCurve.back();
  for (size_t power = kSrgbCurve.size() - 1; power-- > 0;) code = code * root + kSrgbCurve[power];
  return static_cast<uint8_t>(std::nearbyint(clamped <= kSrgbKnee ? clamped * kSrgbToeSlope : code));
}

uint32_t depth_to_key(Format format, float depth) {
  const float clamped = saturate(depth);
  if (format == Format::kZ32F) return std::bit_cast<uint32_t>(clamped);
  if (format != Format::kZ32) return float_to_unorm(clamped, info(format).bits[0]);
  return clamped == 1.0F ? max_of_bits(32) : static_cast<uint32_t>(std::nearbyint(clamped * 0x1p32F));
}

float key_to_depth(Format format, uint32_t key) {
  if (format == Format::kZ32F) return std::bit_cast<float>(key);
  return static_cast<float>(key) / static_cast<float>(max_of_bits(info(format).bits[0]));
}

uint32_t convert_key(Format from, uint32_t key, Format to) {
  if (from == to) return key;
  if (from == Format::kZ32F || to == Format::kZ32F) return depth_to_key(to, key_to_depth(from, key));
  return rescale_unorm(key, info(from).bits[0], info(to).bits[0]);
}

}  // namespace penumbra::format
