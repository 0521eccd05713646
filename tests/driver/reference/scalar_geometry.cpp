// From a draw to triangles in the window: assembly, shading, clipping, culling, and the shapes of points and lines.
#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "ir/shader.hpp"
#include "reference/scalar.hpp"

namespace penumbra::reference {
namespace {

namespace slot = ir::slot;
using pipeline::Primitive;

struct Assembled {
  std::vector<uint32_t> corners;  // In the order of their winding.
  uint32_t id;
};

// Appends the primitives of the indices between two restarts.
class Assembly {
 public:
  Assembly(Primitive mode, bool first_provokes) : mode_(mode), first_provokes_(first_provokes) {}

  void add_segment(const std::vector<uint32_t>& v) {
    using enum Primitive;
    const size_t n = v.size();
    for (size_t i = 0; i < n; ++i) {
      if (mode_ == kPoints) add({v[i]}, 0, 0);
      if (i >= 1 && (mode_ == kLineStrip || (mode_ == kLines && i % 2 == 1))) add({v[i - 1], v[i]}, 0, 1);
      if (i < 2) continue;
      if ((mode_ == kTriangles && i % 3 == 2) || (mode_ == kTriangleStrip && i % 2 == 0))
        add({v[i - 2], v[i - 1], v[i]}, 0, 2);
      if (mode_ == kTriangleStrip && i % 2 == 1) add({v[i - 1], v[i - 2], v[i]}, 1, 2);
      if (mode_ == kTriangleFan) add({v[0], v[i - 1], v[i]}, 1, 2);
      if (mode_ == kQuads && i % 4 == 3) add({v[i - 3], v[i - 2], v[i - 1], v[i]}, 0, 3);
      if (mode_ == kQuadStrip && i % 2 == 1) add({v[i - 3], v[i - 2], v[i], v[i - 1]}, 0, 2);
      if (mode_ == kTrianglesAdjacency && i % 6 == 5) add({v[i - 5], v[i - 3], v[i - 1]}, 0, 2);
    }
    if (mode_ == kPolygon && n >= 3) add(v, 0, 0);
  }

  std::vector<Assembled> primitives;

 private:
  // A polygon becomes a fan about its provoking corner, which is the first or the last of each triangle.
  void add(std::vector<uint32_t> corners, size_t first_provoking, size_t last_provoking) {
    const uint32_t id = next_id_++;
    if (corners.size() < 3) return primitives.push_back({corners, id});
    std::rotate(corners.begin(), corners.begin() + (first_provokes_ ? first_provoking : last_provoking), corners.end());
    for (size_t i = 2; i < corners.size(); ++i)
      primitives.push_back({first_provokes_ ? std::vector{corners[0], corners[i - 1], corners[i]}
                                            : std::vector{corners[i - 1], corners[i], corners[0]},
                            id});
  }

  Primitive mode_;
  bool first_provokes_;
  uint32_t next_id_ = 0;
};

std::vector<Assembled> assemble(const Mesh& mesh, bool first_provokes) {
  Assembly assembly(mesh.primitive, first_provokes);
  std::vector<uint32_t> segment;
  for (uint32_t i = 0; i < mesh.count(); ++i) {
    if (mesh.restarts && mesh.indices[i] == mesh.restart_index())
      assembly.add_segment(std::exchange(segment, {}));
    else
      segment.push_back(mesh.index_size ? mesh.indices[i] : i);
  }
  assembly.add_segment(segment);
  return assembly.primitives;
}

// The position, the first clip distance, and the weight of each corner.
struct ClipPoint {
  static constexpr int kW = 3, kDistance = 4, kWeights = 5, kNew = -1;
  std::array<double, 8> values;
  int corner;
};

// Inside is where side * (values[axis] - (slope * w + constant)) >= 0.
struct ClipPlane {
  int axis;
  float side, slope, constant;

