// Sutherland and Hodgman's algorithm ("Reentrant polygon clipping", 1974), in double precision.
#include "geometry/clipper.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace penumbra::geometry {
namespace {

// A plane is where values[axis] = slope * w + constant. Inside, side * (values[axis] - that) >= 0.
struct Plane {
  int number, axis;
  double side, slope, constant;

  [[nodiscard]] double distance(const ClipVertex& vertex) const {
    return side * (vertex.values[axis] - (slope * vertex.values[ClipVertex::kW] + constant));
  }
  // Corners go by their outcodes, as they do in triangles that are never clipped.
  [[nodiscard]] bool excludes(const ClipVertex& vertex) const {
    return vertex.corner == ClipVertex::kNew ? distance(vertex) < 0 : (vertex.outcode >> number & 1) != 0;
  }
};

Plane plane_of(const View& view, int number) {
  if (number == kEyePlane) return {number, ClipVertex::kW, 1, 0, kSmallestW};
  if (number == kNearPlane) return {number, 2, 1, view.near_plane, 0};
  if (number == kFarPlane) return {number, 2, -1, 1, 0};
  if (number < kFirstViewPlane) return {number, ClipVertex::kDistances + number - kFirstUserPlane, 1, 0, 0};
  const int border = (number - kFirstViewPlane) % 4;
  const double side = border % 2 == 0 ? 1 : -1;
  return {number, border / 2, side, number < kFirstGuardPlane ? -side : view.guard[border], 0};
}

// Goes from the end that is nearer to the plane, so that a far end's size costs no precision.
ClipVertex intersect(const Plane& plane, const ClipVertex& inside, const ClipVertex& outside) {
  const double in = std::max(plane.distance(inside), 0.0), out = std::max(-plane.distance(outside), 0.0);
  const ClipVertex &from = in <= out ? inside : outside, &to = in <= out ? outside : inside;
  const double share = in + out > 0 ? std::min(in, out) / (in + out) : 0;
  ClipVertex result{.corner = ClipVertex::kNew};
  for (size_t i = 0; i < result.values.size(); ++i)
    result.values[i] = from.values[i] + share * (to.values[i] - from.values[i]);
  result.values[plane.axis] = plane.slope * result.values[ClipVertex::kW] + plane.constant;
  return result;
}

void clip_by_plane(const Plane& plane, ClipPolygon& polygon) {
  const auto first = polygon.vertices.begin();
  if (std::none_of(first, first + polygon.count, [&](const ClipVertex& vertex) { return plane.excludes(vertex); }))
    return;
  // As on graphics cards, the view volume's planes add no edges to an outline.
  const bool adds_edge = plane.number >= kFirstUserPlane && plane.number < kFirstViewPlane;
  ClipPolygon kept;
  for (int i = 0; i < polygon.count && kept.count + 2 <= ClipPolygon::kMaxVertices; ++i) {
    const ClipVertex &from = polygon.vertices[i], &to = polygon.vertices[(i + 1) % polygon.count];
    const bool from_outside = plane.excludes(from);
    if (!from_outside) kept.vertices[kept.count++] = from;
    if (from_outside == plane.excludes(to)) continue;
    ClipVertex& crossing = kept.vertices[kept.count++];
    crossing = from_outside ? intersect(plane, to, from) : intersect(plane, from, to);
    crossing.starts_edge = from_outside ? from.starts_edge : adds_edge;
  }
  std::copy_n(kept.vertices.begin(), kept.count, first);
  polygon.count = kept.count;
}

}  // namespace

void clip_polygon(const View& view, Outcode planes, ClipPolygon& polygon) {
  for (; planes && polygon.count >= 3; planes &= planes - 1)
    clip_by_plane(plane_of(view, std::countr_zero(planes)), polygon);
}

bool clip_line(const View& view, Outcode planes, ClipVertex& a, ClipVertex& b) {
  for (; planes; planes &= planes - 1) {
    const Plane plane = plane_of(view, std::countr_zero(planes));
    const bool a_outside = plane.excludes(a), b_outside = plane.excludes(b);
    if (a_outside && b_outside) return false;
    if (a_outside) a = intersect(plane, b, a);
    if (b_outside) b = intersect(plane, a, b);
  }
  return true;
}

ScreenVertex project_clipped(const View& view, const ClipVertex& vertex) {
  const double w = std::max<double>(vertex.values[ClipVertex::kW], kSmallestW);
  const auto to_window = [&](int axis, double low, double high) {
    return std::clamp(vertex.values[axis] / w * view.scale[axis] + view.offset[axis], low, high);
  };
  const auto to_fine = [&](int axis) {
    return static_cast<int32_t>(std::nearbyint(to_window(axis, kLowestFine, kHighestFine)));
  };
  return {to_fine(0), to_fine(1), static_cast<float>(to_window(2, view.lowest_z, view.highest_z)),
          static_cast<float>(1 / w)};
}

}  // namespace penumbra::geometry
