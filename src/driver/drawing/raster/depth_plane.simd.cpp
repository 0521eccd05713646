#include "raster/depth_plane.hpp"

#include "pipeline/polygon_offset.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

// The largest power of two that is not above a number's size.
VFloat power_of_two_in(VFloat number) {
  constexpr uint32_t kExponentBits = 0x7F80'0000;
  return simd::bit_cast<VFloat>(simd::bit_cast<VUint>(number) & kExponentBits);
}

}  // namespace

void anchor_at_tile(const Corners& corners, VInt chosen, DepthPlanes& planes) {
  using simd::VDouble;
  const auto wide = [](auto narrow) { return simd::convert<VDouble>(narrow); };
  const auto unsnapped = [&](VInt fine) { return wide(fine) * (1.0 / geometry::kFinePerSubpixel); };
  const VDouble x0 = unsnapped(corners.x_fine[0]), y0 = unsnapped(corners.y_fine[0]);
  const VDouble dx1 = unsnapped(corners.x_fine[1]) - x0, dy1 = unsnapped(corners.y_fine[1]) - y0;
  const VDouble dx2 = unsnapped(corners.x_fine[2]) - x0, dy2 = unsnapped(corners.y_fine[2]) - y0;
  const VDouble dz1 = wide(corners.z[1]) - wide(corners.z[0]), dz2 = wide(corners.z[2]) - wide(corners.z[0]);
  const VDouble area = dx1 * dy2 - dx2 * dy1;
  const VDouble inverse_area = area == 0.0 ? 0.0 : 1.0 / area;
  const VDouble slope_x = (dz1 * dy2 - dz2 * dy1) * inverse_area;
  const VDouble slope_y = (dz2 * dx1 - dz1 * dx2) * inverse_area;
  const VDouble at_corner = wide(corners.z[0]) - slope_x * x0 - slope_y * y0;
  planes.slope_x = simd::select(chosen, simd::convert<VFloat>(slope_x), planes.slope_x);
  planes.slope_y = simd::select(chosen, simd::convert<VFloat>(slope_y), planes.slope_y);
  planes.anchor_x = simd::select(chosen, VFloat(0.0F), planes.anchor_x);
  planes.anchor_y = simd::select(chosen, VFloat(0.0F), planes.anchor_y);
  planes.anchor_z = simd::select(chosen, simd::convert<VFloat>(at_corner), planes.anchor_z);
}

void apply_polygon_offset(const Setup& setup, DepthPlanes& planes) {
  const pipeline::PolygonOffset& state = setup.state->primitive.offset;
  const VFloat slope = simd::max(simd::abs(planes.slope_x), simd::abs(planes.slope_y)) * float{pipeline::kSubpixels};
  VFloat constant = pipeline::offset_by_units(setup.depth_format, state.units);
  if (setup.depth_format == format::Format::kZ32F) constant *= power_of_two_in(planes.highest);
  VFloat offset = slope * state.factor + constant;
  if (state.clamp > 0) offset = simd::min(offset, VFloat(state.clamp));
  if (state.clamp < 0) offset = simd::max(offset, VFloat(state.clamp));
  offset = simd::clamp(offset, VFloat(-0x1p60F), VFloat(0x1p60F));  // Infinities would make the plane NaN.
  planes.anchor_z += offset;
  planes.lowest += offset;
  planes.highest += offset;
}

}  // namespace penumbra::raster::PENUMBRA_ISA
