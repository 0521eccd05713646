// Decodes two-dimensional ASTC blocks of low dynamic range: the Khronos Data Format Specification, "ASTC".
#include <algorithm>
#include <optional>

#include "format/astc_integers.hpp"

namespace penumbra::format {
namespace {

constexpr Rgba8 kErrorColor{255, 0, 255, 255};
constexpr int kMaxWeights = 64, kMaxColorValues = 18, kMaxPartitions = 4;

int field_of(WideBlock block, int lowest, int count) { return BitReader(block >> lowest).take(count); }

uint8_t to_byte(int sixteen_bits, bool is_srgb) {
  return static_cast<uint8_t>(is_srgb ? sixteen_bits >> 8 : (sixteen_bits * 255 + 0x8000) >> 16);
}

// A block of one colour may say how far that colour extends, which must be nowhere or a proper rectangle.
Rgba8 constant_color(WideBlock block, bool is_srgb) {
  const auto corner = [&](int index) { return field_of(block, 12 + 13 * index, 13); };
  const bool has_extent = (corner(0) & corner(1) & corner(2) & corner(3)) != 0x1FFF;
  const bool is_low_range = field_of(block, 9, 3) == 6;
  if (!is_low_range || (has_extent && (corner(0) >= corner(1) || corner(2) >= corner(3)))) return kErrorColor;
  Rgba8 color;
  for (int channel = 0; channel < 4; ++channel)
    color[channel] = to_byte(field_of(block, 64 + 16 * channel, 16), is_srgb);
  return color;
}

struct WeightGrid {
  int width, height;
  int planes;  // With 2, one channel has weights of its own.
  AstcRange range;