  [[nodiscard]] double distance(const ClipPoint& p) const {
    return side * (p.values[axis] - (slope * p.values[ClipPoint::kW] + constant));
  }
  // A corner is judged in single precision.
  [[nodiscard]] bool excludes(const ClipPoint& p) const {
    if (p.corner == ClipPoint::kNew) return distance(p) < 0;
    return side * static_cast<float>(p.values[axis]) <
           side * (slope * static_cast<float>(p.values[ClipPoint::kW]) + constant);
  }
  [[nodiscard]] ClipPoint crossing(const ClipPoint& inside, const ClipPoint& outside) const {
    const double in = std::max(distance(inside), 0.0), out = std::max(-distance(outside), 0.0);
    const ClipPoint &near = in <= out ? inside : outside, &far = in <= out ? outside : inside;
    const double share = in + out > 0 ? std::min(in, out) / (in + out) : 0;
    ClipPoint result{{}, ClipPoint::kNew};
    for (size_t i = 0; i < result.values.size(); ++i)
      result.values[i] = near.values[i] + share * (far.values[i] - near.values[i]);
    result.values[axis] = slope * result.values[ClipPoint::kW] + constant;
    return result;
  }
};

using Outline = std::vector<ClipPoint>;

Outline clip_outline(const Outline& outline, const ClipPlane& plane) {
  Outline kept;
  for (size_t i = 0; i < outline.size(); ++i) {
    const ClipPoint &from = outline[i], &to = outline[(i + 1) % outline.size()];
    if (!plane.excludes(from)) kept.push_back(from);
    if (plane.excludes(from) != plane.excludes(to))
      kept.push_back(plane.excludes(from) ? plane.crossing(to, from) : plane.crossing(from, to));
  }
  return kept;
}

WindowVertex snapped(double x, double y, float z, float inverse_w, const Slots& varyings) {
  const int64_t fine_x = std::llrint(256 * x), fine_y = std::llrint(256 * y);
  const int64_t whole_x = (fine_x + 128) >> 8, whole_y = (fine_y + 128) >> 8;
  return {whole_x, whole_y, z, inverse_w, varyings, fine_x - 256 * whole_x, fine_y - 256 * whole_y};
}

int64_t doubled_area(const WindowVertex& a, const WindowVertex& b, const WindowVertex& c) {
  return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

class Geometry {
 public:
  Geometry(const Scene& scene, const Draw& draw)
      : draw_(draw),
        state_(draw.state.primitive),
        multisampled_(scene.samples > 1 && draw.state.coverage.multisample),
        shader_(*draw.shaders->vertex, draw) {
    set_transform(draw.state.viewport);
    set_planes();
  }

  std::vector<WindowTriangle> run() {
    const std::vector<Assembled> primitives = assemble(*draw_.mesh, state_.first_vertex_provokes);
    for (uint32_t instance = 0; instance < draw_.instances; ++instance) {
      for (const Assembled& primitive : primitives) {
        corners_.clear();
        for (const uint32_t vertex : primitive.corners) corners_.push_back(shade(vertex, instance));
        provoking_ = state_.first_vertex_provokes ? corners_.front() : corners_.back();
        provoking_[slot::kPrimitiveId] = std::bit_cast<float>(primitive.id);
        add_primitive();
      }
    }
    return triangles_;
  }

 private:
  static constexpr float kSmallestW = 0x1p-100F;
  static constexpr double kLowest = (256 - 16384) * 256, kHighest = (32768 - 256) * 256;  // The guard band.

  void set_transform(const pipeline::Viewport& viewport) {
    const auto width = static_cast<float>(viewport.width), height = static_cast<float>(viewport.height);
    const float depth = viewport.far - viewport.near;
    scale_ = {128 * width, viewport.upper_left_origin ? -128 * height : 128 * height,
              viewport.zero_to_one_depth ? depth : depth / 2};
    offset_ = {256 * static_cast<float>(viewport.x) + 128 * width, 256 * static_cast<float>(viewport.y) + 128 * height,
               viewport.zero_to_one_depth ? viewport.near : (viewport.near + viewport.far) / 2};
    lowest_z_ = state_.depth_clamp ? -0x1p60F : std::min(viewport.near, viewport.far);
    highest_z_ = state_.depth_clamp ? 0x1p60F : std::max(viewport.near, viewport.far);
  }

  void set_planes() {
    view_planes_ = {{ClipPoint::kW, 1, 0, kSmallestW}};
    if (!state_.depth_clamp)
      view_planes_.insert(view_planes_.end(),
                          {{2, 1, draw_.state.viewport.zero_to_one_depth ? 0.0F : -1.0F, 0}, {2, -1, 1, 0}});
    if (state_.clip_distances & 1) view_planes_.push_back({ClipPoint::kDistance, 1, 0, 0});
    guard_planes_ = view_planes_;
    for (int axis = 0; axis < 2; ++axis) {
      const float from = (static_cast<float>(kLowest) - offset_[axis]) / scale_[axis];
      const float to = (static_cast<float>(kHighest) - offset_[axis]) / scale_[axis];
      guard_planes_.insert(guard_planes_.end(), {{axis, 1, std::min(from, to), 0}, {axis, -1, std::max(from, to), 0}});
      view_planes_.insert(view_planes_.end(), {{axis, 1, -1, 0}, {axis, -1, 1, 0}});
    }
  }

  // What lies outside a buffer reads as zeros.
  Slots shade(uint32_t vertex, uint32_t instance) {
    const Mesh& mesh = *draw_.mesh;
    const Vertex fetched = vertex < mesh.vertices.size() ? mesh.vertices[vertex] : Vertex{};
    Slots slots{};
    std::copy_n(fetched.position.begin(), 4, &slots[slot::kAttribute]);
    std::copy_n(fetched.color.begin(), 4, &slots[slot::kAttribute + 4]);
    if (instance < mesh.instance_offsets.size())
      std::copy_n(mesh.instance_offsets[instance].begin(), 4, &slots[slot::kAttribute + 8]);
    slots[slot::kVertexId] = std::bit_cast<float>(vertex);
    slots[slot::kInstanceId] = std::bit_cast<float>(instance);
    shader_.run({&slots, 1});
    return slots;
  }

  void add_primitive() {
    Outline outline;
    for (size_t k = 0; k < corners_.size(); ++k) {
      const float* const position = &corners_[k][slot::kPosition];
      const float distance = state_.clip_distances & 1 ? corners_[k][slot::kClipDistance] : 0;
      ClipPoint point{{position[0], position[1], position[2], position[3], distance}, static_cast<int>(k)};
      if (!std::ranges::all_of(point.values, [](double value) { return std::isfinite(value); })) return;
      point.values[ClipPoint::kWeights + k] = 1;
      outline.push_back(point);
    }
    for (const ClipPlane& plane : view_planes_)
      if (std::ranges::all_of(outline, [&](const ClipPoint& point) { return plane.excludes(point); })) return;
    if (outline.size() == 1) return add_point(to_window(outline[0]));
    if (outline.size() == 2) return add_line(outline[0], outline[1]);
    for (const ClipPlane& plane : guard_planes_)
      if (outline.size() >= 3) outline = clip_outline(outline, plane);
    if (outline.size() >= 3) add_polygon(outline);
  }

  [[nodiscard]] WindowVertex project_corner(const Slots& slots) const {
    const float inverse_w = 1 / slots[slot::kPosition + 3];
    const auto window = [&](int axis) {
      return std::fma(slots[slot::kPosition + axis] * inverse_w, scale_[axis], offset_[axis]);
    };
    const auto subpixel = [&](int axis) { return std::clamp<double>(window(axis), kLowest, kHighest); };
    return snapped(subpixel(0), subpixel(1), std::clamp(window(2), lowest_z_, highest_z_), inverse_w, slots);
  }

  [[nodiscard]] WindowVertex to_window(const ClipPoint& point) const {
    if (point.corner != ClipPoint::kNew) return project_corner(corners_[point.corner]);
    const double w = std::max<double>(point.values[ClipPoint::kW], kSmallestW);
    const auto window = [&](int axis, double low, double high) {
      return std::clamp(point.values[axis] / w * scale_[axis] + offset_[axis], low, high);
    };
    WindowVertex vertex = snapped(window(0, kLowest, kHighest), window(1, kLowest, kHighest),
                                  static_cast<float>(window(2, lowest_z_, highest_z_)), static_cast<float>(1 / w), {});
    for (int varying = slot::kVarying; varying < slot::kVarying + 8; ++varying) {
      double sum = 0;
      for (size_t k = 0; k < corners_.size(); ++k) {
        const double weight = point.values[ClipPoint::kWeights + k];
        sum += (is_linear(varying) ? weight * corners_[k][slot::kPosition + 3] / w : weight) * corners_[k][varying];
      }
      vertex.varyings[varying] = static_cast<float>(sum);
    }
    return vertex;
  }

  [[nodiscard]] bool is_linear(int varying) const {
    const ir::Interpolation kind = draw_.shaders->interpolation[varying];
    return kind == ir::Interpolation::kNoPerspective || kind == ir::Interpolation::kNoPerspectiveCentroid;
  }

  void add_triangle(WindowTriangle triangle) {
    for (int varying = slot::kFirstVarying; varying < slot::kPointCoord; ++varying)
      if (varying == slot::kPrimitiveId || draw_.shaders->interpolation[varying] == ir::Interpolation::kFlat)
        triangle.vertices[0].varyings[varying] = provoking_[varying];
    triangles_.push_back(triangle);
  }

  void add_polygon(const Outline& outline) {
    std::vector<WindowVertex> v;
    for (const ClipPoint& point : outline) v.push_back(to_window(point));
    int64_t area = 0;
    for (size_t i = 2; i < v.size(); ++i) area += doubled_area(v[0], v[i - 1], v[i]);
    const bool front_is_ccw = state_.front_is_ccw != draw_.state.viewport.upper_left_origin;
    const bool back_facing = (area > 0) != front_is_ccw;
    if (area == 0 || (back_facing ? state_.cull_back : state_.cull_front)) return;
    if (v.size() == 3 && !state_.first_vertex_provokes) std::rotate(v.begin(), v.begin() + 2, v.end());
    for (size_t i = 2; i < v.size(); ++i) {
      const WindowVertex &second = v[area > 0 ? i - 1 : i], &third = v[area > 0 ? i : i - 1];
      if (doubled_area(v[0], second, third) > 0) add_triangle({{v[0], second, third}, back_facing, true});
    }
  }

  // In the order of a strip. Points and lines are made from snapped positions alone.
  void add_quad(std::array<WindowVertex, 4> v) {
    for (WindowVertex& corner : v) corner.x_remainder = corner.y_remainder = 0;
    for (WindowTriangle half : {WindowTriangle{{v[0], v[1], v[2]}}, WindowTriangle{{v[3], v[2], v[1]}}}) {
      const int64_t area = doubled_area(half.vertices[0], half.vertices[1], half.vertices[2]);
      if (area < 0) std::swap(half.vertices[1], half.vertices[2]);
      if (area != 0) add_triangle(half);
    }
  }

  void add_point(const WindowVertex& centre) {
    const float asked = state_.shader_point_size ? centre.varyings[slot::kPointSize] : state_.point_size;
    const float size = std::clamp(asked, multisampled_ ? 0.0F : 1.0F, 255.0F);
    const int64_t reach = std::llrint(128 * size);
    std::array<WindowVertex, 4> quad{centre, centre, centre, centre};
    for (int k = 0; k < 4; ++k) {
      quad[k].x += k % 2 ? reach : -reach;
      quad[k].y += k / 2 ? reach : -reach;
      quad[k].varyings[slot::kPointCoord] = k % 2 ? 1 : 0;
      quad[k].varyings[slot::kPointCoord + 1] = (k / 2 != 0) != state_.point_coord_upper_left ? 1 : 0;
    }
    add_quad(quad);
  }

  void add_line(ClipPoint a, ClipPoint b) {
    for (const ClipPlane& plane : view_planes_) {
      if (plane.excludes(a) && plane.excludes(b)) return;
      if (plane.excludes(a))
        a = plane.crossing(b, a);
      else if (plane.excludes(b))
        b = plane.crossing(a, b);
    }
    const WindowVertex from = to_window(a), to = to_window(b);
    const auto dx = static_cast<double>(to.x - from.x), dy = static_cast<double>(to.y - from.y);
    if (dx == 0 && dy == 0) return;
    const double across = 0.5 * state_.line_width / (std::sqrt(dx * dx + dy * dy) / 256);
    std::array<WindowVertex, 4> quad{from, from, to, to};
    for (int k = 0; k < 4; ++k) {
      quad[k].x += (k % 2 ? 1 : -1) * std::llrint(-dy * across);
      quad[k].y += (k % 2 ? 1 : -1) * std::llrint(dx * across);
    }
    add_quad(quad);
  }

  const Draw& draw_;
  const pipeline::PrimitiveState& state_;
  bool multisampled_;
  InterpretedShader shader_;
  std::array<float, 3> scale_{}, offset_{};
  float lowest_z_ = 0, highest_z_ = 0;
  std::vector<ClipPlane> view_planes_, guard_planes_;  // Filled polygons are clipped to the second.

  std::vector<Slots> corners_;
  Slots provoking_{};
  std::vector<WindowTriangle> triangles_;
};

}  // namespace

std::vector<WindowTriangle> triangles_of(const Scene& scene, const Draw& draw) { return Geometry(scene, draw).run(); }

}  // namespace penumbra::reference
