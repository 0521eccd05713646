// The short path, for filled triangles. Ever finer tests drop those that cover no sample, which in a detailed model is
// most of them; only the survivors get vertices in the batch, and varyings.
#pragma once

#include <array>
#include <cstdint>

#include "base/settings.hpp"
#include "geometry/batch_builder.hpp"
#include "geometry/clusters.hpp"
#include "geometry/vertex_shading.hpp"
#include "geometry/view.hpp"

namespace penumbra::geometry {

// The triangles of a ClusterGroup, or of a Chunk, whose vertices are its points. Corners have the provoking one first.
struct TriangleCorners {
  std::array<const uint8_t*, 3> point_corners, vertex_corners;
  uint32_t cluster_mask;           // Takes a triangle's number to its cluster's first point; 0 for a chunk.
  const uint16_t* first_vertices;  // By a triangle's number divided by kClusterSize.
  const uint32_t* vertex_ids;
  const uint32_t* instance_ids;  // If null, all are `instance`.
  uint32_t instance;

  [[nodiscard]] uint32_t point(uint32_t triangle, int corner) const {
    return (triangle & cluster_mask) + point_corners[corner][triangle];
  }
  [[nodiscard]] uint32_t vertex(uint32_t triangle, int corner) const {
    return first_vertices[triangle / kClusterSize] + vertex_corners[corner][triangle];
  }
};

struct CullLists {
  // A point that may need clipping has this for its x, and its outcode for its y.
  static constexpr int32_t kOutside = INT32_MIN;
  // A survivor is a triangle's number under these flags.
  static constexpr uint32_t kClockwise = 1U << 31, kNeedsGeneralPath = 1U << 30, kNumber = kGroupSize - 1;

  alignas(64) std::array<ScreenVertex, kGroupSize> points;
  alignas(64) std::array<uint16_t, kGroupSize + 2 * kLanes> candidates;
  alignas(64) std::array<uint32_t, kGroupSize + kLanes> survivors;
  // For each survivor, a byte each for the first tile's x and y and the last's.
  alignas(64) std::array<uint32_t, kGroupSize + kLanes> tiles;
  uint32_t candidate_count = 0, survivor_count = 0;
  bool needs_general_path = false;  // For any survivor.

  static constexpr size_t kMostVertices = size_t{3} * kGroupSize;
  // By vertex, with room to read on past the last cluster. All 0 between calls.
  std::array<uint8_t, kMostVertices + kGroupSize> is_used{};
};

// Projects the points of the clusters from `first` to `end`, and adds as candidates their triangles that cross a sample
// line both in x and in y.
PENUMBRA_DECLARE_PER_ISA(void find_candidates_in_clusters(const View& view, const ClusterGroup& group, uint32_t first,
                                                          uint32_t end, const VertexRows& placements, CullLists& lists))
// Projects a chunk's vertices, and makes all its triangles the candidates.
PENUMBRA_DECLARE_PER_ISA(void find_candidates_in_chunk(const View& view, const VertexRows& placements,
                                                       uint32_t triangles, CullLists& lists))
// Takes all the candidates, and leaves the survivors.
PENUMBRA_DECLARE_PER_ISA(void cull_candidates(const View& view, const TriangleCorners& triangles, CullLists& lists))
// None of those from `first` to `end` may need the general path.
PENUMBRA_DECLARE_PER_ISA(void bin_survivors(const View& view, const TriangleCorners& triangles, CullLists& lists,
                                            uint32_t first, uint32_t end, BatchBuilder& builder))

}  // namespace penumbra::geometry
