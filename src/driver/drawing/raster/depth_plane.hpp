// The depth planes of triangles. Positions are in subpixels from the tile's corner. Lanes: one triangle each.
// They must equal those of tests/driver/reference bit for bit.
#pragma once

#include "geometry/batch.hpp"
#include "raster/depth_formula.hpp"
#include "raster/setup.hpp"
#include "raster/stamp.hpp"
#include "resource/image_tiles.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

using DepthPlanes = resource::DepthPlaneOf<VFloat>;

// A triangle in each lane.
struct Corners {
  VInt x[3], y[3];            // Snapped to subpixels.
  VInt x_fine[3], y_fine[3];  // As geometry::ScreenVertex has them, but from the tile's corner too.
  VFloat z[3], inverse_w[3];

  // `fields` are those of geometry::ScreenVertex.
  PENUMBRA_INLINE void set(int corner, const VFloat* fields, TilePlace place) {
    constexpr int kFinePerTile = kTileSize * pipeline::kSubpixels * geometry::kFinePerSubpixel;
    x_fine[corner] = simd::bit_cast<VInt>(fields[0]) - place.x * kFinePerTile;
    y_fine[corner] = simd::bit_cast<VInt>(fields[1]) - place.y * kFinePerTile;
    x[corner] = geometry::snap_to_subpixel(x_fine[corner]);
    y[corner] = geometry::snap_to_subpixel(y_fine[corner]);
    z[corner] = fields[2];
    inverse_w[corner] = fields[3];
  }

  // triangle_at(lane) gives a geometry::Triangle.
  template <class TriangleAt>
  PENUMBRA_INLINE static Corners load(const geometry::Batch& batch, TilePlace place, TriangleAt triangle_at) {
    Corners corners;
#pragma unroll
    for (int corner = 0; corner < 3; ++corner) {
      VFloat fields[4];
      simd::load_transposed([&](int lane) { return &batch.vertices[triangle_at(lane).vertices[corner]]; }, fields);
      corners.set(corner, fields, place);
    }
    return corners;
  }

  template <class V>
  PENUMBRA_INLINE static V least(const V* three) {
    return simd::min(simd::min(three[0], three[1]), three[2]);
  }
  template <class V>
  PENUMBRA_INLINE static V most(const V* three) {
    return simd::max(simd::max(three[0], three[1]), three[2]);
  }

  // A small triangle's sides fit 16 bits, and its edge functions 32.
  [[nodiscard]] PENUMBRA_INLINE VInt is_small() const {
    return simd::max(most(x) - least(x), most(y) - least(y)) < kTileSize * pipeline::kSubpixels;
  }
};

// A large triangle's plane is anchored at the tile's corner, in double precision: from a far vertex, the terms would
// cancel and take with them the small depths that reversed Z exists for.
void anchor_at_tile(const Corners& corners, VInt chosen, DepthPlanes& planes);
void apply_polygon_offset(const Setup& setup, DepthPlanes& planes);

PENUMBRA_INLINE DepthPlanes depth_planes(const Corners& corners, const Setup& setup, bool is_filled) {
  // A small triangle's corners lie within 2^23 fine units of the tile's, so these and their differences are exact.
  const auto unsnapped = [](VInt fine) { return simd::to_float(fine) * (1.0F / geometry::kFinePerSubpixel); };
  const VFloat x0 = unsnapped(corners.x_fine[0]), y0 = unsnapped(corners.y_fine[0]);
  const VFloat dx1 = unsnapped(corners.x_fine[1]) - x0, dy1 = unsnapped(corners.y_fine[1]) - y0;
  const VFloat dx2 = unsnapped(corners.x_fine[2]) - x0, dy2 = unsnapped(corners.y_fine[2]) - y0;
  const VFloat dz1 = corners.z[1] - corners.z[0], dz2 = corners.z[2] - corners.z[0];
  const VFloat minor = dx2 * dy1;  // Its rounding error is taken back, or a sliver's area could vanish.
  const VFloat area = simd::fma(dx1, dy2, -minor) + simd::fma(-dx2, dy1, minor);
  const VFloat inverse_area = simd::select(area == 0.0F, VFloat(0.0F), 1.0F / area);  // Snapping alone gave it an area.
  DepthPlanes planes{.slope_x = (dz1 * dy2 - dz2 * dy1) * inverse_area,
                     .slope_y = (dz2 * dx1 - dz1 * dx2) * inverse_area,
                     .anchor_x = x0,
                     .anchor_y = y0,
                     .anchor_z = corners.z[0],
                     .lowest = Corners::least(corners.z),
                     .highest = Corners::most(corners.z)};
  if (const VInt large = ~corners.is_small(); simd::any(large)) anchor_at_tile(corners, large, planes);
  if (is_filled && setup.state->primitive.offset.fill) apply_polygon_offset(setup, planes);
  // A covered sample may lie half a subpixel outside the unsnapped triangle. A sliver's slopes are not trusted that
  // far.
  const VFloat overhang =
      simd::min(simd::abs(planes.slope_x) + simd::abs(planes.slope_y), planes.highest - planes.lowest) * 0.5F;
  planes.lowest -= overhang;
  planes.highest += overhang;
  planes.lowest = simd::clamp(planes.lowest, VFloat(setup.runtime.lowest_depth), VFloat(setup.runtime.highest_depth));
  planes.highest = simd::clamp(planes.highest, VFloat(setup.runtime.lowest_depth), VFloat(setup.runtime.highest_depth));
  return planes;
}

template <class Number>
PENUMBRA_INLINE VFloat depth_at(const resource::DepthPlaneOf<Number>& plane, VFloat x, VFloat y) {
  return evaluate_depth(plane, x, y, simd::fma, simd::clamp<VFloat>);
}

PENUMBRA_INLINE VFloat subpixels(VInt pixels, int offset) {
  return simd::to_float(pixels * pipeline::kSubpixels + offset);
}

PENUMBRA_INLINE VFloat depth_at(const resource::DepthPlane& plane, int stamp, pipeline::SamplePosition position) {
  return depth_at(plane, subpixels(kLaneX + stamp_x(stamp), position.x),
                  subpixels(kLaneY + stamp_y(stamp), position.y));
}

}  // namespace penumbra::raster::PENUMBRA_ISA
