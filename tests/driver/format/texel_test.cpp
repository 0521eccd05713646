// Channels against the specification's formulas, and the vector paths against the scalar ones.
#include "format/texel.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "format/channel.hpp"

namespace penumbra::format {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

std::vector<Format> all_formats() {
  std::vector<Format> formats;
  for (size_t index = 1; index < kFormatCount; ++index) formats.push_back(static_cast<Format>(index));
  return formats;
}

// The value of a float with five bits of exponent and no sign: GL 3.3, sections 2.1.2 to 2.1.4.
double small_float_value(uint32_t code, int mantissa_bits) {
  const int exponent = static_cast<int>(code >> mantissa_bits);
  const double fraction = std::ldexp(code & max_of_bits(mantissa_bits), -mantissa_bits);
  return exponent == 0 ? std::ldexp(fraction, -14) : std::ldexp(1 + fraction, exponent - 15);
}

TEST(Channel, EveryNormalisedCodeSurvivesAFloat) {
  for (const int bits : {1, 2, 3, 4, 5, 6, 8, 10, 16}) {
    EXPECT_EQ(unorm_to_float(max_of_bits(bits), bits), 1.0F) << bits;
    for (uint32_t code = 0; code <= max_of_bits(bits); ++code) {
      ASSERT_NEAR(unorm_to_float(code, bits), static_cast<double>(code) / max_of_bits(bits), 1e-7);
      ASSERT_EQ(float_to_unorm(unorm_to_float(code, bits), bits), code) << bits;
    }
  }
  for (const int bits : {8, 16}) {
    const auto largest = static_cast<int32_t>(max_of_bits(bits - 1));
    EXPECT_EQ(snorm_to_float(largest, bits), 1.0F);
    EXPECT_EQ(snorm_to_float(-largest - 1, bits), -1.0F);
    for (int32_t code = -largest; code <= largest; ++code) {
      ASSERT_EQ(float_to_snorm(snorm_to_float(code, bits), bits), code) << bits;
    }
  }
}

TEST(Channel, NormalisedCodesClampAndTakeNanAsZero) {
  for (const int bits : {8, 16, 24, 32}) {
    EXPECT_EQ(float_to_unorm(kInfinity, bits), max_of_bits(bits));
    EXPECT_EQ(float_to_unorm(-3, bits), 0U);
    EXPECT_EQ(float_to_unorm(kNan, bits), 0U);
    EXPECT_EQ(float_to_snorm(-kInfinity, bits), -static_cast<int32_t>(max_of_bits(bits - 1)));
    EXPECT_EQ(float_to_snorm(kNan, bits), 0);
  }
}

TEST(Channel, HalvesAreExactAndRoundToEven) {
  for (uint32_t code = 0; code < 0x7C00; ++code) {
    const double value = small_float_value(code, 10);
    ASSERT_EQ(half_to_float(code), value);
    ASSERT_EQ(float_to_half(static_cast<float>(-value)), code | 0x8000);
    const auto midway = static_cast<float>((value + small_float_value(code + 1, 10)) / 2);
    ASSERT_EQ(float_to_half(midway), code + code % 2);
  }
  EXPECT_EQ(half_to_float(0x7C00), kInfinity);
  EXPECT_EQ(float_to_half(1e9F), 0x7C00);
  EXPECT_TRUE(std::isnan(half_to_float(float_to_half(kNan))));
}

TEST(Channel, UnsignedFloatsStayFiniteAndLoseTheirSign) {
  for (const int bits : {10, 11}) {
    const uint32_t infinity = 31U << (bits - 5);
    for (uint32_t code = 0; code < infinity; ++code) {
      ASSERT_EQ(small_float_to_float(code, bits), small_float_value(code, bits - 5));
      ASSERT_EQ(float_to_small_float(small_float_to_float(code, bits), bits), code);
    }
    EXPECT_EQ(float_to_small_float(1e30F, bits), infinity - 1);
    EXPECT_EQ(float_to_small_float(kInfinity, bits), infinity);
    EXPECT_EQ(float_to_small_float(-1, bits), 0U);
    EXPECT_TRUE(std::isnan(small_float_to_float(float_to_small_float(kNan, bits), bits)));
  }
}

TEST(Channel, SharedExponentFollowsTheLargestChannel) {
  using Rgb = std::array<float, 3>;
  EXPECT_EQ(floats_to_rgb9e5({1, 0.5F, 0}), (16U << 27) | (128U << 9) | 256U);
  EXPECT_EQ(rgb9e5_to_floats(floats_to_rgb9e5({1e9F, -1, kNan})), (Rgb{65408, 0, 0}));
  // The mantissa rounds up to 512, which takes the next exponent.
  EXPECT_EQ(rgb9e5_to_floats(floats_to_rgb9e5({511.75F, 3, 0})), (Rgb{512, 4, 0}));
}

TEST(Channel, SrgbFollowsItsCurveAndEveryCodeSurvives) {
  for (int code = 0; code < 256; ++code) {
    const double encoded = code / 255.0;
    const double linear = encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
    ASSERT_NEAR(srgb8_to_linear(code), linear, 1e-7);
    ASSERT_EQ(linear_to_srgb8(srgb8_to_linear(code)), code);
  }
}

TEST(DepthKey, SpansItsRangeInOrder) {
  for (const Format format : {Format::kZ16, Format::kZ24, Format::kZ32, Format::kZ32F}) {
    EXPECT_EQ(key_to_depth(format, depth_to_key(format, 7)), 1.0F);
    EXPECT_EQ(depth_to_key(format, -0.0F), 0U);
    EXPECT_EQ(depth_to_key(format, kNan), 0U);
    for (int step = 0; step < 1000; ++step) {
      const float depth = static_cast<float>(step) / 1000;
      ASSERT_LT(depth_to_key(format, depth), depth_to_key(format, depth + 0.001F));
      ASSERT_NEAR(key_to_depth(format, depth_to_key(format, depth)), depth, format == Format::kZ16 ? 8e-6 : 1e-7);
    }
  }
}

TEST(DepthKey, SurvivesAWiderFormat) {
  for (uint32_t key = 0; key < 1U << 24; key += 997) {
    ASSERT_EQ(convert_key(Format::kZ32, convert_key(Format::kZ24, key, Format::kZ32), Format::kZ24), key);
  }
  EXPECT_EQ(convert_key(Format::kZ16, 0xFFFF, Format::kZ32), 0xFFFFFFFFU);
}

TEST(Texel, AbsentChannelsReadAsOpaqueBlack) {
  const uint32_t ones = 0xFFFFFFFF;
  EXPECT_EQ(unpack_floats(Format::kR8, &ones), (Float4{1, 0, 0, 1}));
  EXPECT_EQ(unpack_floats(Format::kA8Snorm, "\x81"), (Float4{0, 0, 0, -1}));
  EXPECT_EQ(unpack_texel(Format::kRg8I, &ones), (Word4{ones, ones, 0, 1}));
  EXPECT_EQ(unpack_floats(Format::kBgrx8, "\xFF\0\0\0"), (Float4{0, 0, 1, 1}));
}

// Not a multiple of the vector's width, so that a row's end is covered.
constexpr size_t kRowTexels = 203;

TEST(Row, UnpacksAsSingleTexelsDo) {
  std::mt19937 random(1);
  for (const Format format : all_formats()) {
    std::vector<uint8_t> texels(kRowTexels * info(format).bytes);
    for (uint8_t& byte : texels) byte = static_cast<uint8_t>(random());
    std::vector<Word4> row(kRowTexels);
    unpack_row(format, texels.data(), std::span(row));
    for (size_t x = 0; x < kRowTexels; ++x) {
      ASSERT_EQ(row[x], unpack_texel(format, &texels[x * info(format).bytes])) << static_cast<int>(format);
    }
  }
}

TEST(Row, PacksAsSingleTexelsDo) {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> near_unit(-1.2F, 1.2F);
  std::vector<Word4> row(kRowTexels);
  for (Word4& rgba : row) {
    for (uint32_t& word : rgba) {
      word = random() % 2 == 0 ? std::bit_cast<uint32_t>(near_unit(random)) : random() >> (random() % 4 * 8);
    }
  }
  for (const Format format : all_formats()) {
    std::vector<uint8_t> texels(kRowTexels * info(format).bytes);
    pack_row(format, std::span<const Word4>(row), texels.data());
    for (size_t x = 0; x < kRowTexels; ++x) {
      // Padding may hold anything, so the two are compared as they read.
      const TexelBits single = pack_texel(format, row[x]);
      ASSERT_EQ(unpack_texel(format, &texels[x * info(format).bytes]), unpack_texel(format, single.data()))
          << static_cast<int>(format);
    }
  }
}

}  // namespace
}  // namespace penumbra::format
