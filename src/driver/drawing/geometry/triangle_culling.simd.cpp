// Projection, and the tests that decide which triangles survive. Each test drops only triangles that cover no sample,
// so the picture equals that of the general path.
#include "geometry/triangle_culling.hpp"

#include "geometry/projection.simd.hpp"

namespace penumbra::geometry::PENUMBRA_ISA {
namespace {

// Lanes: one point each. Returns those that may need clipping.
PENUMBRA_INLINE VInt project_points(const View& view, const Row* rows, RowIndex position, ScreenVertex* points,
                                    WindowVectors& window) {
  const ClipVectors clip{load<VFloat>(rows + position), load<VFloat>(rows + position + 1),
                         load<VFloat>(rows + position + 2), load<VFloat>(rows + position + 3)};
  window = project(view, clip);
  const VInt outside = ~surely_unclipped(view, clip, rows);
  VInt x = window.x, y = window.y;
  if (any(outside)) [[unlikely]] {
    x = select(outside, VInt(CullLists::kOutside), x);
    y = select(outside, outcodes(view, clip, rows), y);
  }
  store_transposed([&](int lane) { return points + lane; }, bit_cast<VFloat>(x), bit_cast<VFloat>(y), window.z,
                   window.inverse_w);
  return outside;
}

// Lanes: one triangle of a cluster each.
using ClusterBytes = Vector<char, kClusterSize>;
using PointBytes = Vector<char>;

// For each point of a cluster, its cell along one axis, counted from the first point's.
class CellTable {
 public:
  static constexpr char kFar = 127;  // Or its negative: too far to tell, or outside.

  PENUMBRA_INLINE void set(size_t vector, VInt cells, VInt outside) {
    if (vector == 0) origin_ = cells[0];
    const auto bytes =
        convert<PointBytes>(clamp(select(outside, VInt(kFar), cells - origin_), VInt(INT8_MIN), VInt(INT8_MAX)));
    differences_[vector] = bytes ^ previous_;
    previous_ = bytes;
  }

  // Whether the three corners may lie in different cells.
  [[nodiscard]] PENUMBRA_INLINE ClusterBytes spans_line(const ClusterBytes* corners) const {
    const ClusterBytes a = look_up(corners[0]), b = look_up(corners[1]), c = look_up(corners[2]);
    return (a != b) | (a != c) | (a == kFar) | (a == static_cast<char>(~kFar));
  }

 private:
  // A byte shuffle gives 0 for a negative index, so each point sums the differences up to its own vector.
  [[nodiscard]] PENUMBRA_INLINE ClusterBytes look_up(ClusterBytes points) const {
    ClusterBytes cells = 0;
#pragma unroll
    for (size_t vector = 0; vector < kClusterSize / kLanes; ++vector) {
      const PointBytes* const table = &differences_[vector];
      cells ^= shuffle_in_quarters(load_quarters(table, table, table, table),
                                   ClusterBytes(points - static_cast<char>(vector * kLanes)));
    }
    return cells;
  }

  PointBytes differences_[kClusterSize / kLanes] = {}, previous_ = 0;
  int32_t origin_ = 0;
};

// Lanes: one triangle each. Those whose box holds few samples, none of them inside or on an edge.
template <bool kIsMultisampled>
PENUMBRA_INLINE VInt misses_all_samples(const View& view, const TriangleVectors& t, const CullResult& culled) {
  constexpr int kRows = kIsMultisampled ? 4 : 3, kColumns = kIsMultisampled ? 2 : 3;
  constexpr int kPixel = pipeline::kSubpixels;
  const SampleGrid grid = view.grid;
  const VInt first_row = grid.cell(culled.low_y);
  const auto first_x_in_row = [&](int row) {
    if constexpr (!kIsMultisampled) return (kPixel / 2 - culled.low_x) & (kPixel - 1);
    return (permute(load<VInt>(view.sample_x_by_row.data()), first_row + row) - culled.low_x) & (kPixel - 1);
  };
  const VInt is_small = (grid.cell(culled.high_y) - first_row <= kRows) &
                        (culled.high_x - culled.low_x <= kColumns * kPixel + (kIsMultisampled ? 0 : first_x_in_row(0)));

  // From the box's left side and first row. Large triangles may overflow, harmlessly.
  const VInt origin_y = (first_row << grid.shift) + (1 << (grid.shift - 1));
  const auto flip = bit_cast<VUint>(culled.clockwise);
  VUint x[3], y[3], by_x[3], by_row[3], at_row[3];
#pragma unroll
  for (int k = 0; k < 3; ++k) x[k] = bit_cast<VUint>(t.x[k] - culled.low_x), y[k] = bit_cast<VUint>(t.y[k] - origin_y);
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    const int next = (k + 1) % 3;
    by_x[k] = ((y[k] - y[next]) ^ flip) - flip;
    const VUint by_y = ((x[next] - x[k]) ^ flip) - flip;
    at_row[k] = -(by_x[k] * x[k] + by_y * y[k]);
    by_row[k] = by_y << grid.shift;
  }
  VUint all_missed = ~0U;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const auto first_x = bit_cast<VUint>(first_x_in_row(row));
#pragma unroll
    for (int column = 0; column < kColumns; ++column) {
      const auto edge = [&](int k) { return at_row[k] + by_x[k] * first_x + by_x[k] * (column * kPixel); };
      all_missed &= edge(0) | edge(1) | edge(2);
    }
    for (int k = 0; k < 3; ++k) at_row[k] += by_row[k];
  }
  return is_small & bit_cast<VInt>(all_missed);
}

