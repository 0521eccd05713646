// How a tile lies in the cache: as 16x16 stamps of 4x4 pixels, a vector each, made of four 2x2 quads.
#pragma once

#include <cstddef>

#include "base/lanes.hpp"
#include "geometry/batch.hpp"

namespace penumbra::raster {

using geometry::kTileSize;
inline constexpr int kStampSize = 4;
inline constexpr int kStampsAcross = kTileSize / kStampSize;
inline constexpr int kStamps = kStampsAcross * kStampsAcross;
// A plane holds one 32-bit word of one sample. The rows past its stamps keep planes off each other's cache sets.
inline constexpr size_t kPlaneRows = kStamps + 5;
// Where the lanes that fill up a vector point, so that storing them does no harm.
inline constexpr int kSpareStamp = kStamps;

constexpr int stamp_x(int stamp) { return stamp % kStampsAcross * kStampSize; }
constexpr int stamp_y(int stamp) { return stamp / kStampsAcross * kStampSize; }

// A pixel's address is 16 * stamp + lane. These two pick out the bits of its x and of its y within the tile:
//   bit of the address   11 10  9  8    7  6  5  4    3  2  1  0
//   is                   y5 y4 y3 y2   x5 x4 x3 x2   y1 x1 y0 x0
template <class Integers>
[[gnu::always_inline]] constexpr Integers address_x(Integers address) {
  return (address >> 2 & 0b111100) | (address >> 1 & 2) | (address & 1);
}

template <class Integers>
[[gnu::always_inline]] constexpr Integers address_y(Integers address) {
  return (address >> 6 & 0b111100) | (address >> 2 & 2) | (address >> 1 & 1);
}

// The first lane of each quad.
inline constexpr LaneBits kQuadLeaders = 0x1111;

// The first lane of each quad that has any.
constexpr LaneBits quad_leaders(uint32_t lanes) {
  lanes |= lanes >> 2;
  return static_cast<LaneBits>((lanes | lanes >> 1) & kQuadLeaders);
}

// All four lanes of each quad that has any.
constexpr LaneBits whole_quads(uint32_t lanes) { return static_cast<LaneBits>(quad_leaders(lanes) * 0b1111); }

}  // namespace penumbra::raster
