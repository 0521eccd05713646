// The stamps of a tile, as vectors. raster/tile_layout.hpp has their order.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/simd.hpp"
#include "pipeline/target.hpp"
#include "raster/tile.hpp"
#include "raster/tile_layout.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

using simd::VFloat;
using simd::VInt;
using simd::VUint;

// The place of each lane's pixel within its stamp.
inline constexpr VInt kLaneX = {0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3};
inline constexpr VInt kLaneY = {0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3};

PENUMBRA_INLINE VUint load_row(const Row& row) { return simd::load<VUint>(&row); }

PENUMBRA_INLINE void store_lanes(Row& row, VUint value, VInt chosen) {
  simd::store(&row, simd::select(chosen, value, load_row(row)));
}

// The lanes of a stamp that lie inside a rectangle, given from the tile's corner.
PENUMBRA_INLINE VInt lanes_inside(const Rect& rect, int stamp) {
  const VInt x = kLaneX + stamp_x(stamp);
  const VInt y = kLaneY + stamp_y(stamp);
  return (x >= rect.x0) & (x < rect.x1) & (y >= rect.y0) & (y < rect.y1);
}

inline uint64_t count_lanes(std::span<const LaneBits> masks) {
  uint64_t count = 0;
  for (const LaneBits lanes : masks) count += std::popcount(lanes);
  return count;
}

// Calls function.operator()<samples>().
template <class Function>
PENUMBRA_INLINE void with_sample_count(int samples, Function function) {
  if (samples == 1) return function.template operator()<1>();
  if (samples == 2) return function.template operator()<2>();
  if (samples == 4) return function.template operator()<4>();
  function.template operator()<resource::kMaxSamples>();
}

}  // namespace penumbra::raster::PENUMBRA_ISA
