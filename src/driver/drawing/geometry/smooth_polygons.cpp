// Antialiased polygons (GL 3.3, section 3.6.3). Each triangle keeps its own pixels, so those that a polygon is cut
// into still meet exactly. A fringe outside each true edge adds the pixels that it covers in part.
#include <algorithm>
#include <cmath>

#include "geometry/primitive_writer.hpp"
#include "pipeline/target.hpp"

namespace penumbra::geometry {
namespace {

// Coverage ends half a pixel outside an edge. A corner is cut off straight, so the fringe reaches a little further.
constexpr double kFringePixels = 0.75;

// Of a counter-clockwise triangle, in pixels.
struct PolygonEdge {
  PolygonEdge(const ScreenVertex& from, const ScreenVertex& to) : start(from) {
    const double dx = to.x_subpixel() - from.x_subpixel(), dy = to.y_subpixel() - from.y_subpixel();
    const double subpixels = std::sqrt(dx * dx + dy * dy);
    length = subpixels / pipeline::kSubpixels;
    inward_x = -dy / subpixels;
    inward_y = dx / subpixels;
  }

  [[nodiscard]] float distance_inside(const ScreenVertex& at) const {
    const double x = at.x_subpixel() - start.x_subpixel(), y = at.y_subpixel() - start.y_subpixel();
    return static_cast<float>((x * inward_x + y * inward_y) / pipeline::kSubpixels);
  }

  [[nodiscard]] ScreenVertex moved_out(ScreenVertex vertex) const {
    constexpr double kFine = kFringePixels * pipeline::kSubpixels * kFinePerSubpixel;
    vertex.x_fine -= static_cast<int32_t>(inward_x * kFine);
    vertex.y_fine -= static_cast<int32_t>(inward_y * kFine);
    return vertex;
  }

  ScreenVertex start;
  double length, inward_x, inward_y;
};

}  // namespace

void PrimitiveWriter::smooth_polygon(const PrimitiveSource& source, std::span<const Corner> corners,
                                     std::span<const bool> starts_edge, bool clockwise) {
  for (size_t i = 1; i + 1 < corners.size(); ++i) {
    const bool first = i == 1 && starts_edge[0], last = i + 2 == corners.size() && starts_edge[i + 1];
    if (clockwise)
      smooth_triangle(source, {corners[0], corners[i + 1], corners[i]}, {last, starts_edge[i], first});
    else
      smooth_triangle(source, {corners[0], corners[i], corners[i + 1]}, {first, starts_edge[i], last});
  }
}

void PrimitiveWriter::smooth_triangle(const PrimitiveSource& source, const std::array<Corner, 3>& corners,
                                      std::array<bool, 3> is_edge) {
  const int64_t doubled = doubled_area(corners[0].screen, corners[1].screen, corners[2].screen);
  if (doubled <= 0) return;
  const std::array<PolygonEdge, 3> edges{{{corners[0].screen, corners[1].screen},
                                          {corners[1].screen, corners[2].screen},
                                          {corners[2].screen, corners[0].screen}}};
  // A speck covers no more of a pixel than its area, and a sliver no more than its thickness.
  const double area = 0.5 * static_cast<double>(doubled) / (pipeline::kSubpixels * pipeline::kSubpixels);
  const double thickness = 2 * area / std::max({edges[0].length, edges[1].length, edges[2].length});
  const double parts = is_edge[0] && is_edge[1] && is_edge[2] ? 1 : 2;
  const auto most_coverage = static_cast<float>(std::min({1.0, parts * area, thickness}));

  builder_.make_room();
  struct Placed {
    ScreenVertex screen;
    uint16_t index;
  };
  // The fringe has the values of the corners, since those beyond them may be far out of range.
  const auto place = [&](const Corner& corner, const ScreenVertex& screen) {
    const Placed placed{screen, static_cast<uint16_t>(builder_.vertex_count())};
    float* const varyings = builder_.add_vertex(screen);
    std::copy_n(corner.varyings, varying_count_, varyings);
    set_flat_varyings(source, varyings);
    const auto inside = [&](int edge) { return is_edge[edge] ? edges[edge].distance_inside(screen) : 1; };
    set_smoothing(varyings, {inside(0), inside(1), inside(2), -most_coverage});
    return placed;
  };
  const auto join = [&](const Placed& a, const Placed& b, const Placed& c) {
    if (doubled_area(a.screen, b.screen, c.screen) <= 0) return;
    const auto flags = static_cast<uint16_t>(builder_.draw_index() | Triangle::kFilled |
                                             (source.back_facing ? Triangle::kBackFacing : 0));
    builder_.add_triangle({{a.index, b.index, c.index}, flags}, view_->polygon_cells, source.layer);
  };
  std::array<Placed, 3> own{}, starts{}, ends{};
  for (int k = 0; k < 3; ++k) own[k] = place(corners[k], corners[k].screen);
  join(own[0], own[1], own[2]);
  for (int k = 0; k < 3; ++k) {
    if (!is_edge[k]) continue;
    const int next = (k + 1) % 3;
    starts[k] = place(corners[k], edges[k].moved_out(corners[k].screen));
    ends[k] = place(corners[next], edges[k].moved_out(corners[next].screen));
    join(own[k], starts[k], ends[k]);
    join(own[k], ends[k], own[next]);
  }
  for (int k = 0; k < 3; ++k)
    if (const int next = (k + 1) % 3; is_edge[k] && is_edge[next]) join(own[next], ends[k], starts[next]);
}

}  // namespace penumbra::geometry
