// Conversions of one channel between its stored bits and a float. These define the bits that every vector path gives.
#pragma once

#include <array>
#include <cstdint>

#include "format/format.hpp"

namespace penumbra::format {

// The largest value of that many bits, 0 to 32.
constexpr uint32_t max_of_bits(int bits) { return static_cast<uint32_t>((uint64_t{1} << bits) - 1); }

constexpr int32_t sign_extend(uint32_t value, int bits) {
  return static_cast<int32_t>(value << (32 - bits)) >> (32 - bits);
}

// NaN becomes 0, and so does -0.
constexpr float saturate(float value) { return value > 0.0F ? (value < 1.0F ? value : 1.0F) : 0.0F; }

// Encoding clamps, takes NaN as 0, and rounds to the nearest, ties to even. `bits` is 1 to 32.
float unorm_to_float(uint32_t value, int bits);
float snorm_to_float(int32_t value, int bits);
uint32_t float_to_unorm(float value, int bits);
int32_t float_to_snorm(float value, int bits);

float half_to_float(uint16_t half);
uint16_t float_to_half(float value);

// The floats of 11 or 10 bits in kR11G11B10F. They have no sign; finite values stay finite.
float small_float_to_float(uint32_t value, int bits);
uint32_t float_to_small_float(float value, int bits);

std::array<float, 3> rgb9e5_to_floats(uint32_t texel);
uint32_t floats_to_rgb9e5(const std::array<float, 3>& rgb);

extern const std::array<float, 256> kSrgbToLinear;
inline float srgb8_to_linear(uint8_t code) { return kSrgbToLinear[code]; }
uint8_t linear_to_srgb8(float linear);

// Above kSrgbKnee, the code is this polynomial in the fourth root, lowest power first, to within 0.005.
constexpr float kSrgbKnee = 0.0031308F;
constexpr float kSrgbToeSlope = 12.92F * 255.0F;
constexpr std::array<float, 6> kSrgbCurve = {-15.7332525F, 42.1606445F, 317.21701F,
                                             -142.532318F, 70.1941452F, -16.3090363F};

// Depth is clamped to [0, 1]. Z16 and Z24 keys are the float product with the largest key, rounded to the nearest.
uint32_t depth_to_key(Format format, float depth);
float key_to_depth(Format format, uint32_t key);
// Keeps all the precision that the two formats share.
uint32_t convert_key(Format from, uint32_t key, Format to);

}  // namespace penumbra::format
