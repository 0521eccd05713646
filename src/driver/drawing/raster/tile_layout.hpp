// How a tile lies in the cache: as 16x16 stamps of 4x4 pixels, a vector each, made of four 2x2 quads. A pixel's address
// is 16 * stamp + lane, and its bits from the lowest are x0 y0 x1 y1, x2 to x5, y2 to y5.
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

constexpr LaneBits whole_quads(uint32_t lanes) { return static_cast<LaneBits>(quad_leaders(lanes) * 0b1111); }

}  // namespace penumbra::raster
