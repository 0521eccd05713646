// Must equal tests/driver/reference bit for bit.
#include "raster/kernels/interpolation.hpp"

#include <algorithm>

#include "raster/kernel_arguments.hpp"

namespace penumbra::raster {
namespace {

using ir::Interpolation;

Float sum_of(const std::array<Float, 3>& areas) { return areas[0] + areas[1] + areas[2]; }

}  // namespace

Interpolator::Interpolator(ir::KernelBuilder& code, Pointer call, const FragmentInterface& interface,
                           const TestKey& tests, bool needs_quads, const FragmentPlace& place)
    : code_(code), call_(call), interface_(interface), tests_(tests), needs_quads_(needs_quads), place_(place) {
  static_assert(sizeof(geometry::Triangle) == 8 && sizeof(geometry::ScreenVertex) == 16 &&
                geometry::Triangle::kBackFacing == 1U << 15);
  const Words triangle = code.gather(code.load_pointer(call + offsetof(FragmentCall, triangles)), place.triangle, 3, 2);
  vertices_ = {Int(triangle[0]) & 0xFFFF, Int(Uint(triangle[0]) >> 16U), Int(triangle[1]) & 0xFFFF};
  back_facing_ = Int(triangle[1]) < 0;

  // Snapped positions fit 24 bits, so they and their differences are exact.
  std::array<Float, 3> x, y;
  for (size_t corner = 0; corner < 3; ++corner) {
    const Words vertex = code.gather(code.load_pointer(call + offsetof(FragmentCall, vertices)),
                                     vertices_[corner] + vertices_[corner], 3, 4);
    const auto from_tile = [&](Value fine, size_t tile) {
      constexpr int kFineBitsOfPixel = pipeline::kSubpixelBits + geometry::kFineBits;
      return to_float(
          (Int(fine) + (Int(geometry::kFinePerSubpixel / 2) - (code.load_int(call + tile) << kFineBitsOfPixel))) >>
          geometry::kFineBits);
    };
    x[corner] = from_tile(vertex[0], offsetof(FragmentCall, tile_x));
    y[corner] = from_tile(vertex[1], offsetof(FragmentCall, tile_y));
    inverse_w_[corner] = Float(vertex[3]);
  }
  // Each determinant is taken by Kahan's method, so even the tiny share of a vertex far off the screen keeps its
  // precision.
  for (size_t corner = 0; corner < 3; ++corner) {
    const size_t next = (corner + 1) % 3, last = (corner + 2) % 3;
    const Float minor = x[last] * y[next];
    edges_[corner] = {y[next] - y[last], x[last] - x[next],
                      fma(x[next], y[last], -minor) + fma(-x[last], y[next], minor)};
  }
  // Here, and not at their first use, which may be in a branch.
  for (size_t kind = 0; kind < weights_.size(); ++kind)
    if (std::ranges::count(interface.interpolation, static_cast<Interpolation>(kind)))
      weights_[kind] = find_weights(static_cast<Interpolation>(kind));
}

pipeline::SamplePosition Interpolator::own_position() const {
  return place_.sample ? tests_.position(*place_.sample) : kCentre;
}

Interpolator::Areas Interpolator::areas_at(pipeline::SamplePosition position) const {
  return areas_at(static_cast<float>(position.x), static_cast<float>(position.y));
}

Interpolator::Areas Interpolator::areas_at(Float x_in_pixel, Float y_in_pixel) const {
  const Float x = place_.x - (float{kCentre.x} - x_in_pixel), y = place_.y - (float{kCentre.y} - y_in_pixel);
  Areas areas;
  for (size_t corner = 0; corner < 3; ++corner)
    areas[corner] = fma(edges_[corner].a, x, fma(edges_[corner].b, y, edges_[corner].c));
  return areas;
}

// A pixel whose centre lies outside the triangle is sampled at its first sample inside. Geometry alone decides, so the
// result does not depend on which samples other triangles hide.
Interpolator::Areas Interpolator::centroid_areas() const {
  const auto is_inside = [](const Areas& areas) { return min(min(areas[0], areas[1]), areas[2]) >= 0.0F; };
  Areas chosen = areas_at(kCentre);
  for (int sample = 0; tests_.is_multisampled && sample < tests_.samples; ++sample) {
    const Areas areas = areas_at(tests_.position(sample));
    const Bool is_better = (!is_inside(chosen)) & is_inside(areas);
    for (size_t corner = 0; corner < 3; ++corner) chosen[corner] = select(is_better, areas[corner], chosen[corner]);
  }
  return chosen;
}

Interpolator::Areas Interpolator::over_w(Areas areas) const {
  for (size_t corner = 0; corner < 3; ++corner) areas[corner] = areas[corner] * inverse_w_[corner];
  return areas;
}

Interpolator::Weights Interpolator::find_weights(Interpolation kind) const {
  const bool is_centroid = kind == Interpolation::kSmoothCentroid || kind == Interpolation::kNoPerspectiveCentroid;
  return weights_of(is_centroid && !place_.sample ? centroid_areas() : areas_at(own_position()), kind);
}

Interpolator::Weights Interpolator::weights_of(const Areas& areas, Interpolation kind) const {
  const Areas shares = ir::is_linear_in_window(kind) ? areas : over_w(areas);
  const Float scale = 1.0F / sum_of(shares);
  return {shares[1] * scale, shares[2] * scale};
}

Value Interpolator::input_at(uint32_t row, ir::InputPlace place, Value a, Value b) const {
  const Interpolation kind = interface_.interpolation[row];
  if (place == ir::InputPlace::kCentroid) return varying(row, weights_of(centroid_areas(), kind));
  Float x = static_cast<float>(kCentre.x), y = static_cast<float>(kCentre.y);
  if (place == ir::InputPlace::kOffset)
    x = fma(Float(a), float{pipeline::kSubpixels}, x), y = fma(Float(b), float{pipeline::kSubpixels}, y);
  for (int sample = 0; place == ir::InputPlace::kSample && sample < tests_.samples; ++sample) {
    x = select(Int(a) == sample, Float(static_cast<float>(tests_.position(sample).x)), x);
    y = select(Int(a) == sample, Float(static_cast<float>(tests_.position(sample).y)), y);
  }
  return varying(row, weights_of(areas_at(x, y), kind));
}

Value Interpolator::varying(uint32_t column) const {
  return varying(column, weights_[static_cast<size_t>(interface_.interpolation[column])]);
}

// A value that all three vertices share comes out exactly.
Value Interpolator::varying(uint32_t column, const Weights& weights) const {
  const Pointer four = code_.load_pointer(call_ + offsetof(FragmentCall, varyings)) + column / 4 * 4 * sizeof(float);
  const auto at = [&](size_t corner) {
    return Float(code_.gather(four, vertices_[corner] * code_.load_int(call_ + offsetof(FragmentCall, varying_stride)),
                              2, 4)[column % 4]);
  };
  const Float first = at(0);
  if (interface_.interpolation[column] == Interpolation::kFlat) return first;
  const Float to_second = at(1) - first, to_third = at(2) - first;
  return fma(weights[1], to_third, fma(weights[0], to_second, first));
}

DepthPlaneCode Interpolator::depth_plane() const {
  static_assert(sizeof(PaddedDepthPlane) == 32);
  const Pointer planes = code_.load_pointer(call_ + offsetof(FragmentCall, planes));
  const Words first = code_.gather(planes, place_.plane_index << 2, 3, 4),
              second = code_.gather(planes + 16, place_.plane_index << 2, 3, 3);
  return {Float(first[0]),  Float(first[1]),  Float(first[2]), Float(first[3]),
          Float(second[0]), Float(second[1]), Float(second[2])};
}

Float Interpolator::frag_coord(int component) const {
  constexpr float kPixelsPerSubpixel = 1.0F / pipeline::kSubpixels;
  const Pointer state = code_.load_pointer(call_ + offsetof(FragmentCall, state));
  const pipeline::SamplePosition position = own_position();
  const int from_top = pipeline::kSubpixels - position.y;
  const int within = component == 0 ? position.x : interface_.frag_coord_upper_left ? from_top : position.y;
  const float shift =
      static_cast<float>(within - kCentre.x) * kPixelsPerSubpixel - (interface_.frag_coord_integer ? 0.5F : 0.0F);
  const Int tile_y = code_.load_int(call_ + offsetof(FragmentCall, tile_y));
  if (component == 0)
    return fma(place_.x, kPixelsPerSubpixel, to_float(code_.load_int(call_ + offsetof(FragmentCall, tile_x))) + shift);
  if (component == 1 && !interface_.frag_coord_upper_left)
    return fma(place_.y, kPixelsPerSubpixel, to_float(tile_y) + shift);
  if (component == 1)
    return fma(place_.y, -kPixelsPerSubpixel,
               to_float(code_.load_int(state + offsetof(RuntimeState, target_height)) - tile_y) + shift);
  if (component == 3) return sum_of(over_w(areas_at(position))) / sum_of(areas_at(position));
  DepthPlaneCode plane = depth_plane();
  if (needs_quads_) {  // A pixel's centre may lie outside the triangle; its depth must still follow the plane, or
                       // derivatives would not.
    plane.lowest = code_.load_float(state + offsetof(RuntimeState, lowest_depth));
    plane.highest = code_.load_float(state + offsetof(RuntimeState, highest_depth));
  }
  return depth_at_sample(plane, place_.x, place_.y, position);
}

Value Interpolator::input(uint32_t row, ir::Slot slot) {
  if (slot == ir::slot::kFrontFacing) return !back_facing_;
  if (slot == ir::slot::kSampleId) return Int(place_.sample.value_or(0));
  if (slot >= ir::slot::kSamplePosition)
    return Float(static_cast<float>(slot == ir::slot::kSamplePosition ? own_position().x : own_position().y) /
                 pipeline::kSubpixels);
  if (slot >= ir::slot::kFragCoord) return frag_coord(slot - ir::slot::kFragCoord);
  // Four columns are loaded together. Where that takes registers, they are freed by interpolating all four now.
  const auto count = static_cast<uint32_t>(interface_.varyings.size());
  if (code_.uniformity_of(place_.triangle) > ir::Uniformity::kPerVector)
    for (uint32_t column = row / 4 * 4; column < std::min(row / 4 * 4 + 4, count); ++column)
      std::ignore = varying(column);
  return varying(row);
}

}  // namespace penumbra::raster