  [[nodiscard]] int count() const { return width * height * planes; }
  [[nodiscard]] int bits() const { return range.bits_of(count()); }
};

// The table "2D Block Mode Layout", whose letters a and b these are. Nothing for a reserved mode.
std::optional<WeightGrid> read_block_mode(WideBlock block) {
  const int a = field_of(block, 5, 2), b = field_of(block, 7, 2), low = field_of(block, 0, 2),
            next = field_of(block, 2, 2);
  if (low == 0 && next == 0) return std::nullopt;
  const int range = 2 * (low != 0 ? low : next) + field_of(block, 4, 1) - 2;
  const auto grid = [&](int width, int height) {
    return WeightGrid{width, height, 1 + field_of(block, 10, 1), kAstcRanges[range + 6 * field_of(block, 9, 1)]};
  };
  if (low != 0) {
    if (next < 2) return grid(b + 4 + 4 * next, a + 2);
    if (next == 2) return grid(a + 2, b + 8);
    return b < 2 ? grid(a + 2, b + 6) : grid(b, a + 2);
  }
  if (b == 0) return grid(12, a + 2);
  if (b == 1) return grid(a + 2, 12);
  if (b == 2) return WeightGrid{a + 6, field_of(block, 9, 2) + 6, 1, kAstcRanges[range]};
  if (a >= 2) return std::nullopt;
  return a == 0 ? grid(6, 10) : grid(10, 6);
}

using Color = std::array<int, 4>;
using ColorLine = std::array<Color, 2>;

// Moves the top bit of `offset` into `base`, and leaves a signed offset of 6 bits.
void transfer_bit(int& offset, int& base) {
  base = base >> 1 | (offset & 0x80);
  offset = (offset >> 1 & 0x1F) - (offset >> 1 & 0x20);
}

// If the second colour is the darker, the two are swapped and red and green are stored as distances from blue.
ColorLine in_order(const Color& first, const Color& second) {
  if (second[0] + second[1] + second[2] >= first[0] + first[1] + first[2]) return {first, second};
  const auto near_blue = [](const Color& c) { return Color{(c[0] + c[2]) >> 1, (c[1] + c[2]) >> 1, c[2], c[3]}; };
  return {near_blue(second), near_blue(first)};
}

// The section "LDR Endpoint Decoding". Not yet clamped. Nothing for a mode of high dynamic range.
std::optional<ColorLine> read_color_line(int mode, std::span<const int> values) {
  std::array<int, 8> v{};
  std::ranges::copy(values, v.begin());
  if (mode == 5 || mode == 9 || mode == 13) {  // A base and an offset.
    for (size_t i = 0; i < values.size(); i += 2) {
      transfer_bit(v[i + 1], v[i]);
      v[i + 1] += v[i];
    }
  }
  const auto grey = [](int level, int alpha = 255) { return Color{level, level, level, alpha}; };
  const auto darker = [&](int alpha) { return Color{v[0] * v[3] >> 8, v[1] * v[3] >> 8, v[2] * v[3] >> 8, alpha}; };
  switch (mode) {
    case 0:
      return ColorLine{grey(v[0]), grey(v[1])};
    case 1: {
      const int base = v[0] >> 2 | (v[1] & 0xC0);
      return ColorLine{grey(base), grey(base + (v[1] & 0x3F))};
    }
    case 4:
    case 5:
      return ColorLine{grey(v[0], v[2]), grey(v[1], v[3])};
    case 6:
      return ColorLine{darker(255), {v[0], v[1], v[2], 255}};
    case 8:
    case 9:
      return in_order({v[0], v[2], v[4], 255}, {v[1], v[3], v[5], 255});
    case 10:
      return ColorLine{darker(v[4]), {v[0], v[1], v[2], v[5]}};
    case 12:
    case 13:
      return in_order({v[0], v[2], v[4], v[6]}, {v[1], v[3], v[5], v[7]});
    default:
      return std::nullopt;
  }
}

struct Palette {
  int partitions;
  std::array<std::optional<ColorLine>, kMaxPartitions> lines;
  int second_plane_channel = -1;
};

// Reads all that lies between the block mode and the weights. Nothing if it is illegal.
std::optional<Palette> read_palette(WideBlock block, const WeightGrid& grid) {
  Palette palette{1 + field_of(block, 11, 2)};
  const int partitions = palette.partitions, start = partitions == 1 ? 17 : 29;
  int end = 128 - grid.bits();
  std::array<int, kMaxPartitions> modes;
  modes.fill(field_of(block, start - 4, 4));
  if (const int mode_class = field_of(block, 23, 2); partitions > 1 && mode_class != 0) {  // Each has its own mode.
    const int more = 3 * partitions - 4;
    end -= more;
    BitReader reader(field_of(block, end, more) << 4 | modes[0]);
    for (int i = 0; i < partitions; ++i) modes[i] = (mode_class - 1 + reader.take(1)) << 2;
    for (int i = 0; i < partitions; ++i) modes[i] |= reader.take(2);
  }
  if (grid.planes == 2) palette.second_plane_channel = field_of(block, end -= 2, 2);

  const auto value_count = [&](int partition) { return 2 * (modes[partition] / 4 + 1); };
  int count = 0;
  for (int i = 0; i < partitions; ++i) count += value_count(i);
  int range = kAstcRanges.size() - 1;
  while (range >= kNarrowestColorRange && kAstcRanges[range].bits_of(count) > end - start) --range;
  if (count > kMaxColorValues || range < kNarrowestColorRange || (partitions == 4 && grid.planes == 2))
    return std::nullopt;

  std::array<int, kMaxColorValues> values;
  read_astc_colors(block >> start, kAstcRanges[range], std::span(values).first(count));
  for (int i = 0, first = 0; i < partitions; first += value_count(i++))
    palette.lines[i] = read_color_line(modes[i], std::span(values).subspan(first, value_count(i)));
  return palette;
}

// The section "Partition Pattern Generation": each partition has a sawtooth, and the highest at a texel wins.
class PartitionPattern {
 public:
  PartitionPattern(int seed, int partitions, bool is_small_block) : partitions_(partitions) {
    uint32_t random = seed + (partitions - 1) * 1024;
    random = (random ^ random >> 15) * 0xEEDE0891U;
    random ^= random >> 5;
    random += random << 16;
    for (const int shift : {7, 3}) random ^= random >> shift;
    random ^= random << 6;
    random ^= random >> 17;
    std::array shifts{seed & 2 ? 4 : 5, partitions == 3 ? 6 : 5};
    if (seed % 2 == 0) std::swap(shifts[0], shifts[1]);
    for (int i = 0; i < partitions; ++i) {
      for (int axis = 0; axis < 2; ++axis) {
        const uint32_t nibble = random >> (8 * i + 4 * axis) & 15;
        slopes_[i][axis] = (nibble * nibble >> shifts[axis]) * (is_small_block ? 2 : 1);
      }
      phases_[i] = random >> (14 - 4 * i);
    }
  }

