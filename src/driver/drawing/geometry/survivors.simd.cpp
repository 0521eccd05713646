// Gives the triangles that survive culling their vertices in the batch, and bins them.
#include <bit>

#include "base/simd.hpp"
#include "geometry/triangle_culling.hpp"

namespace penumbra::geometry::PENUMBRA_ISA {
namespace {

using namespace simd;

// Without varyings, all the vertices of a point are one. Returns the number of vertices.
//
// The vertices are first marked and then numbered, because numbering each at its first use would make every corner wait
// for the one before.
template <bool kHasVaryings>
PENUMBRA_INLINE uint32_t make_triangles(const View& view, const TriangleCorners& source, CullLists& lists,
                                        std::span<const uint32_t> survivors, BatchBuilder& builder, Triangle* made) {
  const TriangleCorners triangles = source;
  uint16_t points[CullLists::kMostVertices], numbers[CullLists::kMostVertices], kept[CullLists::kMostVertices + kLanes];
  for (size_t at = 0; at < survivors.size(); ++at) {
    const uint32_t triangle = survivors[at] & CullLists::kNumber;
#pragma unroll
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t point = triangles.point(triangle, corner);
      const uint32_t vertex = kHasVaryings ? triangles.vertex(triangle, corner) : point;
      if constexpr (kHasVaryings) points[vertex] = static_cast<uint16_t>(point);
      lists.is_used[vertex] = 1;
      made[at].vertices[corner] = static_cast<uint16_t>(vertex);
    }
  }

  // Survivors come in order, so their vertices lie between those of the first one's cluster and of the last one's.
  const auto first_of_cluster = [&](uint32_t survivor) -> uint32_t {
    const uint32_t triangle = survivor & CullLists::kNumber;
    return kHasVaryings ? triangles.first_vertices[triangle / kClusterSize] : triangle & triangles.cluster_mask;
  };
  constexpr uint32_t kMostInCluster = UINT8_MAX + 1, kAtOnce = 64;
  uint16_t* end = kept;
  for (uint32_t first = first_of_cluster(survivors.front());
       first < first_of_cluster(survivors.back()) + kMostInCluster; first += kAtOnce) {
    using Marks = Vector<char, kAtOnce>;
    const auto used = bit_cast<uint64_t>(convert<Vector<bool, kAtOnce>>(load<Marks>(&lists.is_used[first]) != 0));
    if (!used) continue;
    store(&lists.is_used[first], Marks(0));
    end = append_set_bits<kAtOnce>(used, first, end);
  }

  const auto count = static_cast<uint32_t>(end - kept);
  const uint32_t first_number = builder.vertex_count();
  const BatchBuilder::DeferredVertices to = builder.deferred_vertices();
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t vertex = kept[i];
    numbers[vertex] = static_cast<uint16_t>(first_number + i);
    to.screen[i] = lists.points[kHasVaryings ? points[vertex] : vertex];
    if constexpr (!kHasVaryings) continue;
    to.vertex_ids[i] = triangles.vertex_ids[vertex];
    to.instance_ids[i] = triangles.instance_ids ? triangles.instance_ids[vertex] : triangles.instance;
  }

  const uint64_t flags =
      builder.draw_index() | Triangle::kFilled | (view.counter_clockwise_is_front ? 0 : Triangle::kBackFacing);
  for (const uint32_t survivor : survivors) {
    const auto number = [&](int corner) -> uint32_t { return numbers[made->vertices[corner]]; };
    // The rasteriser takes only counter-clockwise triangles, so a clockwise one has its last two corners swapped.
    const uint32_t others = std::rotl(number(1) | number(2) << 16, survivor & CullLists::kClockwise ? 16 : 0);
    // The four 16-bit fields of a Triangle, in one store. Being clockwise turns its facing over.
    static_assert(CullLists::kClockwise >> 16 == Triangle::kBackFacing);
    store(made, number(0) | uint64_t{others} << 16 | (flags ^ (survivor >> 16)) << 48);
    ++made;
  }
  return count;
}

// `boxes` are as CullLists::tiles has them.
void bin_one_by_one(const View& view, const Triangle* triangles, std::span<const uint32_t> boxes,
                    BatchBuilder& builder) {
  const uint32_t tiles_x = view.setup->tiles_x;
  BatchBuilder::Cursor cursor = builder.cursor();
  for (const uint32_t box : boxes) {
    const uint32_t spans = (box >> 16) - (box & 0xFFFF);  // A byte each for the tiles past the first, in x and in y.
    constexpr uint32_t kTwoTilesEachWay = 0x0101;
    if (spans & ~kTwoTilesEachWay) [[unlikely]] {
      builder.commit(cursor);
      builder.add_triangle(*triangles++, view.polygon_cells, 0);
      cursor = builder.cursor();
    } else {
      cursor.add_small_triangle(*triangles++, (box >> 8 & 0xFF) * tiles_x + (box & 0xFF), tiles_x, spans & 1,
                                spans >> 8);
    }
  }
  builder.commit(cursor);
}

}  // namespace

void bin_survivors(const View& view, const TriangleCorners& triangles, CullLists& lists, uint32_t first, uint32_t end,
                   BatchBuilder& builder) {
  static_assert(3 * kGroupSize <= BatchBuilder::kVertexRoom && 4 * kGroupSize + kLanes <= BatchBuilder::kTriangleRoom);
  builder.make_room();
  builder.commit_deferred_vertices(0);
  const std::span survivors(&lists.survivors[first], end - first);
  Triangle made[kGroupSize + kLanes];
  const uint32_t vertices = builder.varying_count()
                                ? make_triangles<true>(view, triangles, lists, survivors, builder, made)
                                : make_triangles<false>(view, triangles, lists, survivors, builder, made);
  builder.commit_deferred_vertices(vertices);

  // Neighbours in a mesh are mostly in the same tile.
  for (uint32_t done = 0; done < survivors.size(); done += kLanes) {
    const uint32_t count = std::min<uint32_t>(survivors.size() - done, kLanes);
    const uint32_t* const boxes = &lists.tiles[first + done];
    const uint32_t tile = boxes[0] & 0xFFFF;
    if (lane_bits(load<VUint>(boxes) != (tile | tile << 16)) & first_lanes(static_cast<int>(count))) {
      bin_one_by_one(view, made + done, {boxes, count}, builder);
      continue;
    }
    std::memcpy(builder.next_triangle(), made + done, kLanes * sizeof(Triangle));
    builder.commit_triangles((tile >> 8) * view.setup->tiles_x + (tile & 0xFF), count);
  }
}

}  // namespace penumbra::geometry::PENUMBRA_ISA
