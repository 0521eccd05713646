// Gives the sieve's survivors their vertices in the batch, and bins them.
#include <bit>

#include "base/simd.hpp"
#include "geometry/sieve.hpp"

namespace penumbra::geometry::PENUMBRA_ISA {
namespace {

using namespace simd;

// Without varyings, all the vertices of a point are one. Returns the number of vertices.
template <bool kHasVaryings>
PENUMBRA_INLINE uint32_t make_triangles(const View& view, const SievedTriangles& source, Sieve& sieve,
                                        std::span<const uint32_t> survivors, BatchBuilder& builder, Triangle* made) {
  const SievedTriangles triangles = source;
  const uint32_t first_serial = sieve.first_serial, to_batch = builder.vertex_count() - first_serial;
  const uint64_t flags =
      builder.draw_index() | Triangle::kFilled | (view.counter_clockwise_is_front ? 0 : Triangle::kBackFacing);
  uint32_t kept[3 * kGroupSize + 1];  // A point, under its vertex.
  uint32_t next_serial = first_serial;
  for (const uint32_t survivor : survivors) {
    const uint32_t triangle = survivor & Sieve::kNumber;
    // No branches: whether a vertex is new cannot be predicted.
    const auto number = [&](int corner) -> uint64_t {
      const uint32_t point = triangles.point(triangle, corner);
      const uint32_t vertex = kHasVaryings ? triangles.vertex(triangle, corner) : point;
      const uint32_t serial = std::min(sieve.serials[vertex] - first_serial, next_serial - first_serial) + first_serial;
      kept[next_serial - first_serial] = kHasVaryings ? point | vertex << 16 : point;
      next_serial += serial == next_serial;
      sieve.serials[vertex] = serial;
      return serial + to_batch;
    };
    const uint64_t first = number(0), second = number(1), third = number(2);
    const uint32_t others =
        std::rotl(static_cast<uint32_t>(second | third << 16), static_cast<int>(survivor >> 27 & 16));
    static_assert(Sieve::kClockwise >> 16 == Triangle::kBackFacing);
    store(made++, first | uint64_t{others} << 16 | (flags ^ (survivor >> 16)) << 48);
  }

  const uint32_t count = next_serial - first_serial;
  const BatchBuilder::DeferredVertices to = builder.deferred_vertices();
  for (uint32_t i = 0; i < count; ++i) {
    to.screen[i] = sieve.points[kept[i] & 0xFFFF];
    if constexpr (!kHasVaryings) continue;
    to.vertex_ids[i] = triangles.vertex_ids[kept[i] >> 16];
    to.instance_ids[i] = triangles.instance_ids ? triangles.instance_ids[kept[i] >> 16] : triangles.instance;
  }
  return count;
}

void bin_one_by_one(const View& view, const Triangle* triangles, std::span<const uint32_t> boxes,
                    BatchBuilder& builder) {
  const uint32_t tiles_x = view.setup->tiles_x;
  for (const uint32_t box : boxes) {
    const uint32_t spans = (box >> 16) - (box & 0xFFFF);
    if (spans & ~0x0101U)
      builder.add_triangle(*triangles++, view.polygon_cells, 0);
    else
      builder.add_small_triangle(*triangles++, (box >> 8 & 0xFF) * tiles_x + (box & 0xFF), tiles_x, spans & 1,
                                 spans >> 8);
  }
}

}  // namespace

void bin_survivors(const View& view, const SievedTriangles& triangles, Sieve& sieve, uint32_t first, uint32_t end,
                   BatchBuilder& builder) {
  static_assert(3 * kGroupSize <= BatchBuilder::kVertexRoom && 4 * kGroupSize + kLanes <= BatchBuilder::kTriangleRoom);
  if (sieve.first_serial > INT32_MAX) {
    sieve.serials.fill(0);
    sieve.first_serial = 1;
  }
  builder.make_room();
  builder.commit_deferred_vertices(0);
  const std::span survivors(&sieve.survivors[first], end - first);
  Triangle made[kGroupSize + kLanes];
  const uint32_t vertices = builder.varying_count()
                                ? make_triangles<true>(view, triangles, sieve, survivors, builder, made)
                                : make_triangles<false>(view, triangles, sieve, survivors, builder, made);
  sieve.first_serial += vertices;
  builder.commit_deferred_vertices(vertices);

  // Neighbours in a mesh are mostly in the same tile.
  for (uint32_t done = 0; done < survivors.size(); done += kLanes) {
    const uint32_t count = std::min<uint32_t>(survivors.size() - done, kLanes);
    const uint32_t* const boxes = &sieve.tiles[first + done];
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
