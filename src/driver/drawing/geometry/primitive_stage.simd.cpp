// The vector steps of the general path. Lanes: one vertex each to project, and one primitive each to select.
#include "geometry/primitive_stage.hpp"

#include "geometry/projection.simd.hpp"

namespace penumbra::geometry::PENUMBRA_ISA {

void project_vertices(const View& view, const VertexRows& placements, ProjectedVertices projected) {
  const std::array<RowIndex, 4> position = view.setup->program->placement_rows.position;
  for (size_t v = 0; v < placements.vectors(); ++v) {
    const Row* const rows = placements.rows + v * placements.stride;
    const auto component = [&](int k) { return position[k] == kAbsent ? VFloat(0) : load<VFloat>(&rows[position[k]]); };
    const ClipVectors clip{component(0), component(1), component(2), component(3)};
    const WindowVectors window = project(view, clip);
    // Vertices that will be clipped away still take part in vector arithmetic, which must not overflow.
    const auto tame = [](VInt value) { return bit_cast<VFloat>(clamp(value, VInt(kLowestFine), VInt(kHighestFine))); };
    store_transposed([&](int lane) { return projected.screen + v * kLanes + lane; }, tame(window.x), tame(window.y),
                     window.z, window.inverse_w);
    store(projected.outcodes + v * kLanes, outcodes(view, clip, rows));
  }
}

uint32_t select_triangles(const View& view, ProjectedVertices projected, const PrimitiveList& triangles,
                          uint32_t* selected) {
  uint32_t count = 0;
  for (uint32_t first = 0; first < triangles.count; first += kLanes) {
    TriangleVectors corners;
    VInt all_outside = ~0, any_outside = 0;
    for (int k = 0; k < 3; ++k) {
      const uint16_t* const vertices = triangles.corners[k] + first;
      VFloat words[4];
      load_transposed([&](int lane) { return projected.screen + vertices[lane]; }, words);
      corners.x[k] = snap_to_subpixel(bit_cast<VInt>(words[0]));
      corners.y[k] = snap_to_subpixel(bit_cast<VInt>(words[1]));
      const auto codes = gather<VInt>(projected.outcodes, convert<VInt>(load<Vector<uint16_t>>(vertices)));
      all_outside &= codes;
      any_outside |= codes;
    }
    const LaneBits possible = first_lanes(static_cast<int>(triangles.count - first)) &
                              lane_bits((all_outside | (any_outside & static_cast<int>(kNotFinite))) == 0);
    const VInt clipped = (any_outside & static_cast<int>(~kViewPlanes)) != 0;
    const CullResult result = cull(view, corners, possible & ~lane_bits(clipped));
    const VInt entries = (kLaneIndex + static_cast<int>(first)) | (clipped & static_cast<int>(kNeedsClipping)) |
                         (result.clockwise & static_cast<int>(kIsClockwise));
    count += store_chosen(selected + count, entries, result.alive | (possible & lane_bits(clipped)));
  }
  return count;
}

}  // namespace penumbra::geometry::PENUMBRA_ISA