// Of triangles with a point outside: those that are not finite, or wholly outside one plane.
PENUMBRA_INLINE LaneBits wholly_outside(const TriangleVectors& t) {
  const auto outcode = [&](int k) { return t.y[k] & (t.x[k] == CullLists::kOutside); };
  return lane_bits(((outcode(0) & outcode(1) & outcode(2)) |
                    ((outcode(0) | outcode(1) | outcode(2)) & static_cast<int>(kNotFinite))) != 0);
}

template <bool kIsMultisampled>
PENUMBRA_INLINE void cull_all(const View& view, const TriangleCorners& source, CullLists& lists) {
  const TriangleCorners triangles = source;
  const SampleGrid grid = view.grid;
  const uint32_t candidates = lists.candidate_count;
  uint32_t count = 0;
  LaneBits any_clipped = 0;
  for (uint32_t first = 0; first < candidates; first += kLanes) {
    const uint16_t* const numbers = &lists.candidates[first];
    TriangleVectors fine, t;
#pragma unroll
    for (int k = 0; k < 3; ++k) {
      VFloat words[4];
      load_transposed([&](int lane) { return &lists.points[triangles.point(numbers[lane], k)]; }, words);
      fine.x[k] = bit_cast<VInt>(words[0]), fine.y[k] = bit_cast<VInt>(words[1]);
      t.x[k] = snap_to_subpixel(fine.x[k]), t.y[k] = snap_to_subpixel(fine.y[k]);
    }
    const LaneBits wanted = first_lanes(static_cast<int>(candidates - first));
    const VInt has_outside = min(min(fine.x[0], fine.x[1]), fine.x[2]) == CullLists::kOutside;
    LaneBits clipped = wanted & lane_bits(has_outside);
    const CullResult culled = cull(view, t, wanted & ~clipped);
    if (clipped) [[unlikely]]
      any_clipped |= clipped &= ~wholly_outside(fine);
    const LaneBits alive = clipped | (culled.alive & ~lane_bits(misses_all_samples<kIsMultisampled>(view, t, culled)));

    const VInt survivors = convert<VInt>(load<Vector<uint16_t>>(numbers)) |
                           (culled.clockwise & static_cast<int>(CullLists::kClockwise)) |
                           (has_outside & static_cast<int>(CullLists::kNeedsGeneralPath));
    const VInt tiles = grid.tile(culled.x0) | grid.tile(culled.y0) << 8 | grid.tile(culled.x1 - 1) << 16 |
                       grid.tile(culled.y1 - 1) << 24;
    store_chosen(&lists.survivors[count], survivors, alive);
    count += store_chosen(&lists.tiles[count], tiles, alive);
  }
  lists.survivor_count = count;
  lists.needs_general_path = any_clipped != 0;
}

}  // namespace

void find_candidates_in_clusters(const View& shared_view, const ClusterGroup& group, uint32_t first, uint32_t end,
                                 const VertexRows& placements, CullLists& lists) {
  const View view = shared_view;  // No store can change a copy.
  const RowIndex position = view.setup->program->placement_rows.position[0];
  const std::array<const uint8_t*, 3> corners = group.by_corner(group.point_corners);
  const Row* rows = placements.rows;
  uint16_t* candidates = &lists.candidates[lists.candidate_count];
  for (uint32_t cluster = first; cluster < end; ++cluster) {
    const uint32_t base = cluster * kClusterSize,
                   vectors = group.first_vectors[cluster + 1] - group.first_vectors[cluster];
    CellTable columns, lines;
    for (size_t vector = 0; vector < vectors; ++vector, rows += placements.stride) {
      WindowVectors window;
      const VInt outside = project_points(view, rows, position, &lists.points[base + vector * kLanes], window);
      columns.set(vector, view.grid.cell(snap_to_subpixel(window.x)), outside);
      lines.set(vector, view.grid.cell(snap_to_subpixel(window.y)), outside);
    }
    const ClusterBytes points[3] = {load<ClusterBytes>(corners[0] + base), load<ClusterBytes>(corners[1] + base),
                                    load<ClusterBytes>(corners[2] + base)};
    const auto spanning = bit_cast<uint64_t>(
        convert<Vector<bool, kClusterSize>>((columns.spans_line(points) & lines.spans_line(points)) < 0));
    candidates = append_set_bits<kClusterSize>(
        spanning & ~uint64_t{0} >> (kClusterSize - group.triangle_counts[cluster]), base, candidates);
  }
  lists.candidate_count = candidates - lists.candidates.data();
}

void find_candidates_in_chunk(const View& shared_view, const VertexRows& placements, uint32_t triangles,
                              CullLists& lists) {
  const View view = shared_view;
  const RowIndex position = view.setup->program->placement_rows.position[0];
  for (size_t vector = 0; vector < placements.vectors(); ++vector) {
    WindowVectors window;
    project_points(view, placements.rows + vector * placements.stride, position, &lists.points[vector * kLanes],
                   window);
  }
  for (uint32_t first = 0; first < triangles; first += kLanes)
    store(&lists.candidates[first], convert<Vector<uint16_t>>(kLaneIndex + static_cast<int>(first)));
  lists.candidate_count = triangles;
}

void cull_candidates(const View& shared_view, const TriangleCorners& triangles, CullLists& lists) {
  const View view = shared_view;
  store(&lists.candidates[lists.candidate_count], Vector<uint16_t>(lists.candidates[0]));
  if (view.setup->samples > 1)
    cull_all<true>(view, triangles, lists);
  else
    cull_all<false>(view, triangles, lists);
  lists.candidate_count = 0;
}

}  // namespace penumbra::geometry::PENUMBRA_ISA
