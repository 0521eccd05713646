// Clipping of single primitives in homogeneous coordinates.
#pragma once

#include <array>
#include <cstdint>

#include "geometry/batch.hpp"
#include "geometry/view.hpp"

namespace penumbra::geometry {

struct ClipVertex {
  static constexpr int kW = 3;
  static constexpr int kDistances = 4;
  static constexpr int kWeights = kDistances + ir::kClipDistances;
  static constexpr int kNew = -1;

  // The position, the clip distances, and the weight of each corner of the primitive.
  std::array<double, kWeights + 3> values;
  int corner;        // Which corner of the primitive this is, or kNew.
  Outcode outcode;   // Of a corner.
  bool starts_edge;  // The edge from here to the next vertex is a boundary of the polygon.
};

struct ClipPolygon {
  // A plane adds one vertex to a convex polygon; the rest is for those that rounding has dented.
  static constexpr int kMaxVertices = 3 + 2 * kPlanes;

  std::array<ClipVertex, kMaxVertices> vertices;
  int count = 0;
};

// Against those of `planes`. A point on an edge depends on that edge's ends alone, so neighbours stay joined.
// Fewer than three vertices are left if nothing is.
void clip_polygon(const View& view, Outcode planes, ClipPolygon& polygon);
// False if nothing is left.
bool clip_line(const View& view, Outcode planes, ClipVertex& a, ClipVertex& b);

// For a new vertex.
ScreenVertex project_clipped(const View& view, const ClipVertex& vertex);

}  // namespace penumbra::geometry
