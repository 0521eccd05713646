// Lanes: one cluster's box each. Every test is written so that a NaN keeps the cluster.
#include "geometry/affine_placement.hpp"

#include "base/simd.hpp"

namespace penumbra::geometry::PENUMBRA_ISA {
namespace {

using namespace simd;

class Boxes {
 public:
  explicit Boxes(const ClusterGroup& group) : group_(group) {}

  [[nodiscard]] PENUMBRA_INLINE VFloat at_centre(const AffineForm& form) const {
    VFloat sum = form.factors[kBoxAxes];
    for (size_t axis = 0; axis < kBoxAxes; ++axis) sum += form.factors[axis] * load<VFloat>(&group_.centres[axis]);
    return sum;
  }

  [[nodiscard]] PENUMBRA_INLINE float error(const AffineForm& form) const {
    float sum = form.errors[kBoxAxes];
    for (size_t axis = 0; axis < kBoxAxes; ++axis) sum += form.errors[axis] * group_.largest[axis];
    return sum;
  }

  // How far the value at any vertex can be from that at the centre.
  [[nodiscard]] PENUMBRA_INLINE VFloat radius(const AffineForm& form) const {
    VFloat sum = error(form);
    for (size_t axis = 0; axis < kBoxAxes; ++axis) sum += __builtin_fabsf(form.factors[axis]) * half_extent(axis);
    return sum;
  }

  // The same for form - ratio * w.
  [[nodiscard]] PENUMBRA_INLINE VFloat radius(const AffineForm& form, VFloat ratio, const AffineForm& w) const {
    VFloat sum = error(form) + abs(ratio) * error(w);
    for (size_t axis = 0; axis < kBoxAxes; ++axis)
      sum += abs(form.factors[axis] - ratio * w.factors[axis]) * half_extent(axis);
    return sum;
  }

 private:
  [[nodiscard]] PENUMBRA_INLINE VFloat half_extent(size_t axis) const {
    return load<VFloat>(&group_.half_extents[axis]);
  }

  const ClusterGroup& group_;
};

}  // namespace

LaneBits clusters_in_sight(const View& view, const AffinePlacement& placement, const ClusterGroup& group) {
  const Boxes boxes(group);
  VInt unseen = 0;
  for (const AffineForm& plane : std::span(placement.planes.data(), placement.plane_count))
    unseen |= boxes.at_centre(plane) + boxes.radius(plane) < 0.0F;

  // With r the ratio at the centre, x / w - r = (x - r * w) / w.
  const VFloat w = boxes.at_centre(placement.w), least_w = w - boxes.radius(placement.w);
  const auto misses_all_lines = [&](const AffineForm& form, int axis, int first_cell, int end_cell) {
    constexpr float kFar = 0x1p29F;
    const VFloat ratio = boxes.at_centre(form) / w;
    const float scale = view.scale[axis] / kFinePerSubpixel, offset = view.offset[axis] / kFinePerSubpixel;
    const VFloat middle = ratio * scale + offset;
    const VFloat spread = boxes.radius(form, ratio, placement.w) / least_w * __builtin_fabsf(scale);
    // Projection rounds a few times, and then to a subpixel.
    const VFloat reach = spread + (spread + abs(middle) + __builtin_fabsf(offset)) * 0x1p-19F + 1.0F;
    const VInt low = view.grid.cell(round_to_int(middle - reach)), high = view.grid.cell(round_to_int(middle + reach));
    return (abs(middle) + reach < kFar) & (max(low, VInt(first_cell)) >= min(high, VInt(end_cell)));
  };
  const Rect& cells = view.polygon_cells;
  unseen |= (least_w > 0x1p-60F) & (misses_all_lines(placement.x, 0, cells.x0, cells.x1) |
                                    misses_all_lines(placement.y, 1, cells.y0, cells.y1));
  return first_lanes(static_cast<int>(group.cluster_count)) & ~lane_bits(unseen);
}

}  // namespace penumbra::geometry::PENUMBRA_ISA
