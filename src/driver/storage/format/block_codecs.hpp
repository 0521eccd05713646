// The codecs of single 64-bit blocks, from which every compressed format is made. Private to this layer.
#pragma once

#include <array>
#include <cstdint>

namespace penumbra::format {

// Texel (x, y) of a block is element 4 * y + x.
using Rgba8 = std::array<uint8_t, 4>;
using ColorBlock = std::array<Rgba8, 16>;
using ChannelBlock = std::array<int, 16>;

// What an S3TC colour block means when its first end point is not above its second.
enum class DxtMode : uint8_t { kOpaqueBlack, kTransparent, kAlwaysFourColors };

// S3TC and RGTC blocks are little-endian numbers. Ramps span 0 to 255, or -127 to 127.
ColorBlock decode_dxt_colors(uint64_t block, DxtMode mode);
uint64_t encode_dxt_colors(const ColorBlock& texels, DxtMode mode);
ChannelBlock decode_dxt_nibbles(uint64_t block);
uint64_t encode_dxt_nibbles(const ChannelBlock& values);
ChannelBlock decode_ramp(uint64_t block, bool is_signed);
uint64_t encode_ramp(const ChannelBlock& values, bool is_signed);

// ETC2 and EAC blocks are big-endian numbers. The 11-bit channels are widened to 16 bits.
ColorBlock decode_etc2_colors(uint64_t block, bool punch_through);
ChannelBlock decode_eac_alpha(uint64_t block);
ChannelBlock decode_eac_11(uint64_t block, bool is_signed);

}  // namespace penumbra::format
