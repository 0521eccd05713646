// The constants that take clip coordinates to the window, and decide what is not worth drawing.
#pragma once

#include <array>
#include <cstdint>

#include "base/lanes.hpp"
#include "base/rect.hpp"
#include "geometry/stage.hpp"

namespace penumbra::geometry {

// Vertices are kept inside these window coordinates, in fine units. The margin is room for wide points and lines.
inline constexpr int kWidestPointOrLine = 256;  // In pixels.
inline constexpr int32_t kLowestFine = (kWidestPointOrLine - kGuardBand) * 256 * kFinePerSubpixel;
inline constexpr int32_t kHighestFine = (2 * kGuardBand - kWidestPointOrLine) * 256 * kFinePerSubpixel;

// Primitives are clipped to w >= kSmallestW, so that 1 / w is finite.
inline constexpr float kSmallestW = 0x1p-100F;
// Under depth clamp, window depths are still limited to this size.
inline constexpr float kLargestDepth = 0x1p60F;

// A bit for each plane that a vertex is outside, in the order in which they clip.
using Outcode = uint32_t;
inline constexpr int kEyePlane = 0;  // w = kSmallestW
inline constexpr int kNearPlane = 1;
inline constexpr int kFarPlane = 2;
inline constexpr int kFirstUserPlane = 3;
inline constexpr int kFirstViewPlane = kFirstUserPlane + ir::kClipDistances;  // Left, right, bottom, top.
inline constexpr int kFirstGuardPlane = kFirstViewPlane + 4;                  // Likewise.
inline constexpr int kPlanes = kFirstGuardPlane + 4;
inline constexpr Outcode kViewPlanes = 15U << kFirstViewPlane;
inline constexpr Outcode kGuardPlanes = 15U << kFirstGuardPlane;
inline constexpr Outcode kNotFinite = 1U << kPlanes;

// The lines, along x or y, on which samples lie. The standard patterns put one sample of a pixel on each.
struct SampleGrid {
  int32_t bias = 0;
  int shift = 0;

  // The first line at or after a coordinate. By the fill rule, [low, high] can cover only those from cell(low) up to,
  // but not including, cell(high).
  template <class T>
  [[nodiscard]] T cell(T subpixel) const {
    return (subpixel + bias) >> shift;
  }
  template <class T>
  [[nodiscard]] T tile(T cell) const {
    return cell >> (8 + kTileBits - shift);
  }
};

struct View {
  View() = default;
  explicit View(const Setup& setup);

  const Setup* setup = nullptr;
  // Window x and y in fine units, and z: scale * normalised coordinate + offset.
  std::array<float, 3> scale{}, offset{};
  float lowest_z = 0, highest_z = 0;
  float near_plane = 0;          // The normalised z there.
  std::array<float, 4> guard{};  // Normalised: left, right, bottom, top.
  float inner_guard = 0;         // A square about the centre that lies inside it; negative if there is none.
  bool clips_depth = true;
  uint8_t clip_distances = 0;  // Those that are enabled and written.

  // Of polygons, by their winding in the window.
  bool counter_clockwise_is_front = true;
  bool keeps_counter_clockwise = true, keeps_clockwise = true;
  bool fills_polygons = true;           // All that are kept, and with hard edges.
  bool allows_plain_triangles = false;  // Whether they may take the short path, of triangle_culling.hpp.

  SampleGrid grid;
  std::array<int32_t, kLanes> sample_x_by_row{};  // Within its pixel, of the sample on each line of the grid.
  Rect cells;                                     // Of the bounds.
  Rect polygon_cells;                             // Of the part of them that is inside the viewport.
  bool is_empty = false;                          // Nothing can reach a sample.
};

}  // namespace penumbra::geometry
