// Decodes BC7 and BC6H: the Khronos Data Format Specification, "BPTC".
#include <algorithm>
#include <bit>
#include <string_view>

#include "format/bptc_partitions.hpp"
#include "format/channel.hpp"
#include "format/wide_blocks.hpp"

namespace penumbra::format {
namespace {

struct Partition {
  int subsets;
  int number;

  [[nodiscard]] int subset_of(int texel) const {
    if (subsets == 3) return static_cast<int>(kThreeSubsets[number] >> 2 * texel & 3);
    return subsets == 2 ? kTwoSubsets[number] >> texel & 1 : 0;
  }
  [[nodiscard]] bool is_anchor(int texel) const {
    if (subsets == 3 && (texel == kAnchorOfSecondOfThree[number] || texel == kAnchorOfThirdOfThree[number]))
      return true;
    return texel == 0 || (subsets == 2 && texel == kAnchorOfSecondOfTwo[number]);
  }
};

// The weight of the second end point, from 0 to 64, for each texel.
ChannelBlock take_weights(BitReader& reader, const Partition& partition, int bits) {
  const int largest = (1 << bits) - 1;
  ChannelBlock weights;
  for (int texel = 0; texel < 16; ++texel)
    weights[texel] = (reader.take(bits - int{partition.is_anchor(texel)}) * 64 + largest / 2) / largest;
  return weights;
}

// The sizes of its fields in bits, but for the first.
struct ByteMode {
  uint8_t subsets, partition, rotation, index_choice, color, alpha, own_low_bit, shared_low_bit, index, second_index;
};

constexpr std::array<ByteMode, 8> kByteModes{{{3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
                                              {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
                                              {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
                                              {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
                                              {1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
                                              {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
                                              {1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
                                              {2, 6, 0, 0, 5, 5, 1, 0, 2, 0}}};

// Two for each subset.
using EndPoints = std::array<std::array<int, 4>, 6>;

EndPoints take_byte_end_points(BitReader& reader, const ByteMode& mode) {
  const int count = 2 * mode.subsets, low_bits = mode.own_low_bit + mode.shared_low_bit;
  const std::array<int, 4> bits{mode.color, mode.color, mode.color, mode.alpha};
  EndPoints ends{};
  for (int channel = 0; channel < 4; ++channel) {
    for (int end = 0; end < count; ++end) ends[end][channel] = reader.take(bits[channel]);
  }
  for (int end = 0, low = 0; end < count; ++end) {
    if (mode.own_low_bit || end % 2 == 0) low = reader.take(low_bits);
    for (int channel = 0; channel < 4; ++channel) {
      int& value = ends[end][channel];
      value = bits[channel] == 0 ? 255 : replicate_bits(value << low_bits | low, bits[channel] + low_bits, 8);
    }
  }
  return ends;
}

// Where the bits of the end points lie in a block of floats. The constructor takes them in the block's order: "g2.4" is
// bit 4 of the third end point's green, and "r0.0-9" is bits 0 to 9 of the first one's red.
struct FloatMode {
  struct Bit {
    uint8_t end, channel, place;
  };

  constexpr FloatMode(int mode_number, std::string_view layout) : number(mode_number) {
    const auto take_number = [&] {
      int value = 0;
      for (layout.remove_prefix(1); !layout.empty() && layout[0] >= '0'; layout.remove_prefix(1))
        value = 10 * value + layout[0] - '0';
      return value;
    };
    while (!layout.empty()) {
      const auto channel = static_cast<uint8_t>(std::string_view("rgb").find(layout[0]));
      const auto end = static_cast<uint8_t>(take_number());
      const int first = take_number(), last = layout.starts_with('-') ? take_number() : first;
      for (int step = first <= last ? 1 : -1, place = first; place != last + step; place += step) {
        bits[count++] = {end, channel, static_cast<uint8_t>(place)};
        ++widths[end][channel];
      }
      if (!layout.empty()) layout.remove_prefix(1);
    }
  }

  int number;
  int count = 0;
  std::array<Bit, 75> bits{};
  std::array<std::array<int, 3>, 4> widths{};
};

constexpr auto kFloatModes = std::to_array<FloatMode>({
    {0,
     "g2.4 b2.4 b3.4 r0.0-9 g0.0-9 b0.0-9 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 "
     "b3.3"},
    {1,
     "g2.5 g3.4-5 r0.0-6 b3.0-1 b2.4 g0.0-6 b2.5 b3.2 g2.4 b0.0-6 b3.3 b3.5-4 r1.0-5 g2.0-3 g1.0-5 g3.0-3 b1.0-5 "
     "b2.0-3 r2.0-5 r3.0-5"},
    {2,
     "r0.0-9 g0.0-9 b0.0-9 r1.0-4 r0.10 g2.0-3 g1.0-3 g0.10 b3.0 g3.0-3 b1.0-3 b0.10 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 "
     "b3.3"},
    {6,
     "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.10 g3.4 g2.0-3 g1.0-4 g0.10 g3.0-3 b1.0-3 b0.10 b3.1 b2.0-3 r2.0-3 b3.0 b3.2 "
     "r3.0-3 g2.4 b3.3"},
    {10,
     "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.10 b2.4 g2.0-3 g1.0-3 g0.10 b3.0 g3.0-3 b1.0-4 b0.10 b2.0-3 r2.0-3 b3.1-2 r3.0-3 "
     "b3.4-3"},
    {14,
     "r0.0-8 b2.4 g0.0-8 g2.4 b0.0-8 b3.4 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 "
     "b3.3"},
    {18,
     "r0.0-7 g3.4 b2.4 g0.0-7 b3.2 g2.4 b0.0-7 b3.3-4 r1.0-5 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-5 "
     "r3.0-5"},
    {22,
     "r0.0-7 b3.0 b2.4 g0.0-7 g2.5-4 b0.0-7 g3.5 b3.4 r1.0-4 g3.4 g2.0-3 g1.0-5 g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 "
     "r3.0-4 b3.3"},
    {26,
     "r0.0-7 b3.1 b2.4 g0.0-7 b2.5 g2.4 b0.0-7 b3.5-4 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-5 b2.0-3 r2.0-4 b3.2 "
     "r3.0-4 b3.3"},
    {30,
     "r0.0-5 g3.4 b3.0-1 b2.4 g0.0-5 g2.5 b2.5 b3.2 g2.4 b0.0-5 g3.5 b3.3 b3.5-4 r1.0-5 g2.0-3 g1.0-5 g3.0-3 b1.0-5 "
     "b2.0-3 r2.0-5 r3.0-5"},
    {3, "r0.0-9 g0.0-9 b0.0-9 r1.0-9 g1.0-9 b1.0-9"},
    {7, "r0.0-9 g0.0-9 b0.0-9 r1.0-8 r0.10 g1.0-8 g0.10 b1.0-8 b0.10"},
    {11, "r0.0-9 g0.0-9 b0.0-9 r1.0-7 r0.11-10 g1.0-7 g0.11-10 b1.0-7 b0.11-10"},
    {15, "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.15-10 g1.0-3 g0.15-10 b1.0-3 b0.15-10"},
});

// To 16 bits.
int widen_float_end(int value, int bits, bool is_signed) {
  if (bits == 16 || value == 0) return value;
  if (!is_signed) return value == (1 << bits) - 1 ? 0xFFFF : ((value << 15) + 0x4000) >> (bits - 1);
  const int size = std::abs(value) >= (1 << (bits - 1)) - 1 ? 0x7FFF : ((std::abs(value) << 15) + 0x4000) >> (bits - 1);
  return value < 0 ? -size : size;
}

// An end point that has fewer bits than the first is a difference from it.
EndPoints take_float_end_points(BitReader& reader, const FloatMode& mode, bool is_signed) {
  EndPoints stored{}, ends{};
  for (int i = 0; i < mode.count; ++i)
    stored[mode.bits[i].end][mode.bits[i].channel] |= reader.take(1) << mode.bits[i].place;
  const int bits = mode.widths[0][0];
  for (int end = 0; end < 4 && mode.widths[end][0] > 0; ++end) {
    for (int channel = 0; channel < 3; ++channel) {
      const int width = mode.widths[end][channel];
      int value = stored[end][channel];
      if (width < bits) value = (stored[0][channel] + sign_extend(value, width)) & ((1 << bits) - 1);
      ends[end][channel] = widen_float_end(is_signed ? sign_extend(value, bits) : value, bits, is_signed);
    }
  }
  return ends;
}

}  // namespace

ColorBlock decode_bptc(WideBlock block) {
  ColorBlock texels{};
  const int number = std::countr_zero(static_cast<uint8_t>(block));
  if (number == kByteModes.size()) return texels;
  const ByteMode& mode = kByteModes[number];
  BitReader reader(block >> (number + 1));
  const Partition partition{mode.subsets, reader.take(mode.partition)};
  const int rotation = reader.take(mode.rotation), swaps_indices = reader.take(mode.index_choice);
  const EndPoints ends = take_byte_end_points(reader, mode);
  ChannelBlock color_weights = take_weights(reader, partition, mode.index);
  ChannelBlock alpha_weights = mode.second_index ? take_weights(reader, partition, mode.second_index) : color_weights;
  if (swaps_indices) std::swap(color_weights, alpha_weights);
  for (int texel = 0; texel < 16; ++texel) {
    const int first = 2 * partition.subset_of(texel);
    for (int channel = 0; channel < 4; ++channel) {
      const int weight = (channel == 3 ? alpha_weights : color_weights)[texel];
      texels[texel][channel] =
          static_cast<uint8_t>(mix_by_64ths(ends[first][channel], ends[first + 1][channel], weight));
    }
    if (rotation) std::swap(texels[texel][rotation - 1], texels[texel][3]);
  }
  return texels;
}

HalfBlock decode_bptc_float(WideBlock block, bool is_signed) {
  HalfBlock texels{};
  BitReader reader(block);
  int number = reader.take(2);
  if (number >= 2) number |= reader.take(3) << 2;
  const auto* mode = std::ranges::find(kFloatModes, number, &FloatMode::number);
  if (mode == kFloatModes.end()) return texels;
  const EndPoints ends = take_float_end_points(reader, *mode, is_signed);
  const Partition partition = mode->widths[2][0] > 0 ? Partition{2, reader.take(5)} : Partition{1, 0};
  const ChannelBlock weights = take_weights(reader, partition, partition.subsets == 2 ? 3 : 4);
  for (int texel = 0; texel < 16; ++texel) {
    const int first = 2 * partition.subset_of(texel);
    for (int channel = 0; channel < 3; ++channel) {
      // The factor of 31/32 keeps the bits below those of infinity.
      const int mixed = mix_by_64ths(ends[first][channel], ends[first + 1][channel], weights[texel]);
      texels[texel][channel] =
          static_cast<uint16_t>(std::abs(mixed) * 31 >> (is_signed ? 5 : 6) | (mixed < 0 ? 0x8000 : 0));
    }
  }
  return texels;
}

}  // namespace penumbra::format
