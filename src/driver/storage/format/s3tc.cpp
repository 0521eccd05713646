// S3TC and RGTC blocks (EXT_texture_compression_s3tc; GL 3.3 core, appendix C.1).
#include <algorithm>
#include <cstddef>
#include <utility>

#include "format/block_codecs.hpp"

namespace penumbra::format {
namespace {

using DxtPalette = std::array<Rgba8, 4>;
using RampPalette = std::array<int, 8>;

Rgba8 expand_565(uint32_t color) {
  const auto widen = [](uint32_t value, int bits) {
    return static_cast<uint8_t>((value << (8 - bits)) | (value >> (2 * bits - 8)));
  };
  return {widen(color >> 11, 5), widen((color >> 5) & 63, 6), widen(color & 31, 5), 255};
}

uint32_t round_to_565(const Rgba8& color) {
  const auto narrow = [](uint32_t value, uint32_t largest) { return (value * largest + 127) / 255; };
  return (narrow(color[0], 31) << 11) | (narrow(color[1], 63) << 5) | narrow(color[2], 31);
}

DxtPalette dxt_palette(uint32_t first, uint32_t second, DxtMode mode) {
  DxtPalette palette = {expand_565(first), expand_565(second), Rgba8{0, 0, 0, 255}, Rgba8{0, 0, 0, 255}};
  const bool four_colors = first > second || mode == DxtMode::kAlwaysFourColors;
  for (size_t i = 0; i < 3; ++i) {
    const int a = palette[0][i];
    const int b = palette[1][i];
    palette[2][i] = static_cast<uint8_t>(four_colors ? (2 * a + b + 1) / 3 : (a + b + 1) / 2);
    palette[3][i] = static_cast<uint8_t>(four_colors ? (a + 2 * b + 1) / 3 : 0);
  }
  if (!four_colors && mode == DxtMode::kTransparent) palette[3][3] = 0;
  return palette;
}

int color_distance(const Rgba8& a, const Rgba8& b) {
  int sum = 0;
  for (size_t i = 0; i < 3; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

bool is_cut_out(const Rgba8& texel, DxtMode mode) { return mode == DxtMode::kTransparent && texel[3] < 128; }

// The two visible colours that lie farthest apart; they span the block's main axis.
std::pair<Rgba8, Rgba8> farthest_colors(const ColorBlock& texels, DxtMode mode) {
  std::pair<Rgba8, Rgba8> ends{};
  int longest = -1;
  for (size_t i = 0; i < texels.size(); ++i) {
    for (size_t j = i; j < texels.size(); ++j) {
      if (is_cut_out(texels[i], mode) || is_cut_out(texels[j], mode)) continue;
      const int distance = color_distance(texels[i], texels[j]);
      if (distance <= longest) continue;
      longest = distance;
      ends = {texels[i], texels[j]};
    }
  }
  return ends;
}

// The index, below `count`, with the least error(index).
template <class Error>
uint64_t closest_index(size_t count, Error error) {
  size_t best = 0;
  for (size_t i = 1; i < count; ++i) best = error(i) < error(best) ? i : best;
  return best;
}

RampPalette ramp_palette(int first, int second, bool is_signed) {
  const int low = is_signed ? -127 : 0;
  RampPalette palette = {std::max(first, low), std::max(second, low), 0, 0, 0, 0, low, is_signed ? 127 : 255};
  const int steps = first > second ? 7 : 5;
  for (int i = 1; i < steps; ++i) {
    const int sum = (steps - i) * (palette[0] - low) + i * (palette[1] - low);
    palette[i + 1] = low + (sum + steps / 2) / steps;
  }
  return palette;
}

struct RampFit {
  uint64_t block;
  int error;
};

RampFit fit_ramp(const ChannelBlock& values, int first, int second, bool is_signed) {
  const RampPalette palette = ramp_palette(first, second, is_signed);
  RampFit fit = {static_cast<uint8_t>(first) | (uint64_t{static_cast<uint8_t>(second)} << 8), 0};
  for (size_t i = 0; i < values.size(); ++i) {
    const auto error = [&](size_t index) { return (palette[index] - values[i]) * (palette[index] - values[i]); };
    const uint64_t index = closest_index(palette.size(), error);
    fit.block |= index << (16 + 3 * i);
    fit.error += error(index);
  }
  return fit;
}

}  // namespace

ColorBlock decode_dxt_colors(uint64_t block, DxtMode mode) {
  const DxtPalette palette = dxt_palette(block & 0xFFFF, (block >> 16) & 0xFFFF, mode);
  ColorBlock texels;
  for (size_t i = 0; i < texels.size(); ++i) texels[i] = palette[(block >> (32 + 2 * i)) & 3];
  return texels;
}

uint64_t encode_dxt_colors(const ColorBlock& texels, DxtMode mode) {
  const auto [one_end, other_end] = farthest_colors(texels, mode);
  uint32_t first = round_to_565(one_end);
  uint32_t second = round_to_565(other_end);
  const bool has_holes = std::any_of(texels.begin(), texels.end(), [&](const Rgba8& t) { return is_cut_out(t, mode); });
  if ((first < second) != has_holes) std::swap(first, second);
  const DxtPalette palette = dxt_palette(first, second, mode);
  uint64_t block = first | (second << 16);
  for (size_t i = 0; i < texels.size(); ++i) {
    const auto error = [&](size_t index) { return color_distance(palette[index], texels[i]); };
    const uint64_t index = is_cut_out(texels[i], mode) ? 3 : closest_index(first > second ? 4 : 3, error);
    block |= index << (32 + 2 * i);
  }
  return block;
}

ChannelBlock decode_dxt_nibbles(uint64_t block) {
  ChannelBlock values;
  for (size_t i = 0; i < values.size(); ++i) values[i] = 17 * static_cast<int>((block >> (4 * i)) & 15);
  return values;
}

uint64_t encode_dxt_nibbles(const ChannelBlock& values) {
  uint64_t block = 0;
  for (size_t i = 0; i < values.size(); ++i) block |= static_cast<uint64_t>((values[i] + 8) / 17) << (4 * i);
  return block;
}

ChannelBlock decode_ramp(uint64_t block, bool is_signed) {
  const auto end_point = [&](int shift) {
    const auto byte = static_cast<int>((block >> shift) & 0xFF);
    return is_signed && byte > 127 ? byte - 256 : byte;
  };
  const RampPalette palette = ramp_palette(end_point(0), end_point(8), is_signed);
  ChannelBlock values;
  for (size_t i = 0; i < values.size(); ++i) values[i] = palette[(block >> (16 + 3 * i)) & 7];
  return values;
}

// Tries eight steps over all the values, and six over those that are not at the ends of the range.
uint64_t encode_ramp(const ChannelBlock& values, bool is_signed) {
  const int low = is_signed ? -127 : 0;
  const int high = is_signed ? 127 : 255;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  int inner_least = high;
  int inner_most = low;
  for (const int value : values) {
    if (value <= low || value >= high) continue;
    inner_least = std::min(inner_least, value);
    inner_most = std::max(inner_most, value);
  }
  const RampFit eight = fit_ramp(values, std::max(*most, low), std::max(*least, low), is_signed);
  const RampFit six = fit_ramp(values, std::min(inner_least, inner_most), inner_most, is_signed);
  return eight.error <= six.error ? eight.block : six.block;
}

}  // namespace penumbra::format
