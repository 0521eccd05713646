// Compressed textures: blocks of texels, to and from a storage format.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "format/format.hpp"
#include "format/pixel_layout.hpp"

namespace penumbra::format {

// Except in ASTC, an sRGB variant decodes alike, into the sRGB twin of decoded_format(). ETC1 is part of kEtc2Rgb.
// clang-format off
enum class Compression : uint8_t {
  kNone,
  kDxt1Rgb, kDxt1Rgba, kDxt3, kDxt5,
  kRgtc1, kRgtc1Signed, kRgtc2, kRgtc2Signed,
  kEtc2Rgb, kEtc2RgbA1, kEtc2Rgba,
  kEacR11, kEacR11Signed, kEacRg11, kEacRg11Signed,
  kBptc, kBptcFloat, kBptcSignedFloat,
  kAstc,  // The first of those that astc() gives.
};
// clang-format on

struct BlockSize {
  int width = 4;
  int height = 4;

  bool operator==(const BlockSize&) const = default;
};

// In the order of GL's names.
inline constexpr std::array<BlockSize, 14> kAstcSizes{{{4, 4},
                                                       {5, 4},
                                                       {5, 5},
                                                       {6, 5},
                                                       {6, 6},
                                                       {8, 5},
                                                       {8, 6},
                                                       {8, 8},
                                                       {10, 5},
                                                       {10, 6},
                                                       {10, 8},
                                                       {10, 10},
                                                       {12, 10},
                                                       {12, 12}}};

constexpr Compression astc(size_t size_index, bool is_srgb) {
  return static_cast<Compression>(static_cast<size_t>(Compression::kAstc) + 2 * size_index + size_t{is_srgb});
}

BlockSize block_size(Compression compression);

size_t block_bytes(Compression compression);
size_t compressed_bytes(Compression compression, size_t width, size_t height);  // Of one slice.
Format decoded_format(Compression compression);

// `blocks.stride` separates rows of blocks. Width and height count texels, and may end inside a block.
void decode_blocks(Compression compression, SourceRows blocks, DestinationRows texels, size_t width, size_t height);

// S3TC, RGTC and BPTC can be encoded, from texels in decoded_format(); other kinds write nothing.
bool can_encode(Compression compression);
void encode_blocks(Compression compression, SourceRows texels, DestinationRows blocks, size_t width, size_t height);

}  // namespace penumbra::format
