// Triangles that are drawn again and again, prepared for it: assembled, fetched, welded, and bounded in small clusters.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/lanes.hpp"
#include "geometry/kernels.hpp"
#include "geometry/topology.hpp"

namespace penumbra::geometry {

// The most triangles in a cluster, and the most points. A point stands for all the vertices of a cluster that give the
// placement kernel the same inputs, such as those along a crease.
inline constexpr uint32_t kClusterSize = 64;
inline constexpr uint32_t kGroupSize = kLanes * kClusterSize;
inline constexpr size_t kMostFixedRows = 16;
// Clusters have boxes if their points have no more inputs than this.
inline constexpr size_t kBoxAxes = 4;

// Sixteen clusters or fewer, in the order of drawing. Triangle t of cluster c has the number c * kClusterSize + t.
struct ClusterGroup {
  // Lanes: one cluster each.
  std::array<Row, kBoxAxes> centres{}, half_extents{};
  std::array<float, kBoxAxes> largest{};  // The size of any value along each axis.

  uint32_t cluster_count = 0;
  std::array<uint8_t, kLanes> triangle_counts{};
  std::array<uint8_t, kLanes + 1> first_vectors{};
  std::array<uint16_t, kLanes> first_vertices{};

  // The fixed rows of each vector of points. A cluster's last vector is padded with copies of its last point.
  std::vector<Row> rows;
  // By corner, the provoking one first, and then by triangle: its point within the cluster.
  std::vector<uint8_t> point_corners;
  // Likewise its vertex; empty if each point is one vertex.
  std::vector<uint8_t> vertex_corners;
  std::vector<uint32_t> vertex_ids;

  [[nodiscard]] std::array<const uint8_t*, 3> by_corner(const std::vector<uint8_t>& corners) const {
    const size_t stride = size_t{cluster_count} * kClusterSize;
    return {corners.data(), corners.data() + stride, corners.data() + 2 * stride};
  }
  [[nodiscard]] size_t bytes() const {
    return sizeof *this + rows.size() * sizeof(Row) + point_corners.size() + vertex_corners.size() +
           vertex_ids.size() * sizeof(uint32_t);
  }
};

// The placement kernel's input rows that depend on the vertex alone, ascending.
struct FixedRows {
  FixedRows() = default;
  explicit FixedRows(const Draw& draw);

  [[nodiscard]] std::span<const RowIndex> list() const { return {rows.data(), count}; }

  std::array<RowIndex, kMostFixedRows> rows{};
  size_t count = 0;  // 0 if there are too many.
};

// For the triangles of one instance.
std::vector<ClusterGroup> make_clusters(const Slice& slice, const FixedRows& fixed);

}  // namespace penumbra::geometry
