// Lists the stamps that triangles touch, in drawing order. Listing them first leaves the kernel one loop whose length
// is known, where a loop for each triangle would be mispredicted each time. A list may be written a vector past its
// end.
#pragma once

#include <array>
#include <bit>

#include "raster/triangle_setup.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// As a 16-bit number, an item is kStamps * lane + stamp.
static_assert(sizeof(CoverageItem) == 2 && offsetof(CoverageItem, lane) == 1 && kStamps == 256);

// For each row of stamps, a bit for each column.
using StampRows = std::array<LaneBits, kStampsAcross>;

// `columns` has no gaps, as a row of a convex shape has none. Returns the new end of the list.
PENUMBRA_INLINE CoverageItem* list_row(int lane, int row, uint32_t columns, CoverageItem* next) {
  const VInt items =
      simd::kLaneIndex + (lane * kStamps + row * kStampsAcross + std::countr_zero(columns | 1U << kLanes));
  simd::store(next, simd::convert<simd::Vector<uint16_t>>(items));
  return next + std::popcount(columns);
}

// Lanes: the stamps of one row, each at its corner that lies farthest inside the edge.
inline CoverageItem* list_small_triangle(const Chunk& chunk, int lane, CoverageItem* next) {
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
    next = list_row(lane, row, columns & ~uint32_t{simd::lane_bits(edges[0] | edges[1] | edges[2])}, next);
    for (int corner = 0; corner < 3; ++corner) edges[corner] += row_steps[corner];
  }
  return next;
}

// Returns the number of items. A triangle within 2x2 stamps gets its whole box, without a branch or a test.
PENUMBRA_INLINE uint32_t list_small_triangles(const Chunk& chunk, uint32_t lanes, CoverageItem* items) {
  // By shape: one stamp, two side by side, two on top of each other, and four. Each has up to four 16-bit steps from
  // its first.
  constexpr int kLargerShape = 4;
  constexpr uint64_t kRight = 1, kUp = kStampsAcross, kFourTimes = 0x0001'0001'0001'0001;
  static constexpr uint64_t kSteps[] = {0, kRight << 16, kUp << 16, kRight << 16 | kUp << 32 | (kRight + kUp) << 48};
  static constexpr uint8_t kCounts[] = {1, 2, 2, 4};
  const VInt wide = chunk.stamp_x1 - chunk.stamp_x0, tall = chunk.stamp_y1 - chunk.stamp_y0;
  const VInt firsts = simd::kLaneIndex * kStamps + chunk.stamp_y0 * kStampsAcross + chunk.stamp_x0;
  const VInt shapes = simd::select((wide | tall) > 1, VInt(kLargerShape), wide + 2 * tall);
  CoverageItem* next = items;
  for (; lanes; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes), shape = Chunk::at<int>(shapes, lane);
    if (shape == kLargerShape) {
      next = list_small_triangle(chunk, lane, next);
      continue;
    }
    simd::store(next, Chunk::at<uint32_t>(firsts, lane) * kFourTimes + kSteps[shape]);
    next += kCounts[shape];
  }
  return static_cast<uint32_t>(next - items);
}

// Of a large triangle.
struct TouchedStamps {
  StampRows covered{}, crossed{};
};

// Lanes: the stamps of one row. `blocks` are the blocks of depth in which the triangle is not hidden.
PENUMBRA_INLINE TouchedStamps find_touched_stamps(const Chunk& chunk, int lane, const std::array<LargeEdge, 3>& edges,
                                                  LaneBits blocks) {
  constexpr int kStampsInBlock = kBlockSize / kStampSize;
  VInt across_row[3];
  for (int corner = 0; corner < 3; ++corner) across_row[corner] = simd::kLaneIndex * (kStampSize * edges[corner].a);
  TouchedStamps stamps;
  for (int row = Chunk::at<int>(chunk.stamp_y0, lane); row <= Chunk::at<int>(chunk.stamp_y1, lane); ++row) {
    VInt least = 0, most = 0;  // Only their signs matter.
    for (int corner = 0; corner < 3; ++corner) {
      const VInt at_stamps = across_row[corner] + row * kStampSize * edges[corner].b;
      least |= at_stamps + edges[corner].least;
      most |= at_stamps + edges[corner].most;
    }
    const VInt own_blocks =
        VInt(blocks >> (row / kStampsInBlock * kBlocksAcross)) >> (simd::kLaneIndex / kStampsInBlock);
    const uint32_t touched =
        chunk.columns(lane) & simd::lane_bits((own_blocks & 1) != 0) & ~uint32_t{simd::lane_bits(most)};
    stamps.crossed[row] = touched & simd::lane_bits(least);
    stamps.covered[row] = touched & ~stamps.crossed[row];
  }
  return stamps;
}

// Returns the number of items.
PENUMBRA_INLINE uint32_t list_stamps(const StampRows& stamps, int lane, CoverageItem* items) {
  auto* next = reinterpret_cast<uint16_t*>(items);
  for (uint32_t rows = simd::lane_bits(simd::convert<VInt>(simd::load<simd::Vector<uint16_t>>(stamps.data())) != 0);
       rows; rows &= rows - 1) {
    const int row = std::countr_zero(rows);
    next = simd::append_set_bits<kStampsAcross>(stamps[row], lane * kStamps + row * kStampsAcross, next);
  }
  return static_cast<uint32_t>(next - reinterpret_cast<uint16_t*>(items));
}

}  // namespace penumbra::raster::PENUMBRA_ISA