  [[nodiscard]] int at(uint32_t x, uint32_t y) const {
    const auto height = [&](int i) { return (slopes_[i][0] * x + slopes_[i][1] * y + phases_[i]) & 63; };
    int highest = 0;
    for (int i = 1; i < partitions_; ++i) highest = height(i) > height(highest) ? i : highest;
    return highest;
  }

 private:
  int partitions_;
  std::array<std::array<uint32_t, 2>, kMaxPartitions> slopes_{};
  std::array<uint32_t, kMaxPartitions> phases_{};
};

// Room to read one row and one column past the grid, with a share of 0.
using Weights = std::array<int, kMaxWeights + 2 * (kMaxAstcSide + 1)>;

// The section "Weight Infill". The position is in sixteenths of the grid's cells.
int weight_at(const Weights& weights, const WeightGrid& grid, int plane, int s, int t) {
  const auto corner = [&](int right, int up) {
    return weights[((t / 16 + up) * grid.width + s / 16 + right) * grid.planes + plane];
  };
  const int across = s % 16, along = t % 16, both = (across * along + 8) >> 4;
  return (corner(0, 0) * (16 - across - along + both) + corner(1, 0) * (across - both) + corner(0, 1) * (along - both) +
          corner(1, 1) * both + 8) >>
         4;
}

int grid_position(int texel, int block_side, int grid_side) {
  return ((1024 + block_side / 2) / (block_side - 1) * texel * (grid_side - 1) + 32) >> 6;
}

WideBlock reversed(WideBlock block) {
  return WideBlock{__builtin_bitreverse64(static_cast<uint64_t>(block))} << 64 |
         __builtin_bitreverse64(static_cast<uint64_t>(block >> 64));
}

uint8_t mix_channel(const ColorLine& line, int channel, int weight, bool is_srgb) {
  const auto widened = [&](const Color& end) {
    const int byte = std::clamp(end[channel], 0, 255);
    return byte << 8 | (is_srgb ? 0x80 : byte);
  };
  return to_byte(mix_by_64ths(widened(line[0]), widened(line[1]), weight), is_srgb);
}

}  // namespace

void decode_astc(WideBlock block, int width, int height, bool is_srgb, AstcTexels& texels) {
  const auto fill = [&](const Rgba8& color) { std::fill_n(texels.begin(), width * height, color); };
  if (field_of(block, 0, 9) == 0x1FC) return fill(constant_color(block, is_srgb));
  const std::optional<WeightGrid> grid = read_block_mode(block);
  if (!grid || grid->width > width || grid->height > height || grid->count() > kMaxWeights || grid->bits() < 24 ||
      grid->bits() > 96)
    return fill(kErrorColor);
  const std::optional<Palette> palette = read_palette(block, *grid);
  if (!palette) return fill(kErrorColor);

  Weights weights{};
  read_astc_weights(reversed(block), grid->range, std::span(weights).first(grid->count()));
  const PartitionPattern pattern(field_of(block, 13, 10), palette->partitions, width * height < 31);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::optional<ColorLine>& line = palette->lines[pattern.at(x, y)];
      Rgba8& texel = texels[y * width + x] = kErrorColor;
      const int s = grid_position(x, width, grid->width), t = grid_position(y, height, grid->height);
      const int weight = weight_at(weights, *grid, 0, s, t);
      for (int channel = 0; line && channel < 4; ++channel) {
        const bool is_apart = channel == palette->second_plane_channel;
        texel[channel] = mix_channel(*line, channel, is_apart ? weight_at(weights, *grid, 1, s, t) : weight, is_srgb);
      }
    }
  }
}

}  // namespace penumbra::format
