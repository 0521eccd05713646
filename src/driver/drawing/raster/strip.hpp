// Moves a strip, four stamps side by side, between the order of stamps and the rows of an image. Lanes: the pixels
// of a stamp on one side, and sixteen pixels of a row on the other. No bit changes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "format/texel_vector.hpp"
#include "raster/stamp.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

inline constexpr int kStripStamps = kLanes / kStampSize;

// The part of one sample of an image that a tile covers.
struct TileMemory {
  std::byte* corner;
  size_t row_pitch, texel_size;
  int width, height;
  int first_x = 0, first_y = 0;  // Strips are visited from here.

  static TileMemory of(const resource::Image& image, TilePlace place, int sample, const Rect& part = kWholeTile) {
    const Rect rect = place.rect().intersection(image.bounds());
    return {image.texel(rect.x0, rect.y0, place.layer, sample),
            image.row_pitch(),
            image.texel_size(),
            std::min(rect.width(), part.x1),
            std::min(rect.height(), part.y1),
            part.x0,
            part.y0};
  }

  [[nodiscard]] int words() const { return static_cast<int>(texel_size + 3) / 4; }
  [[nodiscard]] std::byte* texel(int x, int y) const { return corner + y * row_pitch + x * texel_size; }
  [[nodiscard]] bool holds_whole(int stamp) const {
    return stamp_x(stamp) + kLanes <= width && stamp_y(stamp) + kStampSize <= height;
  }

  // Calls visit(first stamp) for each strip that lies at least partly inside the image.
  template <class Visit>
  PENUMBRA_INLINE void for_each_strip(Visit visit) const {
    for (int y = first_y; y < height; y += kStampSize)
      for (int x = first_x; x < width; x += kLanes) visit(y / kStampSize * kStampsAcross + x / kStampSize);
  }

  // The same, for a visit that touches every strip. A tile's rows lie too far apart for the CPU to foresee them.
  template <class Visit>
  PENUMBRA_INLINE void stream_strips(Visit visit) const {
    constexpr int kRowsAhead = 2 * kStampSize;
    for_each_strip([&](int stamp) {
      const int ahead = stamp_y(stamp) + kRowsAhead;
      if (ahead + kStampSize <= height)
        for (int y = 0; y < kStampSize; ++y) __builtin_prefetch(texel(stamp_x(stamp), ahead + y));
      visit(stamp);
    });
  }
};

// A pair of pixels moves as one.
using PixelPairs = simd::Vector<uint64_t, 8>;

PENUMBRA_INLINE void rows_to_stamps(const VUint* rows, Row* stamps) {
  const auto pairs = [&](int row) { return simd::bit_cast<PixelPairs>(rows[row]); };
  const PixelPairs left01 = __builtin_shufflevector(pairs(0), pairs(1), 0, 8, 1, 9, 2, 10, 3, 11);
  const PixelPairs right01 = __builtin_shufflevector(pairs(0), pairs(1), 4, 12, 5, 13, 6, 14, 7, 15);
  const PixelPairs left23 = __builtin_shufflevector(pairs(2), pairs(3), 0, 8, 1, 9, 2, 10, 3, 11);
  const PixelPairs right23 = __builtin_shufflevector(pairs(2), pairs(3), 4, 12, 5, 13, 6, 14, 7, 15);
  simd::store(&stamps[0], __builtin_shufflevector(left01, left23, 0, 1, 2, 3, 8, 9, 10, 11));
  simd::store(&stamps[1], __builtin_shufflevector(left01, left23, 4, 5, 6, 7, 12, 13, 14, 15));
  simd::store(&stamps[2], __builtin_shufflevector(right01, right23, 0, 1, 2, 3, 8, 9, 10, 11));
  simd::store(&stamps[3], __builtin_shufflevector(right01, right23, 4, 5, 6, 7, 12, 13, 14, 15));
}

PENUMBRA_INLINE void stamps_to_rows(const Row* stamps, VUint* rows) {
  const auto pairs = [&](int stamp) { return simd::load<PixelPairs>(&stamps[stamp]); };
  const PixelPairs left01 = __builtin_shufflevector(pairs(0), pairs(1), 0, 2, 8, 10, 1, 3, 9, 11);
  const PixelPairs right01 = __builtin_shufflevector(pairs(2), pairs(3), 0, 2, 8, 10, 1, 3, 9, 11);
  const PixelPairs left23 = __builtin_shufflevector(pairs(0), pairs(1), 4, 6, 12, 14, 5, 7, 13, 15);
  const PixelPairs right23 = __builtin_shufflevector(pairs(2), pairs(3), 4, 6, 12, 14, 5, 7, 13, 15);
  rows[0] = simd::bit_cast<VUint>(__builtin_shufflevector(left01, right01, 0, 1, 2, 3, 8, 9, 10, 11));
  rows[1] = simd::bit_cast<VUint>(__builtin_shufflevector(left01, right01, 4, 5, 6, 7, 12, 13, 14, 15));
  rows[2] = simd::bit_cast<VUint>(__builtin_shufflevector(left23, right23, 0, 1, 2, 3, 8, 9, 10, 11));
  rows[3] = simd::bit_cast<VUint>(__builtin_shufflevector(left23, right23, 4, 5, 6, 7, 12, 13, 14, 15));
}

// For any texel size, and at the image's edges. Word w of the strip lies from stamps[w * word_pitch].
void load_any_strip(const TileMemory& memory, int stamp, Row* stamps, size_t word_pitch);
void store_any_strip(const TileMemory& memory, int stamp, const Row* stamps, size_t word_pitch);

PENUMBRA_INLINE void load_strip(const TileMemory& memory, int stamp, Row* stamps, size_t word_pitch) {
  if (memory.texel_size != 4 || !memory.holds_whole(stamp)) return load_any_strip(memory, stamp, stamps, word_pitch);
  VUint rows[kStampSize];
  for (int y = 0; y < kStampSize; ++y) rows[y] = simd::load<VUint>(memory.texel(stamp_x(stamp), stamp_y(stamp) + y));
  rows_to_stamps(rows, stamps);
}

PENUMBRA_INLINE void store_strip(const TileMemory& memory, int stamp, const Row* stamps, size_t word_pitch) {
  if (memory.texel_size != 4 || !memory.holds_whole(stamp)) return store_any_strip(memory, stamp, stamps, word_pitch);
  VUint rows[kStampSize];
  stamps_to_rows(stamps, rows);
  for (int y = 0; y < kStampSize; ++y) simd::store(memory.texel(stamp_x(stamp), stamp_y(stamp) + y), rows[y]);
}

}  // namespace penumbra::raster::PENUMBRA_ISA
