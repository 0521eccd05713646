// The codecs of BPTC and ASTC, whose blocks are little-endian numbers of 128 bits. Private to this layer.
#pragma once

#include <array>
#include <cstdint>

#include "format/block_codecs.hpp"

namespace penumbra::format {

using WideBlock = unsigned __int128;

// Takes fields from the lowest bit upwards. Past the end it gives zeros.
class BitReader {
 public:
  explicit BitReader(WideBlock bits) : bits_(bits) {}

  int take(int count) {
    const auto field = static_cast<int>(static_cast<uint32_t>(bits_) & ((1U << count) - 1));
    bits_ >>= count;
    return field;
  }

 private:
  WideBlock bits_;
};

// Widens a number of `bits` bits by repeating them.
constexpr int replicate_bits(int value, int bits, int wanted) {
  int result = 0;
  for (int shift = wanted - bits; shift > -bits; shift -= bits) result |= shift >= 0 ? value << shift : value >> -shift;
  return result;
}

// `weight` is from 0 to 64.
constexpr int mix_by_64ths(int first, int second, int weight) {
  return (first * (64 - weight) + second * weight + 32) >> 6;
}

using HalfBlock = std::array<std::array<uint16_t, 4>, 16>;

ColorBlock decode_bptc(WideBlock block);
HalfBlock decode_bptc_float(WideBlock block, bool is_signed);
WideBlock encode_bptc(const ColorBlock& texels);
WideBlock encode_bptc_float(const HalfBlock& texels, bool is_signed);

inline constexpr int kMaxAstcSide = 12;
using AstcTexels = std::array<Rgba8, size_t{kMaxAstcSide} * kMaxAstcSide>;

// Texel (x, y) is element width * y + x. What is illegal, or of high dynamic range, is magenta.
void decode_astc(WideBlock block, int width, int height, bool is_srgb, AstcTexels& texels);

}  // namespace penumbra::format
