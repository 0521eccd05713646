// How a tile lies in the cache: as 16x16 stamps of 4x4 pixels, a vector each, made of four 2x2 quads.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/simd.hpp"
#include "pipeline/target.hpp"
#include "raster/tile.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

using simd::VFloat;
using simd::VInt;
using simd::VUint;

inline constexpr int kStampSize = 4;
inline constexpr int kStampsAcross = kTileSize / kStampSize;
inline constexpr int kStamps = kStampsAcross * kStampsAcross;
// The rows of one 32-bit word of one sample. Those past the stamps keep planes off each other's cache sets.
inline constexpr size_t kPlaneRows = kStamps + 5;
// Where the lanes that fill up a vector point, so that storing them does no harm.
inline constexpr int kSpareStamp = kStamps;

inline constexpr VInt kLaneX = {0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3};
inline constexpr VInt kLaneY = {0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3};

constexpr int stamp_x(int stamp) { return stamp % kStampsAcross * kStampSize; }
constexpr int stamp_y(int stamp) { return stamp / kStampsAcross * kStampSize; }

// A pixel's address is 16 * stamp + lane.
PENUMBRA_INLINE VInt address_x(VInt address) { return (address >> 2 & 0x3C) | (address >> 1 & 2) | (address & 1); }
PENUMBRA_INLINE VInt address_y(VInt address) { return (address >> 6 & 0x3C) | (address >> 2 & 2) | (address >> 1 & 1); }

PENUMBRA_INLINE VUint load_row(const Row& row) { return simd::load<VUint>(&row); }

// Every lane of each quad that has any.
constexpr LaneBits whole_quads(uint32_t lanes) {
  lanes |= lanes >> 2;
  return static_cast<LaneBits>(((lanes | lanes >> 1) & 0x1111) * 15);
}

// The lanes of a stamp that lie inside a rectangle, given from the tile's corner.
PENUMBRA_INLINE VInt lanes_inside(const Rect& rect, int stamp) {
  const VInt x = kLaneX + stamp_x(stamp);
  const VInt y = kLaneY + stamp_y(stamp);
  return (x >= rect.x0) & (x < rect.x1) & (y >= rect.y0) & (y < rect.y1);
}

// The places below say where a vector's lanes lie in a plane, so that one routine serves them all.

struct StampPlace {
  int stamp;

  [[nodiscard]] PENUMBRA_INLINE VUint load(const Row* plane) const { return load_row(plane[stamp]); }
  PENUMBRA_INLINE void store(Row* plane, VUint value, VInt chosen) const {
    simd::store(&plane[stamp], simd::select(chosen, value, load(plane)));
  }
};

// Quads may repeat if no lane is chosen twice.
struct QuadsPlace {
  const Row* addresses;

  [[nodiscard]] PENUMBRA_INLINE VUint load(const Row* plane) const {
    const uint32_t* words = plane->bits;
    const uint32_t* at = addresses->bits;
    return simd::bit_cast<VUint>(simd::load_quarters(words + at[0], words + at[4], words + at[8], words + at[12]));
  }
  PENUMBRA_INLINE void store(Row* plane, VUint value, VInt chosen) const {
    const auto store_quad = [&](int lane, simd::Vector<uint32_t, 4> quad, simd::Vector<int32_t, 4> mask) {
      uint32_t* to = reinterpret_cast<uint32_t*>(plane) + addresses->bits[lane];
      simd::store(to, mask < 0 ? quad : simd::load<decltype(quad)>(to));
    };
    store_quad(0, value.lo.lo, chosen.lo.lo);
    store_quad(4, value.lo.hi, chosen.lo.hi);
    store_quad(8, value.hi.lo, chosen.hi.lo);
    store_quad(12, value.hi.hi, chosen.hi.hi);
  }
};

// Only for writing.
struct PixelsPlace {
  const Row* addresses;

  PENUMBRA_INLINE void store(Row* plane, VUint value, VInt chosen) const {
    Row values, targets;
    simd::store(&values, value);
    simd::store(&targets, simd::select(chosen, load_row(*addresses), VUint(kSpareStamp * kLanes)));
#pragma unroll
    for (int lane = 0; lane < kLanes; ++lane)
      reinterpret_cast<uint32_t*>(plane)[targets.bits[lane]] = values.bits[lane];
  }
};

}  // namespace penumbra::raster::PENUMBRA_ISA
