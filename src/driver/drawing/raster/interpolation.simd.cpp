#include "raster/interpolation.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

using ir::Interpolation;
using Shape = Fragments::Shape;

constexpr uint32_t bit_of(Interpolation interpolation) { return 1U << static_cast<int>(interpolation); }

// The vertices of a vector's triangles, of which it has one, four or sixteen.
template <Shape kShape>
class LaneVertices {
 public:
  PENUMBRA_INLINE LaneVertices(const Run& run, const Fragments& fragments) : batch_(*run.batch) {
    for (int entry = 0; entry < kEntries; ++entry)
      triangles_[entry] = &run.triangles[fragments.triangles.bits[entry * (kLanes / kEntries)]];
  }

  [[nodiscard]] PENUMBRA_INLINE Corners corners(TilePlace place) const {
    Corners corners;
#pragma unroll
    for (int corner = 0; corner < 3; ++corner) {
      VFloat fields[4];
      load(reinterpret_cast<const float*>(batch_.vertices), 4, corner, fields);
      corners.set(corner, fields, place);
    }
    return corners;
  }

  PENUMBRA_INLINE void load_varyings(uint32_t first, int corner, VFloat* four) const {
    load(batch_.varyings + first, batch_.varying_stride, corner, four);
  }

 private:
  static constexpr int kEntries = kShape == Shape::kStamp ? 1 : kShape == Shape::kQuads ? 4 : kLanes;

  PENUMBRA_INLINE void load(const float* base, size_t stride, int corner, VFloat* four) const {
    const auto address = [&](int entry) { return base + triangles_[entry]->vertices[corner] * stride; };
    if constexpr (kShape == Shape::kStamp) {
      for (int word = 0; word < 4; ++word) four[word] = address(0)[word];
    } else if constexpr (kShape == Shape::kQuads) {
      four[0] = four[1] = four[2] = four[3] = simd::load_quarters(address(0), address(1), address(2), address(3));
      simd::transpose_quarters(four);
    } else {
      simd::load_transposed(address, four);
    }
  }

  const geometry::Batch& batch_;
  const geometry::Triangle* triangles_[kEntries];
};

// The shares of the second and third vertices.
struct Weights {
  VFloat second, third;
};

// The areas that a point cuts a triangle into. Differences of positions are exact in float, and each determinant is
// taken by Kahan's method, so even the tiny share of a vertex far off the screen keeps its relative precision.
struct Areas {
  VFloat of[3];

  PENUMBRA_INLINE Areas(const Corners& corners, VInt x, VInt y) {
    VFloat dx[3], dy[3];
    for (int corner = 0; corner < 3; ++corner) {
      dx[corner] = simd::to_float(corners.x[corner] - x);
      dy[corner] = simd::to_float(corners.y[corner] - y);
    }
#pragma unroll
    for (int corner = 0; corner < 3; ++corner) {
      const int next = (corner + 1) % 3, last = (corner + 2) % 3;
      const VFloat minor = dx[last] * dy[next];
      of[corner] = simd::fma(dx[next], dy[last], -minor) + simd::fma(-dx[last], dy[next], minor);
    }
  }

  [[nodiscard]] PENUMBRA_INLINE Areas over_w(const Corners& corners) const {
    Areas divided = *this;
    for (int corner = 0; corner < 3; ++corner) divided.of[corner] *= corners.inverse_w[corner];
    return divided;
  }
  [[nodiscard]] PENUMBRA_INLINE VFloat sum() const { return of[0] + of[1] + of[2]; }
  [[nodiscard]] PENUMBRA_INLINE Weights weights() const {
    const VFloat scale = 1.0F / sum();
    return {of[1] * scale, of[2] * scale};
  }
};

// A pixel whose centre lies outside the triangle is sampled at its first sample inside. Geometry alone decides, so
// the result does not depend on which samples other triangles hide.
Areas centroid_areas(const Setup& setup, const Corners& corners, VInt centre_x, VInt centre_y) {
  const auto is_inside = [](const Areas& areas) { return Corners::least(areas.of) >= 0.0F; };
  Areas chosen(corners, centre_x, centre_y);
  for (int sample = 0; sample < setup.samples && !simd::all(is_inside(chosen)); ++sample) {
    const Areas areas(corners, centre_x + (setup.positions[sample].x - pipeline::kSubpixels / 2),
                      centre_y + (setup.positions[sample].y - pipeline::kSubpixels / 2));
    const VInt better = ~is_inside(chosen) & is_inside(areas);
    for (int corner = 0; corner < 3; ++corner)
      chosen.of[corner] = simd::select(better, areas.of[corner], chosen.of[corner]);
  }
  return chosen;
}

// A value that all three vertices share comes out exactly.
PENUMBRA_INLINE VFloat mix(VFloat first, VFloat second, VFloat third, const Weights& weights) {
  return simd::fma(weights.third, third - first, simd::fma(weights.second, second - first, first));
}

}  // namespace

