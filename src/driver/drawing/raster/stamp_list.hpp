// Lists the stamps that small triangles touch.
#pragma once

#include <span>

#include "raster/triangle_setup.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// The stamps of small triangles, in drawing order. Listing them first leaves one loop whose length is known, where a
// loop for each triangle would be mispredicted each time.
class StampList {
 public:
  // An item is 256 * lane + stamp.
  [[nodiscard]] std::span<const uint16_t> items() const { return {items_, count_}; }
  void clear() { count_ = 0; }

  PENUMBRA_INLINE void add(const Chunk& chunk, uint32_t lanes) {
    const VInt wide = chunk.stamp_x1 - chunk.stamp_x0, tall = chunk.stamp_y1 - chunk.stamp_y0;
    const VInt firsts = simd::kLaneIndex * kStamps + chunk.stamp_y0 * kStampsAcross + chunk.stamp_x0;
    const VInt shapes = simd::select((wide | tall) > 1, VInt(kLargerShape), wide + 2 * tall);
    // By shape: one stamp, two side by side, two on top of each other, and four.
    static constexpr uint64_t kOffsets[] = {0, 0x0001'0000, 0x0010'0000, 0x0011'0010'0001'0000};
    static constexpr uint8_t kCounts[] = {1, 2, 2, 4};
    size_t count = count_;
    for (; lanes; lanes &= lanes - 1) {
      const int lane = __builtin_ctz(lanes);
      const int shape = Chunk::at<int>(shapes, lane);
      if (shape == kLargerShape) {
        count = add_touched_stamps(chunk, lane, count);
        continue;
      }
      simd::store(&items_[count], Chunk::at<uint32_t>(firsts, lane) * 0x0001'0001'0001'0001ULL + kOffsets[shape]);
      count += kCounts[shape];
    }
    count_ = count;
  }

 private:
  static constexpr int kLargerShape = 4;

  // Lanes: the stamps of one row, each at its corner that lies farthest inside the edge.
  size_t add_touched_stamps(const Chunk& chunk, int lane, size_t count) {
    constexpr int kStampSubpixels = kStampSize * kSubpixels;
    const int first_row = Chunk::at<int>(chunk.stamp_y0, lane), last_row = Chunk::at<int>(chunk.stamp_y1, lane);
    VInt edges[3];
    int row_steps[3];
#pragma unroll
    for (int corner = 0; corner < 3; ++corner) {
      const int steps = Chunk::at<int>(chunk.steps[corner], lane);
      const int a = static_cast<int16_t>(steps), b = steps >> 16;
      const int inmost =
          pair_of(a > 0 ? kStampSubpixels - 1 : 0, first_row * kStampSubpixels + (b > 0 ? kStampSubpixels - 1 : 0));
      edges[corner] = simd::dot_pairs(steps, simd::kLaneIndex * kStampSubpixels + inmost) +
                      Chunk::at<int>(chunk.constants[corner], lane);
      row_steps[corner] = b * kStampSubpixels;
    }
    const uint32_t columns = chunk.columns(lane);
    for (int row = first_row; row <= last_row; ++row) {
      // A row of a convex shape has no gaps.
      const uint32_t touched = columns & ~uint32_t{simd::lane_bits(edges[0] | edges[1] | edges[2])};
      const VInt stamps =
          simd::kLaneIndex + (lane * kStamps + row * kStampsAcross + __builtin_ctz(touched | 1U << kLanes));
      simd::store(&items_[count], simd::convert<simd::Vector<uint16_t>>(stamps));
      count += __builtin_popcount(touched);
      for (int corner = 0; corner < 3; ++corner) edges[corner] += row_steps[corner];
    }
    return count;
  }

  uint16_t items_[kLanes * kStamps + kLanes];
  size_t count_ = 0;
};

}  // namespace penumbra::raster::PENUMBRA_ISA
