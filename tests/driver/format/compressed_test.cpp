// Blocks built bit by bit from the specifications' tables, and the encoders' error.
#include "format/compressed.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace penumbra::format {
namespace {

using Bytes4 = std::array<uint8_t, 4>;

// Texel (x, y) is at 4 * y + x.
template <typename Texel = Bytes4>
std::array<Texel, 16> decode(Compression compression, std::array<uint64_t, 2> block) {
  std::array<Texel, 16> texels{};
  decode_blocks(compression, {block.data()}, {texels.data(), 4 * sizeof(Texel)}, 4, 4);
  return texels;
}

// ETC's tables number the bits of a big-endian word.
uint64_t etc(uint64_t bits) { return __builtin_bswap64(bits); }
constexpr uint64_t at(int lowest_bit, uint64_t value) { return value << lowest_bit; }

// The first four texels take the indices 0 to 3.
constexpr uint64_t kRedThenBlue = at(32, 0xE4) | at(16, 0x001F) | 0xF800;
constexpr uint64_t kBlueThenRed = at(32, 0xE4) | at(16, 0xF800) | 0x001F;

TEST(S3tc, FallingEndPointsGiveFourColours) {
  const auto texels = decode(Compression::kDxt1Rgba, {kRedThenBlue});
  EXPECT_EQ(texels[0], (Bytes4{255, 0, 0, 255}));
  EXPECT_EQ(texels[1], (Bytes4{0, 0, 255, 255}));
  EXPECT_EQ(texels[2], (Bytes4{170, 0, 85, 255}));
  EXPECT_EQ(texels[3], (Bytes4{85, 0, 170, 255}));
}

TEST(S3tc, RisingEndPointsGiveAHoleOnlyInDxt1) {
  EXPECT_EQ(decode(Compression::kDxt1Rgba, {kBlueThenRed})[2], (Bytes4{128, 0, 128, 255}));
  EXPECT_EQ(decode(Compression::kDxt1Rgba, {kBlueThenRed})[3], (Bytes4{0, 0, 0, 0}));
  EXPECT_EQ(decode(Compression::kDxt3, {at(12, 0xA), kBlueThenRed})[3], (Bytes4{170, 0, 85, 0xAA}));
}

TEST(Rgtc, RampsHaveEightStepsOrSixAndTheExtremes) {
  constexpr uint64_t kIndices0To7 = at(16, 076543210);
  const auto eight = decode<uint8_t>(Compression::kRgtc1, {kIndices0To7 | at(8, 0) | 70});
  EXPECT_TRUE(std::equal(eight.begin(), eight.begin() + 8, std::array{70, 0, 60, 50, 40, 30, 20, 10}.begin()));
  const auto six = decode<int8_t>(Compression::kRgtc1Signed, {kIndices0To7 | at(8, 25) | (256 - 25)});
  EXPECT_TRUE(std::equal(six.begin(), six.begin() + 8, std::array{-25, 25, -15, -5, 5, 15, -127, 127}.begin()));
}

TEST(Etc2, IndividualModeSplitsTheBlockByItsFlipBit) {
  // Red 15 and 4, tables 0 and 1; texel (0, 1) takes index 3, and the rest index 0.
  constexpr uint64_t kBlock = at(60, 15) | at(56, 4) | at(34, 1) | at(17, 1) | at(1, 1);
  const auto beside = decode(Compression::kEtc2Rgb, {etc(kBlock)});
  EXPECT_EQ(beside[0], (Bytes4{255, 2, 2, 255}));
  EXPECT_EQ(beside[4], (Bytes4{247, 0, 0, 255}));
  EXPECT_EQ(beside[3], (Bytes4{73, 5, 5, 255}));
  const auto stacked = decode(Compression::kEtc2Rgb, {etc(kBlock | at(32, 1))});
  EXPECT_EQ(stacked[3], beside[0]);
  EXPECT_EQ(stacked[12], beside[3]);
}

TEST(Etc2, PunchThroughMakesIndexTwoAHole) {
  // Red 16 with a difference of -1; texel (0, 0) takes index 2.
  constexpr uint64_t kBlock = at(59, 16) | at(56, 7) | at(16, 1);
  const auto holed = decode(Compression::kEtc2RgbA1, {etc(kBlock)});
  EXPECT_EQ(holed[0], (Bytes4{0, 0, 0, 0}));
  EXPECT_EQ(holed[1], (Bytes4{132, 0, 0, 255}));
  const auto opaque = decode(Compression::kEtc2RgbA1, {etc(kBlock | at(33, 1))});
  EXPECT_EQ(opaque[0], (Bytes4{130, 0, 0, 255}));
  EXPECT_EQ(opaque[3], (Bytes4{125, 2, 2, 255}));
}

TEST(Etc2, OverflowingChannelsChooseTheOtherModes) {
  // T: red 0 - 1 overflows. The colours are (3, 0, 0) and (0, 8, 0), and texel (0, 0) takes index 1.
  const auto t = decode(Compression::kEtc2Rgb, {etc(at(56, 7) | at(40, 8) | at(33, 1) | 1)});
  EXPECT_EQ(t[0], (Bytes4{3, 139, 3, 255}));
  EXPECT_EQ(t[1], (Bytes4{51, 0, 0, 255}));
  // H: green 0 - 4 overflows. The first colour (8, 0, 0) is the greater, which makes the distance 6.
  EXPECT_EQ(decode(Compression::kEtc2Rgb, {etc(at(59, 8) | at(50, 1) | at(33, 1))})[0], (Bytes4{142, 6, 6, 255}));
  // Planar: blue 0 - 4 overflows. Green rises to 255 along x, and blue along y.
  const auto planar = decode(Compression::kEtc2Rgb, {etc(at(42, 1) | at(33, 1) | at(25, 127) | 63)});
  EXPECT_EQ(planar[4 * 3 + 1], (Bytes4{0, 64, 191, 255}));
}

TEST(Eac, ModifiersScaleClampAndWiden) {
  // Table 0; texel (0, 0) takes index 7, which is +14, and the rest index 0, which is -3.
  const auto block = [](uint64_t base, uint64_t multiplier) {
    return etc(at(56, base) | at(52, multiplier) | at(45, 7));
  };
  const auto alpha = decode(Compression::kEtc2Rgba, {block(100, 2), 0});
  EXPECT_EQ(alpha[0][3], 128);
  EXPECT_EQ(alpha[1][3], 94);
  EXPECT_EQ(decode<uint16_t>(Compression::kEacR11, {block(250, 15)})[0], 65535);
  EXPECT_EQ(decode<uint16_t>(Compression::kEacR11, {block(0, 0)})[0], 18 << 5);
  EXPECT_EQ(decode<int16_t>(Compression::kEacR11Signed, {block(128, 15)})[1], -32767);
}

TEST(Blocks, AGradientThatEndsInsideABlockIsEncodedClosely) {
  constexpr size_t kWidth = 10;
  constexpr size_t kHeight = 7;
  for (const Compression compression :
       {Compression::kDxt1Rgb, Compression::kDxt3, Compression::kDxt5, Compression::kRgtc1, Compression::kRgtc1Signed,
        Compression::kRgtc2, Compression::kRgtc2Signed, Compression::kBptc}) {
    const Format format = decoded_format(compression);
    const size_t bytes = info(format).bytes;
    const auto stride = static_cast<ptrdiff_t>(kWidth * bytes);
    std::vector<uint8_t> texels(kHeight * stride);
    for (size_t i = 0; i < texels.size(); ++i) texels[i] = static_cast<uint8_t>(i / bytes % kWidth * 8 + i % bytes * 9);
    std::vector<uint8_t> blocks(compressed_bytes(compression, kWidth, kHeight));
    ASSERT_EQ(blocks.size(), 6 * block_bytes(compression));
    const auto block_stride = static_cast<ptrdiff_t>(3 * block_bytes(compression));
    encode_blocks(compression, {texels.data(), stride}, {blocks.data(), block_stride}, kWidth, kHeight);
    std::vector<uint8_t> decoded(texels.size());
    decode_blocks(compression, {blocks.data(), block_stride}, {decoded.data(), stride}, kWidth, kHeight);
    for (size_t i = 0; i < texels.size(); ++i) {
      const bool is_padding = info(format).bits[i % bytes] == 0;
      if (!is_padding) ASSERT_NEAR(decoded[i], texels[i], 8) << static_cast<int>(compression);
    }
  }
}

}  // namespace
}  // namespace penumbra::format
