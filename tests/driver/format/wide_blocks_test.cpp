// ASTC against Arm's own decoder, and BPTC against blocks built from its specification's tables.
#include <astcenc.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "format/channel.hpp"
#include "format/compressed.hpp"

namespace penumbra::format {
namespace {

using Bytes4 = std::array<uint8_t, 4>;
using Halves4 = std::array<uint16_t, 4>;
constexpr Bytes4 kMagenta{255, 0, 255, 255};

std::vector<Bytes4> decode_with_astcenc(const std::vector<uint8_t>& blocks, BlockSize size, bool is_srgb) {
  astcenc_config config{};
  astcenc_config_init(is_srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, size.width, size.height, 1, ASTCENC_PRE_FASTEST,
                      ASTCENC_FLG_DECOMPRESS_ONLY, &config);
  astcenc_context* context = nullptr;
  astcenc_context_alloc(&config, 1, &context);
  const auto height = static_cast<unsigned>(blocks.size() / 16 * size.height);
  std::vector<Bytes4> texels(size_t{height} * size.width);
  void* slice = texels.data();
  astcenc_image image{static_cast<unsigned>(size.width), height, 1, ASTCENC_TYPE_U8, &slice};
  const astcenc_swizzle swizzle{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
  EXPECT_EQ(astcenc_decompress_image(context, blocks.data(), blocks.size(), &image, &swizzle, 0), ASTCENC_SUCCESS);
  astcenc_context_free(context);
  return texels;
}

TEST(Astc, RandomBlocksOfEverySizeDecodeAsInArmsLibrary) {
  constexpr size_t kBlocks = 3000;
  std::mt19937 random(1);
  for (size_t index = 0; index < kAstcSizes.size(); ++index) {
    const BlockSize size = kAstcSizes[index];
    const bool is_srgb = index % 2 != 0;
    std::vector<uint8_t> blocks(16 * kBlocks);
    for (uint8_t& byte : blocks) byte = static_cast<uint8_t>(random());
    for (size_t i = 0; i < blocks.size(); i += 1600) blocks[i] = 0xFC, blocks[i + 1] = 0xFD;  // Of one colour.
    const std::vector<Bytes4> expected = decode_with_astcenc(blocks, size, is_srgb);
    std::vector<Bytes4> texels(expected.size());
    decode_blocks(astc(index, is_srgb), {blocks.data(), 16}, {texels.data(), ptrdiff_t{4} * size.width}, size.width,
                  kBlocks * size.height);
    EXPECT_GT(texels.size() - std::ranges::count(texels, kMagenta), texels.size() / 40);
    for (size_t i = 0; i < texels.size(); ++i) {
      for (int channel = 0; channel < 4; ++channel)
        ASSERT_NEAR(texels[i][channel], expected[i][channel], 1) << "size " << index << ", texel " << i;
    }
  }
}

// Fields as (value, bits), from the lowest bit.
template <typename Texel>
std::array<Texel, 16> decode_fields(Compression compression, std::initializer_list<std::pair<uint64_t, int>> fields) {
  unsigned __int128 block = 0;
  int next = 0;
  for (const auto& [value, bits] : fields) {
    block |= static_cast<unsigned __int128>(value) << next;
    next += bits;
  }
  std::array<Texel, 16> texels{};
  decode_blocks(compression, {&block}, {texels.data(), 4 * sizeof(Texel)}, 4, 4);
  return texels;
}

TEST(Bptc, SubsetsIndicesAndRotationsAreAsSpecified) {
  // Mode 1, partition 0: the right half is the second subset, which is red. Texel 1 has index 7 of the first.
  const auto halves = decode_fields<Bytes4>(
      Compression::kBptc,
      {{2, 2}, {0, 6}, {0, 12}, {0xFFF, 12}, {0, 6}, {63, 6}, {0, 12}, {0, 24}, {0, 2}, {0, 2}, {7, 3}});
  EXPECT_EQ(halves[0], (Bytes4{0, 0, 0, 255}));
  EXPECT_EQ(halves[1], (Bytes4{0, 253, 0, 255}));
  EXPECT_EQ(halves[14], (Bytes4{253, 0, 0, 255}));
  // Mode 5, with red and alpha swapped.
  EXPECT_EQ(decode_fields<Bytes4>(Compression::kBptc, {{32, 6}, {1, 2}, {127, 14}, {0, 28}, {9, 8}})[5],
            (Bytes4{9, 0, 0, 255}));
  EXPECT_EQ(decode_fields<Bytes4>(Compression::kBptc, {{0, 8}, {~0ULL, 64}})[0], Bytes4{});
}

TEST(Bptc, FloatEndPointsAreWidenedAndMayBeDifferences) {
  // Mode 7: red is 1023 of 11 bits, and the second end point one less, to which texel 1 goes.
  const std::initializer_list<std::pair<uint64_t, int>> fields{{7, 5},  {1023, 10}, {0, 20}, {511, 9},
                                                               {0, 21}, {0, 3},     {15, 4}};
  EXPECT_EQ(decode_fields<Halves4>(Compression::kBptcFloat, fields)[0][0], (1023 * 32 + 16) * 31 / 64);
  EXPECT_EQ(decode_fields<Halves4>(Compression::kBptcFloat, fields)[1][0], (1022 * 32 + 16) * 31 / 64);
  EXPECT_EQ(half_to_float(decode_fields<Halves4>(Compression::kBptcSignedFloat, fields)[0][0]), 65504);
}

TEST(Bptc, FloatsAreEncodedClosely) {
  for (const Compression compression : {Compression::kBptcFloat, Compression::kBptcSignedFloat}) {
    const float sign = compression == Compression::kBptcFloat ? 1 : -1;
    std::array<Halves4, 16> texels{}, decoded{};
    for (int i = 0; i < 16; ++i)
      texels[i] = {float_to_half(sign * (64.0F + 4.0F * static_cast<float>(i))), float_to_half(0.5F)};
    std::array<uint8_t, 16> block{};
    encode_blocks(compression, {texels.data(), 32}, {block.data()}, 4, 4);
    decode_blocks(compression, {block.data()}, {decoded.data(), 32}, 4, 4);
    for (int i = 0; i < 16 * 3; ++i) {
      const float wanted = half_to_float(texels[i / 3][i % 3]);
      EXPECT_NEAR(half_to_float(decoded[i / 3][i % 3]), wanted, std::abs(wanted) * 0.05);
    }
  }
}

}  // namespace
}  // namespace penumbra::format
