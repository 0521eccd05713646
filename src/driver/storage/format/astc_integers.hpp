// ASTC's sequences of bounded integers: the Khronos Data Format Specification, "Integer Sequence Encoding".
#pragma once

#include <span>

#include "format/wide_blocks.hpp"

namespace penumbra::format {

// The values from 0 up to digits << bits. `digits` is 1, 3 or 5.
struct AstcRange {
  int digits;
  int bits;

  [[nodiscard]] constexpr int bits_of(int count) const {
    return count * bits + (digits == 3 ? (8 * count + 4) / 5 : digits == 5 ? (7 * count + 2) / 3 : 0);
  }
};

// From the narrowest. Weights have the first twelve.
inline constexpr std::array<AstcRange, 21> kAstcRanges{{{1, 1}, {3, 0}, {1, 2}, {5, 0}, {3, 1}, {1, 3}, {5, 1},
                                                        {3, 2}, {1, 4}, {5, 2}, {3, 3}, {1, 5}, {5, 3}, {3, 4},
                                                        {1, 6}, {5, 4}, {3, 5}, {1, 7}, {5, 5}, {3, 6}, {1, 8}}};
inline constexpr int kNarrowestColorRange = 4;

// Each reads a sequence from the lowest bit: weights from 0 to 64, and colours from 0 to 255.
void read_astc_weights(WideBlock bits, AstcRange range, std::span<int> weights);
void read_astc_colors(WideBlock bits, AstcRange range, std::span<int> colors);

}  // namespace penumbra::format
