// What geometry hands to the rasteriser: screen-space triangles, sorted into tiles.
#pragma once

#include <cstdint>
#include <span>

namespace penumbra::geometry {

inline constexpr int kTileBits = 6;
inline constexpr int kTileSize = 1 << kTileBits;

// Vertices lie in [-kGuardBand, 2 * kGuardBand) pixels, which keeps edge functions within a tile in 32 bits.
inline constexpr int kGuardBand = 16384;

struct Draw;

// Coverage goes by window coordinates that are snapped to subpixels, where pixel (0, 0) has its centre at (128, 128).
// A depth plane through snapped vertices would be off by its slope times the snap, so vertices keep "fine" coordinates,
// which have this many bits more.
inline constexpr int kFineBits = 8;
inline constexpr int kFinePerSubpixel = 1 << kFineBits;

template <class Integers>
[[gnu::always_inline]] constexpr Integers snap_to_subpixel(Integers fine) {
  return (fine + kFinePerSubpixel / 2) >> kFineBits;
}

struct alignas(16) ScreenVertex {
  int32_t x_fine, y_fine;
  float z;  // Window depth, finite. Outside the depth range only under depth clamp.
  float inverse_w;

  static ScreenVertex at_subpixel(int32_t x, int32_t y, float z, float inverse_w) {
    return {x * kFinePerSubpixel, y * kFinePerSubpixel, z, inverse_w};
  }
  [[nodiscard]] int32_t x_subpixel() const { return snap_to_subpixel(x_fine); }
  [[nodiscard]] int32_t y_subpixel() const { return snap_to_subpixel(y_fine); }
};

// Its area is positive (counter-clockwise, y up), and vertices[0] supplies the flat varyings.
// A sample on an edge is inside if that is a left edge, or a horizontal one at the bottom.
struct Triangle {
  static constexpr uint16_t kBackFacing = 1U << 15;
  // From a filled polygon: the rasteriser applies polygon offset and stipple. Other offsets are already in z.
  static constexpr uint16_t kFilled = 1U << 14;
  static constexpr uint16_t kDrawMask = kFilled - 1;

  uint16_t vertices[3];
  uint16_t draw_and_flags;  // An index into Batch::draws, under the flags.
};

// The triangles of one batch that may touch one tile, in the order in which they were drawn.
struct Bin {
  uint32_t tile;  // (layer * tiles_y + y) * tiles_x + x; inside the target.
  uint32_t first, count;
};

// Its arrays lie in a Block or an Arena, so vector loads may run past their ends.
struct Batch {
  const Draw* const* draws = nullptr;
  const ScreenVertex* vertices = nullptr;
  // Of vertex i, from i * varying_stride: the values of Kernels::varyings, in that order, not divided by w.
  // Null for draws that need none.
  const float* varyings = nullptr;
  uint32_t varying_stride = 0;
  const Triangle* triangles = nullptr;
  std::span<const Bin> bins;  // Each tile at most once.
};

}  // namespace penumbra::geometry
