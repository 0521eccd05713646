// Walks the blocks of a compressed image, and joins each format's one or two codecs.
#include "format/compressed.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "format/block_codecs.hpp"
#include "format/channel.hpp"
#include "format/wide_blocks.hpp"

namespace penumbra::format {
namespace {

// clang-format off
enum class Codec : uint8_t {
  kNone, kDxtOpaque, kDxtCutOut, kDxtColors, kEtc2, kEtc2CutOut,  // Colours.
  kNibbles, kRamp, kEacAlpha, kEac11,                             // One channel.
};
// clang-format on

// A block's halves are decoded last to first, so that alpha lands on top of colour.
struct Recipe {
  Format decoded;
  std::array<Codec, 2> halves;
  std::array<uint8_t, 2> channels{};
};

constexpr std::array<Recipe, 16> kRecipes = {{
    {Format::kNone, {}},
    {Format::kRgbx8, {Codec::kDxtOpaque}},
    {Format::kRgba8, {Codec::kDxtCutOut}},
    {Format::kRgba8, {Codec::kNibbles, Codec::kDxtColors}, {3}},
    {Format::kRgba8, {Codec::kRamp, Codec::kDxtColors}, {3}},
    {Format::kR8, {Codec::kRamp}},
    {Format::kR8Snorm, {Codec::kRamp}},
    {Format::kRg8, {Codec::kRamp, Codec::kRamp}, {0, 1}},
    {Format::kRg8Snorm, {Codec::kRamp, Codec::kRamp}, {0, 1}},
    {Format::kRgbx8, {Codec::kEtc2}},
    {Format::kRgba8, {Codec::kEtc2CutOut}},
    {Format::kRgba8, {Codec::kEacAlpha, Codec::kEtc2}, {3}},
    {Format::kR16, {Codec::kEac11}},
    {Format::kR16Snorm, {Codec::kEac11}},
    {Format::kRg16, {Codec::kEac11, Codec::kEac11}, {0, 1}},
    {Format::kRg16Snorm, {Codec::kEac11, Codec::kEac11}, {0, 1}},
}};

const Recipe& recipe_of(Compression compression) { return kRecipes[static_cast<size_t>(compression)]; }

DxtMode dxt_mode_of(Codec codec) {
  if (codec == Codec::kDxtOpaque) return DxtMode::kOpaqueBlack;
  return codec == Codec::kDxtCutOut ? DxtMode::kTransparent : DxtMode::kAlwaysFourColors;
}

ChannelBlock decode_channel_block(Codec codec, uint64_t bits, bool is_signed) {
  if (codec == Codec::kNibbles) return decode_dxt_nibbles(bits);
  if (codec == Codec::kRamp) return decode_ramp(bits, is_signed);
  const uint64_t big_endian = __builtin_bswap64(bits);
  return codec == Codec::kEacAlpha ? decode_eac_alpha(big_endian) : decode_eac_11(big_endian, is_signed);
}

// No decoded texel is wider than 4 bytes, so a ColorBlock holds the texels of any format, each at its element's start.
ColorBlock decode_block(const Recipe& recipe, const uint8_t* block) {
  const Info& layout = info(recipe.decoded);
  ColorBlock texels{};
  for (size_t half = 2; half-- > 0;) {
    const Codec codec = recipe.halves[half];
    if (codec == Codec::kNone) continue;
    uint64_t bits = 0;
    std::memcpy(&bits, block + 8 * half, 8);
    if (codec <= Codec::kDxtColors) {
      texels = decode_dxt_colors(bits, dxt_mode_of(codec));
    } else if (codec <= Codec::kEtc2CutOut) {
      texels = decode_etc2_colors(__builtin_bswap64(bits), codec == Codec::kEtc2CutOut);
    } else {
      const ChannelBlock values = decode_channel_block(codec, bits, layout.kind == Kind::kSnorm);
      const size_t byte = layout.offset[recipe.channels[half]] / 8;
      for (size_t i = 0; i < texels.size(); ++i) {
        texels[i][byte] = static_cast<uint8_t>(values[i]);
        if (codec == Codec::kEac11) texels[i][byte + 1] = static_cast<uint8_t>(values[i] >> 8);
      }
    }
  }
  return texels;
}

void encode_block(const Recipe& recipe, const ColorBlock& texels, uint8_t* block) {
  const bool is_signed = info(recipe.decoded).kind == Kind::kSnorm;
  for (size_t half = 0; half < 2 && recipe.halves[half] != Codec::kNone; ++half) {
    const Codec codec = recipe.halves[half];
    uint64_t bits = 0;
    if (codec <= Codec::kDxtColors) {
      bits = encode_dxt_colors(texels, dxt_mode_of(codec));
    } else {
      ChannelBlock values;
      for (size_t i = 0; i < texels.size(); ++i) {
        const uint8_t byte = texels[i][recipe.channels[half]];
        values[i] = is_signed ? sign_extend(byte, 8) : byte;
      }
      bits = codec == Codec::kNibbles ? encode_dxt_nibbles(values) : encode_ramp(values, is_signed);
    }
    std::memcpy(block + 8 * half, &bits, 8);
  }
}

size_t astc_index(Compression compression) {
  return static_cast<size_t>(compression) - static_cast<size_t>(Compression::kAstc);
}

bool is_bptc_float(Compression compression) {
  return compression == Compression::kBptcFloat || compression == Compression::kBptcSignedFloat;
}

// Rows of a block's texels, one after the other. No texel is closer than 4 bytes to the next.
struct BlockTexels {
  alignas(8) AstcTexels memory;

