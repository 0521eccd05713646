// How many primitives a draw has, and where primitive restart divides it. Quads and polygons count as triangles.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "geometry/stage.hpp"
#include "pipeline/draw.hpp"

namespace penumbra::geometry {

inline constexpr int kMaxCorners = 6;

// The vertices of one primitive, with the adjacent ones.
constexpr int corner_count(pipeline::Primitive mode) {
  using enum pipeline::Primitive;
  if (mode == kPoints) return 1;
  if (mode <= kLineStrip) return 2;
  if (mode <= kPolygon) return 3;
  return mode <= kLineStripAdjacency ? 4 : kMaxCorners;
}

// Without the adjacent ones.
constexpr int drawn_corner_count(pipeline::Primitive mode) {
  const int corners = corner_count(mode);
  return corners > 3 ? corners / 2 : corners;
}

uint32_t primitive_count(pipeline::Primitive mode, uint32_t indices);
// Of a draw that has indices or vertices. It may be the restart index.
uint32_t first_vertex_id(const Draw& draw);

// The indices between two restarts.
struct Segment {
  uint32_t first_index, index_count;
  uint32_t first_primitive, primitive_count;
};

struct Topology {
  std::vector<Segment> segments;  // Only those that have primitives.
  uint32_t primitive_count = 0;
};

// Null if the draw never restarts.
std::shared_ptr<const Topology> find_restarts(const Draw& draw);

// Large draws are cut at multiples of this.
inline constexpr uint32_t kPrimitivesInPart = 2048;

// The work of a job on one draw: the same primitives of some instances, or some primitives of one.
struct Slice {
  const Draw* draw = nullptr;
  const Topology* topology = nullptr;  // Null if the draw never restarts.
  uint32_t first_instance = 0, instance_count = 0;
  uint32_t first_primitive = 0, primitive_count = 0;
};

}  // namespace penumbra::geometry
