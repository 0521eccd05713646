// Compressed textures: blocks of 4x4 texels, to and from a storage format.
#pragma once

#include <cstddef>
#include <cstdint>

#include "format/format.hpp"
#include "format/pixel_layout.hpp"

namespace penumbra::format {

// An sRGB variant has the same blocks, and is stored in the sRGB twin of decoded_format(). ETC1 is part of kEtc2Rgb.
// clang-format off
enum class Compression : uint8_t {
  kNone,
  kDxt1Rgb, kDxt1Rgba, kDxt3, kDxt5,
  kRgtc1, kRgtc1Signed, kRgtc2, kRgtc2Signed,
  kEtc2Rgb, kEtc2RgbA1, kEtc2Rgba,
  kEacR11, kEacR11Signed, kEacRg11, kEacRg11Signed,
};
// clang-format on

constexpr size_t kBlockSide = 4;

size_t block_bytes(Compression compression);
size_t compressed_bytes(Compression compression, size_t width, size_t height);  // Of one slice.
Format decoded_format(Compression compression);

// `blocks.stride` separates rows of blocks. Width and height count texels, and may end inside a block.
void decode_blocks(Compression compression, SourceRows blocks, DestinationRows texels, size_t width, size_t height);

// S3TC and RGTC can be encoded, from texels in decoded_format(); other kinds write nothing.
bool can_encode(Compression compression);
void encode_blocks(Compression compression, SourceRows texels, DestinationRows blocks, size_t width, size_t height);

}  // namespace penumbra::format