template <Shape kShape>
void Interpolator::fill_shape(const Fragments& fragments, Row* inputs) {
  const FragmentProgram& program = *run_->setup->program;
  const LaneVertices<kShape> vertices(*run_, fragments);
  const Corners corners = vertices.corners(place_);
  const auto address = simd::load<VInt>(&fragments.addresses);
  const VInt x = address_x(address) * pipeline::kSubpixels + pipeline::kSubpixels / 2;
  const VInt y = address_y(address) * pipeline::kSubpixels + pipeline::kSubpixels / 2;
  const Areas areas(corners, x, y);
  const Areas divided = areas.over_w(corners);
  const Weights smooth = divided.weights();
  if (program.frag_coord[3] != kNoRow) simd::store(&inputs[program.frag_coord[3]], divided.sum() / areas.sum());

  const bool all_smooth = program.interpolations_used == bit_of(Interpolation::kSmooth);
  Weights by_interpolation[5];
  if (!all_smooth) {
    const auto weights_of = [&](Interpolation kind) -> Weights& { return by_interpolation[static_cast<int>(kind)]; };
    weights_of(Interpolation::kSmooth) = weights_of(Interpolation::kFlat) = smooth;
    if (program.interpolations_used & bit_of(Interpolation::kNoPerspective))
      weights_of(Interpolation::kNoPerspective) = areas.weights();
    if (program.interpolations_used >= bit_of(Interpolation::kSmoothCentroid)) {
      const Areas centroid = centroid_areas(*run_->setup, corners, x, y);
      weights_of(Interpolation::kSmoothCentroid) = centroid.over_w(corners).weights();
      weights_of(Interpolation::kNoPerspectiveCentroid) = centroid.weights();
    }
  }

  const auto count = static_cast<uint32_t>(program.varyings.size());
  const Interpolation* interpolation = program.interpolation.data();
  for (uint32_t first = 0; first < count; first += 4) {
    VFloat values[3][4];
#pragma unroll
    for (int corner = 0; corner < 3; ++corner) vertices.load_varyings(first, corner, values[corner]);
#pragma unroll
    for (uint32_t word = 0; word < 4; ++word) {
      if (first + word >= count) break;
      const auto mixed = [&](const Weights& by) { return mix(values[0][word], values[1][word], values[2][word], by); };
      const Interpolation kind = all_smooth ? Interpolation::kSmooth : interpolation[first + word];
      if (kind == Interpolation::kSmooth)
        simd::store(&inputs[first + word], mixed(smooth));
      else if (kind == Interpolation::kFlat)
        simd::store(&inputs[first + word], values[0][word]);
      else
        simd::store(&inputs[first + word], mixed(by_interpolation[static_cast<int>(kind)]));
    }
  }
}

void Interpolator::fill_frag_coord(const Fragments& fragments, Row* inputs) {
  const Setup& setup = *run_->setup;
  const std::array<RowIndex, 4>& rows = setup.program->frag_coord;
  const auto address = simd::load<VInt>(&fragments.addresses);
  const VInt x = address_x(address), y = address_y(address);
  const float centre = setup.program->frag_coord_integer ? 0.0F : 0.5F;
  if (rows[0] != kNoRow) simd::store(&inputs[rows[0]], simd::to_float(x + place_.x * kTileSize) + centre);
  if (rows[1] != kNoRow) {
    const VInt window_y = y + place_.y * kTileSize;
    const VInt counted = setup.program->frag_coord_upper_left ? setup.target_height - 1 - window_y : window_y;
    simd::store(&inputs[rows[1]], simd::to_float(counted) + centre);
  }
  if (rows[2] != kNoRow) {
    // A pixel's centre may lie outside the triangle; its depth must still follow the plane, or derivatives would not.
    DepthPlanes planes = depth_planes_of(fragments);
    if (setup.needs_quads) planes.lowest = setup.lowest_depth, planes.highest = setup.highest_depth;
    simd::store(&inputs[rows[2]],
                depth_at(planes, subpixels(x, pipeline::kSubpixels / 2), subpixels(y, pipeline::kSubpixels / 2)));
  }
}

void Interpolator::fill(const Fragments& fragments, Row* inputs) {
  const FragmentProgram& program = *run_->setup->program;
  if (!program.varyings.empty() || program.frag_coord[3] != kNoRow) {
    if (fragments.shape == Shape::kStamp)
      fill_shape<Shape::kStamp>(fragments, inputs);
    else if (fragments.shape == Shape::kQuads)
      fill_shape<Shape::kQuads>(fragments, inputs);
    else
      fill_shape<Shape::kPixels>(fragments, inputs);
  }
  if (program.input_count == program.varyings.size()) return;
  fill_frag_coord(fragments, inputs);
  if (program.front_facing != kNoRow) simd::store(&inputs[program.front_facing], ~back_facing(fragments));
}

const DepthPlanes& Interpolator::depth_planes_of(const Fragments& fragments) {
  const uint32_t triangle = fragments.shape == Shape::kStamp ? fragments.triangles.bits[0] : kLongestRun;
  if (triangle != kLongestRun && triangle == planes_triangle_) return planes_;
  planes_triangle_ = triangle;
  const Corners corners = fragments.shape == Shape::kPixels
                              ? LaneVertices<Shape::kPixels>(*run_, fragments).corners(place_)
                              : LaneVertices<Shape::kQuads>(*run_, fragments).corners(place_);
  return planes_ = depth_planes(corners, *run_->setup, run_->is_filled);
}

VInt Interpolator::back_facing(const Fragments& fragments) const {
  static_assert(geometry::Triangle::kBackFacing == 1U << 15 && offsetof(geometry::Triangle, draw_and_flags) == 6);
  if (fragments.shape == Shape::kStamp) return -(run_->triangles[fragments.triangles.bits[0]].draw_and_flags >> 15);
  return simd::gather<VInt>(run_->triangles, simd::load<VInt>(&fragments.triangles) * 2 + 1) >> 31;
}

}  // namespace penumbra::raster::PENUMBRA_ISA
