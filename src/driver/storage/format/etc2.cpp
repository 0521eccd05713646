// ETC2 and EAC blocks (OpenGL ES 3.0, appendix C.1).
#include <algorithm>
#include <cstddef>
#include <cstdlib>

#include "format/block_codecs.hpp"
#include "format/channel.hpp"

namespace penumbra::format {
namespace {

using EtcColor = std::array<int, 3>;
using EtcPalette = std::array<Rgba8, 4>;

constexpr std::array<std::array<int, 2>, 8> kEtcModifiers = {
    {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};
constexpr std::array<int, 8> kEtcDistances = {3, 6, 11, 16, 23, 32, 41, 64};

// The modifiers of indices 4 to 7; those of 0 to 3 are their complements.
// clang-format off
constexpr std::array<std::array<int, 4>, 16> kEacModifiers = {{
    {2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12}, {2, 5, 7, 11}, {2, 6, 8, 10}, {3, 6, 7, 10},
    {2, 4, 7, 10}, {1, 5, 7, 9}, {1, 4, 7, 9}, {1, 3, 7, 9}, {1, 4, 6, 9}, {2, 3, 6, 9}, {0, 1, 2, 9},
    {3, 5, 7, 8}, {2, 4, 6, 8}}};
// clang-format on

// Bits `high` down to `low`, as the specification's tables number them.
int bits_of(uint64_t block, int high, int low) {
  return static_cast<int>((block >> low) & max_of_bits(high - low + 1));
}

int widen_to_8(int value, int bits) { return (value << (8 - bits)) | (value >> (2 * bits - 8)); }

EtcColor widen_color(const EtcColor& color, int bits) {
  return {widen_to_8(color[0], bits), widen_to_8(color[1], bits), widen_to_8(color[2], bits)};
}

Rgba8 brightened(const EtcColor& color, int amount) {
  const auto channel = [&](size_t i) { return static_cast<uint8_t>(std::clamp(color[i] + amount, 0, 255)); };
  return {channel(0), channel(1), channel(2), 255};
}

// Indices run down the columns. Each half of the block has a palette, whose third entry is a hole unless opaque.
ColorBlock paint_halves(uint64_t block, const std::array<EtcPalette, 2>& palettes, bool opaque) {
  const bool stacked = bits_of(block, 32, 32) != 0;
  ColorBlock texels;
  for (int y = 0; y < 4; ++y) {
    for (int x = 0; x < 4; ++x) {
      const int bit = 4 * x + y;
      const int index = 2 * bits_of(block, bit + 16, bit + 16) + bits_of(block, bit, bit);
      texels[4 * y + x] = index == 2 && !opaque ? Rgba8{} : palettes[(stacked ? y : x) / 2][index];
    }
  }
  return texels;
}

ColorBlock decode_two_bases(uint64_t block, const EtcColor& first, const EtcColor& second, bool opaque) {
  const auto palette = [&](const EtcColor& base, int table) {
    const int small = opaque ? kEtcModifiers[table][0] : 0;
    const int large = kEtcModifiers[table][1];
    return EtcPalette{brightened(base, small), brightened(base, large), brightened(base, -small),
                      brightened(base, -large)};
  };
  return paint_halves(block, {palette(first, bits_of(block, 39, 37)), palette(second, bits_of(block, 36, 34))}, opaque);
}

ColorBlock decode_t_mode(uint64_t block, bool opaque) {
  const EtcColor first = widen_color(
      {4 * bits_of(block, 60, 59) + bits_of(block, 57, 56), bits_of(block, 55, 52), bits_of(block, 51, 48)}, 4);
  const EtcColor second = widen_color({bits_of(block, 47, 44), bits_of(block, 43, 40), bits_of(block, 39, 36)}, 4);
  const int distance = kEtcDistances[2 * bits_of(block, 35, 34) + bits_of(block, 32, 32)];
  const EtcPalette palette = {brightened(first, 0), brightened(second, distance), brightened(second, 0),
                              brightened(second, -distance)};
  return paint_halves(block, {palette, palette}, opaque);
}

ColorBlock decode_h_mode(uint64_t block, bool opaque) {
  const EtcColor first = widen_color({bits_of(block, 62, 59), 2 * bits_of(block, 58, 56) + bits_of(block, 52, 52),
                                      8 * bits_of(block, 51, 51) + bits_of(block, 49, 47)},
                                     4);
  const EtcColor second = widen_color({bits_of(block, 46, 43), bits_of(block, 42, 39), bits_of(block, 38, 35)}, 4);
  const int distance =
      kEtcDistances[4 * bits_of(block, 34, 34) + 2 * bits_of(block, 32, 32) + (first >= second ? 1 : 0)];
  const EtcPalette palette = {brightened(first, distance), brightened(first, -distance), brightened(second, distance),
                              brightened(second, -distance)};
  return paint_halves(block, {palette, palette}, opaque);
}

ColorBlock decode_planar_mode(uint64_t block) {
  const auto widen = [](int r, int g, int b) { return EtcColor{widen_to_8(r, 6), widen_to_8(g, 7), widen_to_8(b, 6)}; };
  const EtcColor origin = widen(bits_of(block, 62, 57), 64 * bits_of(block, 56, 56) + bits_of(block, 54, 49),
                                32 * bits_of(block, 48, 48) + 8 * bits_of(block, 44, 43) + bits_of(block, 41, 39));
  const EtcColor across =
      widen(2 * bits_of(block, 38, 34) + bits_of(block, 32, 32), bits_of(block, 31, 25), bits_of(block, 24, 19));
  const EtcColor down = widen(bits_of(block, 18, 13), bits_of(block, 12, 6), bits_of(block, 5, 0));
  ColorBlock texels;
  for (int at = 0; at < 16; ++at) {
    EtcColor color;
    for (size_t i = 0; i < 3; ++i) {
      color[i] = ((at % 4) * (across[i] - origin[i]) + (at / 4) * (down[i] - origin[i]) + 4 * origin[i] + 2) >> 2;
    }
    texels[at] = brightened(color, 0);
  }
  return texels;
}

// Calls value(modifier) for each texel.
template <class Value>
ChannelBlock decode_eac(uint64_t block, Value value) {
  const std::array<int, 4>& modifiers = kEacModifiers[bits_of(block, 51, 48)];
  ChannelBlock values;
  for (int at = 0; at < 16; ++at) {
    const int low = 45 - 3 * (4 * (at % 4) + at / 4);
    const int index = bits_of(block, low + 2, low);
    values[at] = value(index < 4 ? -modifiers[index] - 1 : modifiers[index - 4]);
  }
  return values;
}

}  // namespace

ColorBlock decode_etc2_colors(uint64_t block, bool punch_through) {
  const bool flag = bits_of(block, 33, 33) != 0;  // "Opaque" with punch-through alpha, and "differential" without.
  const bool opaque = flag || !punch_through;
  if (!flag && !punch_through) {
    return decode_two_bases(
        block, widen_color({bits_of(block, 63, 60), bits_of(block, 55, 52), bits_of(block, 47, 44)}, 4),
        widen_color({bits_of(block, 59, 56), bits_of(block, 51, 48), bits_of(block, 43, 40)}, 4), true);
  }
  EtcColor first;
  EtcColor second;
  for (int i = 0; i < 3; ++i) {
    first[i] = bits_of(block, 63 - 8 * i, 59 - 8 * i);
    second[i] = first[i] + sign_extend(bits_of(block, 58 - 8 * i, 56 - 8 * i), 3);
  }
  const auto overflows = [&](size_t i) { return second[i] < 0 || second[i] > 31; };
  if (overflows(0)) return decode_t_mode(block, opaque);
  if (overflows(1)) return decode_h_mode(block, opaque);
  if (overflows(2)) return decode_planar_mode(block);
  return decode_two_bases(block, widen_color(first, 5), widen_color(second, 5), opaque);
}

ChannelBlock decode_eac_alpha(uint64_t block) {
  return decode_eac(block, [&](int modifier) {
    return std::clamp(bits_of(block, 63, 56) + modifier * bits_of(block, 55, 52), 0, 255);
  });
}

ChannelBlock decode_eac_11(uint64_t block, bool is_signed) {
  const int multiplier = std::max(8 * bits_of(block, 55, 52), 1);
  const int base = bits_of(block, 63, 56);
  return decode_eac(block, [&](int modifier) {
    if (!is_signed) {
      const int value = std::clamp(8 * base + 4 + modifier * multiplier, 0, 2047);
      return (value << 5) | (value >> 6);
    }
    const int value = std::clamp(8 * std::max(sign_extend(base, 8), -127) + modifier * multiplier, -1023, 1023);
    const int magnitude = (std::abs(value) << 5) | (std::abs(value) >> 5);
    return value < 0 ? -magnitude : magnitude;
  });
}

}  // namespace penumbra::format
