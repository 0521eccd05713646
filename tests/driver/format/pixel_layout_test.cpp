// Client pixels, to and from storage.
#include "format/pixel_layout.hpp"

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace penumbra::format {
namespace {

Float4 read_one(const PixelLayout& layout, uint32_t pixel) {
  Float4 rgba{};
  read_pixels(layout, &pixel, std::span(&rgba, 1));
  return rgba;
}

TEST(PixelLayout, PackedTypesStartAtTheEndThatTheirNameSays) {
  struct Case {
    Components components;
    PixelType type;
    uint32_t first_component;
  };
  constexpr Components kRgb = Components::kRgb;
  constexpr Components kRgba = Components::kRgba;
  for (const Case& packed : std::initializer_list<Case>{{kRgb, PixelType::k332, 0xE0},
                                                        {kRgb, PixelType::k233Rev, 0x07},
                                                        {kRgb, PixelType::k565, 0xF800},
                                                        {kRgb, PixelType::k565Rev, 0x1F},
                                                        {kRgba, PixelType::k4444, 0xF000},
                                                        {kRgba, PixelType::k4444Rev, 0xF},
                                                        {kRgba, PixelType::k5551, 0xF800},
                                                        {kRgba, PixelType::k1555Rev, 0x1F},
                                                        {kRgba, PixelType::k8888, 0xFF000000},
                                                        {kRgba, PixelType::k8888Rev, 0xFF},
                                                        {kRgba, PixelType::k1010102, 0xFFC00000},
                                                        {kRgba, PixelType::k2101010Rev, 0x3FF},
                                                        {kRgb, PixelType::k10F11F11FRev, 15 << 6},
                                                        {kRgb, PixelType::k5999Rev, (16U << 27) | 256}}) {
    const Float4 red{1, 0, 0, packed.components == kRgb ? 1.0F : 0.0F};
    EXPECT_EQ(read_one({packed.components, packed.type}, packed.first_component), red) << static_cast<int>(packed.type);
    uint32_t written = 0;
    write_pixels({packed.components, packed.type}, std::span(&red, 1), &written);
    EXPECT_EQ(written, packed.first_component) << static_cast<int>(packed.type);
  }
}

TEST(PixelLayout, ComponentsLandInTheirChannels) {
  EXPECT_EQ(read_one({Components::kBgra}, 0x000000FF), (Float4{0, 0, 1, 0}));
  EXPECT_EQ(read_one({Components::kAbgr}, 0x000000FF), (Float4{0, 0, 0, 1}));
  EXPECT_EQ(read_one({Components::kGreen}, 0xFF), (Float4{0, 1, 0, 1}));
  EXPECT_EQ(read_one({Components::kLuminanceAlpha}, 0x00FF), (Float4{1, 1, 1, 0}));
  EXPECT_EQ(read_one({Components::kRgb, PixelType::k565, false, true}, 0x00F8), (Float4{1, 0, 0, 1}));
}

// The vectors have no slack, so a sanitizer sees any access past a row's end.
TEST(PixelLayout, ThreeBytePixelsOfEveryWidthStayInsideTheirRows) {
  for (size_t width = 1; width < 70; ++width) {
    std::vector<uint8_t> pixels(3 * width);
    std::iota(pixels.begin(), pixels.end(), 1);
    for (const Format format : {Format::kRgba8, Format::kRgba16, Format::kRgbx32F}) {
      std::vector<uint8_t> texels(width * info(format).bytes);
      pixels_to_texels({Components::kBgr}, {pixels.data()}, format, {texels.data()}, width, 1);
      const Float4 last = unpack_floats(format, &texels[texels.size() - info(format).bytes]);
      ASSERT_NEAR(last[0] * 255, pixels.back(), 1e-3);
      ASSERT_EQ(last[3], 1.0F);
      std::vector<uint8_t> again(pixels.size() + 1, 0xEE);
      texels_to_pixels(format, {texels.data()}, {Components::kBgr}, {again.data()}, width, 1);
      ASSERT_EQ(again.back(), 0xEE);
      again.pop_back();
      ASSERT_EQ(again, pixels);
    }
  }
}

TEST(PixelLayout, IntegersClampToTheRangeOfTheirDestination) {
  const std::array<int32_t, 4> pixel{-5, 100, 300, -300};
  const PixelLayout ints{Components::kRgba, PixelType::kInt32, true};
  std::array<uint8_t, 4> unsigned_texel{};
  pixels_to_texels(ints, {pixel.data()}, Format::kRgba8UI, {unsigned_texel.data()}, 1, 1);
  EXPECT_EQ(unsigned_texel, (std::array<uint8_t, 4>{0, 100, 255, 0}));
  std::array<int8_t, 4> signed_texel{};
  pixels_to_texels(ints, {pixel.data()}, Format::kRgba8I, {signed_texel.data()}, 1, 1);
  EXPECT_EQ(signed_texel, (std::array<int8_t, 4>{-5, 100, 127, -128}));
  const uint32_t huge = 0xF0000000;
  int32_t read = 0;
  texels_to_pixels(Format::kR32UI, {&huge}, {Components::kRed, PixelType::kInt32, true}, {&read}, 1, 1);
  EXPECT_EQ(read, INT32_MAX);
}

TEST(PixelLayout, DepthAndStencilShareAWordWithoutLoss) {
  for (const bool swap_bytes : {false, true}) {
    const PixelLayout layout{Components::kDepthStencil, PixelType::kDepth24Stencil8, false, swap_bytes};
    const uint32_t pixel = swap_bytes ? 0x42FDFFFF : 0xFFFFFD42;
    uint32_t key = 0;
    uint8_t stencil = 0;
    pixels_to_texels(layout, {&pixel}, Format::kZ24, {&key}, 1, 1);
    pixels_to_texels(layout, {&pixel}, Format::kS8, {&stencil}, 1, 1);
    EXPECT_EQ(key, 0xFFFFFDU);
    EXPECT_EQ(stencil, 0x42);
    uint32_t again = 0x12345678;
    texels_to_pixels(Format::kS8, {&stencil}, layout, {&again}, 1, 1);
    texels_to_pixels(Format::kZ24, {&key}, layout, {&again}, 1, 1);
    EXPECT_EQ(again, pixel);
  }
}

TEST(PixelLayout, ThirtyTwoBitDepthKeepsBitsThatAFloatWouldLose) {
  const PixelLayout layout{Components::kDepth, PixelType::kUint32};
  const uint32_t pixel = 0x89ABCDEF;
  uint32_t key = 0;
  uint32_t again = 0;
  pixels_to_texels(layout, {&pixel}, Format::kZ32, {&key}, 1, 1);
  texels_to_pixels(Format::kZ32, {&key}, layout, {&again}, 1, 1);
  EXPECT_EQ(again, pixel);
}

}  // namespace
}  // namespace penumbra::format