  static size_t pitch(size_t texel_bytes) { return std::max<size_t>(texel_bytes, 4); }
  uint8_t* at(size_t index, size_t texel_bytes) {
    return reinterpret_cast<uint8_t*>(&memory) + index * pitch(texel_bytes);
  }
  template <typename Block>
  void set(const Block& block) {
    std::memcpy(&memory, &block, sizeof block);
  }
  template <typename Block>
  [[nodiscard]] Block get() const {
    Block block;
    std::memcpy(&block, &memory, sizeof block);
    return block;
  }
};

void decode_any_block(Compression compression, const uint8_t* block, BlockTexels& texels) {
  if (compression < Compression::kBptc) return texels.set(decode_block(recipe_of(compression), block));
  WideBlock bits = 0;
  std::memcpy(&bits, block, sizeof bits);
  if (compression == Compression::kBptc) return texels.set(decode_bptc(bits));
  if (is_bptc_float(compression))
    return texels.set(decode_bptc_float(bits, compression == Compression::kBptcSignedFloat));
  const BlockSize size = block_size(compression);
  decode_astc(bits, size.width, size.height, astc_index(compression) % 2 != 0, texels.memory);
}

void encode_any_block(Compression compression, const BlockTexels& texels, uint8_t* block) {
  if (compression < Compression::kBptc) return encode_block(recipe_of(compression), texels.get<ColorBlock>(), block);
  const WideBlock bits = compression == Compression::kBptc
                             ? encode_bptc(texels.get<ColorBlock>())
                             : encode_bptc_float(texels.get<HalfBlock>(), compression == Compression::kBptcSignedFloat);
  std::memcpy(block, &bits, sizeof bits);
}

ptrdiff_t row_offset(size_t row, ptrdiff_t stride) { return static_cast<ptrdiff_t>(row) * stride; }

}  // namespace

BlockSize block_size(Compression compression) {
  return compression < Compression::kAstc ? BlockSize() : kAstcSizes[astc_index(compression) / 2];
}

size_t block_bytes(Compression compression) {
  return compression < Compression::kBptc && recipe_of(compression).halves[1] == Codec::kNone ? 8 : 16;
}

size_t compressed_bytes(Compression compression, size_t width, size_t height) {
  const BlockSize size = block_size(compression);
  return (width + size.width - 1) / size.width * ((height + size.height - 1) / size.height) * block_bytes(compression);
}

Format decoded_format(Compression compression) {
  if (compression < Compression::kBptc) return recipe_of(compression).decoded;
  return is_bptc_float(compression) ? Format::kRgbx16F : Format::kRgba8;
}

void decode_blocks(Compression compression, SourceRows blocks, DestinationRows texels, size_t width, size_t height) {
  const size_t bytes = info(decoded_format(compression)).bytes, step = block_bytes(compression);
  const size_t across = block_size(compression).width, down = block_size(compression).height;
  BlockTexels decoded;
  for (size_t top = 0; top < height; top += down) {
    const auto* block = static_cast<const uint8_t*>(blocks.data) + row_offset(top / down, blocks.stride);
    for (size_t left = 0; left < width; left += across, block += step) {
      decode_any_block(compression, block, decoded);
      const size_t columns = std::min(across, width - left);
      for (size_t y = 0; y < std::min(down, height - top); ++y) {
        auto* row = static_cast<uint8_t*>(texels.data) + row_offset(top + y, texels.stride) + left * bytes;
        if (bytes == 4 && columns == 4) {  // The usual case, which then needs no call.
          std::memcpy(row, decoded.at(across * y, 4), 16);
          continue;
        }
        for (size_t x = 0; x < columns; ++x) std::copy_n(decoded.at(across * y + x, bytes), bytes, row + x * bytes);
      }
    }
  }
}

bool can_encode(Compression compression) {
  return (compression >= Compression::kDxt1Rgb && compression <= Compression::kRgtc2Signed) ||
         compression == Compression::kBptc || is_bptc_float(compression);
}

void encode_blocks(Compression compression, SourceRows texels, DestinationRows blocks, size_t width, size_t height) {
  if (!can_encode(compression)) return;
  constexpr size_t kSide = BlockSize().width;
  const size_t bytes = info(decoded_format(compression)).bytes;
  BlockTexels source{};
  for (size_t top = 0; top < height; top += kSide) {
    auto* block = static_cast<uint8_t*>(blocks.data) + row_offset(top / kSide, blocks.stride);
    for (size_t left = 0; left < width; left += kSide, block += block_bytes(compression)) {
      for (size_t i = 0; i < kSide * kSide; ++i) {
        // Past the image's edge the last texel is repeated, which adds no new colour.
        const size_t x = std::min(left + i % kSide, width - 1);
        const size_t y = std::min(top + i / kSide, height - 1);
        const auto* texel = static_cast<const uint8_t*>(texels.data) + row_offset(y, texels.stride) + x * bytes;
        std::copy_n(texel, bytes, source.at(i, bytes));
      }
      encode_any_block(compression, source, block);
    }
  }
}

}  // namespace penumbra::format
