// Projection of vertices and culling of triangles, sixteen at a time. Every path to the rasteriser goes through these,
// so a vertex lands on the same subpixel whichever it takes.
#pragma once

#include <array>

#include "base/simd.hpp"
#include "geometry/kernels.hpp"
#include "geometry/view.hpp"
#include "pipeline/target.hpp"

namespace penumbra::geometry::PENUMBRA_ISA {

using namespace simd;

// Lanes: one vertex each.
struct ClipVectors {
  VFloat x, y, z, w;
};

struct WindowVectors {
  VInt x, y;  // In fine units.
  VFloat z, inverse_w;
};

// Meaningful for vertices inside the guard band and in front of the eye.
PENUMBRA_INLINE WindowVectors project(const View& view, const ClipVectors& clip) {
  const VFloat inverse_w = 1.0F / clip.w;
  const auto to_window = [&](VFloat value, int axis) {
    return fma(value * inverse_w, VFloat(view.scale[axis]), VFloat(view.offset[axis]));
  };
  return {round_to_int(to_window(clip.x, 0)), round_to_int(to_window(clip.y, 1)),
          clamp(to_window(clip.z, 2), VFloat(view.lowest_z), VFloat(view.highest_z)), inverse_w};
}

// `rows` are the vector's outputs.
PENUMBRA_INLINE VInt outcodes(const View& view, const ClipVectors& clip, const Row* rows) {
  constexpr float kInfinity = __builtin_inff();
  const auto bit = [](VInt outside, int plane) { return outside & (1 << plane); };
  VInt finite =
      (abs(clip.x) < kInfinity) & (abs(clip.y) < kInfinity) & (abs(clip.z) < kInfinity) & (abs(clip.w) < kInfinity);
  VInt codes = bit(clip.w < kSmallestW, kEyePlane);
  if (view.clips_depth) codes |= bit(clip.z < view.near_plane * clip.w, kNearPlane) | bit(clip.z > clip.w, kFarPlane);
  for (int axis = 0; axis < 2; ++axis) {
    const VFloat value = axis == 0 ? clip.x : clip.y;
    codes |= bit(value < -clip.w, kFirstViewPlane + 2 * axis) | bit(value > clip.w, kFirstViewPlane + 2 * axis + 1);
    codes |= bit(value < view.guard[2 * axis] * clip.w, kFirstGuardPlane + 2 * axis) |
             bit(value > view.guard[2 * axis + 1] * clip.w, kFirstGuardPlane + 2 * axis + 1);
  }
  for (uint32_t left = view.clip_distances; left; left &= left - 1) {
    const int plane = __builtin_ctz(left);
    const auto distance = load<VFloat>(&rows[view.setup->program->placement_rows.clip_distances[plane]]);
    codes |= bit(distance < 0.0F, kFirstUserPlane + plane);
    finite &= abs(distance) < kInfinity;
  }
  return codes | bit(~finite, kPlanes);
}

// A quicker test for most of the lanes whose outcodes have no bits but the view planes'.
PENUMBRA_INLINE VInt surely_unclipped(const View& view, const ClipVectors& clip, const Row* rows) {
  const VFloat reach = view.inner_guard * clip.w;
  VInt inside = (clip.w >= kSmallestW) & (clip.w < 1 / kSmallestW) & (abs(clip.x) < reach) & (abs(clip.y) < reach);
  inside &=
      view.clips_depth ? (clip.z >= view.near_plane * clip.w) & (clip.z <= clip.w) : abs(clip.z) < __builtin_inff();
  for (uint32_t left = view.clip_distances; left; left &= left - 1) {
    const auto distance = load<VFloat>(&rows[view.setup->program->placement_rows.clip_distances[__builtin_ctz(left)]]);
    inside &= (distance >= 0.0F) & (distance < __builtin_inff());
  }
  return inside;
}

// Lanes: one triangle each.
struct TriangleVectors {
  std::array<VInt, 3> x, y;  // In subpixels.
};

struct CullResult {
  LaneBits alive;
  VInt clockwise;
  VInt low_x, low_y, high_x, high_y;
  VInt x0, y0, x1, y1;  // The cells that may be covered.
};

// Rejects filled triangles that face away, have no area, or span no sample line in x or in y. Corners lie in the
// guard band in the lanes of `wanted`.
PENUMBRA_INLINE CullResult cull(const View& view, const TriangleVectors& t, LaneBits wanted) {
  const VInt low_x = min(min(t.x[0], t.x[1]), t.x[2]), high_x = max(max(t.x[0], t.x[1]), t.x[2]);
  const VInt low_y = min(min(t.y[0], t.y[1]), t.y[2]), high_y = max(max(t.y[0], t.y[1]), t.y[2]);
  CullResult result{.low_x = low_x, .low_y = low_y, .high_x = high_x, .high_y = high_y};
  result.x0 = max(view.grid.cell(low_x), VInt(view.polygon_cells.x0));
  result.y0 = max(view.grid.cell(low_y), VInt(view.polygon_cells.y0));
  result.x1 = min(view.grid.cell(high_x), VInt(view.polygon_cells.x1));
  result.y1 = min(view.grid.cell(high_y), VInt(view.polygon_cells.y1));
  wanted &= lane_bits((result.x0 < result.x1) & (result.y0 < result.y1));

  const VInt dx1 = t.x[1] - t.x[0], dy1 = t.y[1] - t.y[0], dx2 = t.x[2] - t.x[0], dy2 = t.y[2] - t.y[0];
  // Twice the area is at most the box's, so it fits 32 bits if both sides fit 15. Doubles are exact for any triangle.
  const auto product = [](VInt a, VInt b) { return bit_cast<VUint>(a) * bit_cast<VUint>(b); };
  auto area = bit_cast<VInt>(product(dx1, dy2) - product(dx2, dy1));
  if (wanted & lane_bits(((high_x - low_x) | (high_y - low_y)) > 0x7FFF)) [[unlikely]] {
    const VDouble exact = convert<VDouble>(dx1) * convert<VDouble>(dy2) - convert<VDouble>(dx2) * convert<VDouble>(dy1);
    area = convert<VInt>(clamp(convert<VFloat>(exact), VFloat(-1.0F), VFloat(1.0F)));
  }
  result.clockwise = area < 0;
  const LaneBits counter_clockwise = view.keeps_counter_clockwise ? lane_bits(area > 0) : 0;
  result.alive = wanted & (counter_clockwise | (view.keeps_clockwise ? lane_bits(area) : 0));
  return result;
}

}  // namespace penumbra::geometry::PENUMBRA_ISA
