// A body's amodal mask is where it leaves depth when it is drawn alone. Bodies that lie apart share a pass. They are
// rasterised exactly as for the ids, so a visible pixel is always an amodal one.
#include "render/labels/masks.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace penumbra::render {
namespace {

// Calls `visit(x, above, below)` where two rows differ. Most stretches do not.
template <class T>
void compare_rows(const T* above, const T* below, int width, const auto& visit) {
  constexpr int kStretch = 32 / sizeof(T);
  for (int first = 0; first < width; first += kStretch) {
    if (first + kStretch <= width && std::memcmp(above + first, below + first, 32) == 0) continue;
    for (int x = first; x < std::min(first + kStretch, width); ++x) {
      if (above[x] != below[x]) visit(x, above[x], below[x]);
    }
  }
}

struct Rectangle {
  glm::ivec2 low{0};
  glm::ivec2 high{0};  // One past its last pixel.

  [[nodiscard]] bool empty() const { return low.x >= high.x || low.y >= high.y; }
};

Rectangle rectangle_around(const scene::Body& body, const View& view, double point_size) {
  const glm::dvec2 size(view.resolution.width, view.resolution.height);
  const glm::dmat4 world_to_clip = view.world_to_clip();
  scene::Box covered;
  for (const scene::Part* part : body.parts) {
    const glm::dmat4 to_clip = world_to_clip * part->to_world;
    if (!may_be_seen(part->local_bounds, to_clip)) continue;
    const double margin = part->geometry->topology == scene::Topology::kPoints ? std::max(point_size, 8.0) / 2 + 1 : 1;
    for (const glm::dvec3& corner : part->local_bounds.corners()) {
      const glm::dvec4 clip = to_clip * glm::dvec4(corner, 1);
      if (!(clip.w > 0)) return {{0, 0}, size};
      const glm::dvec2 pixel = (glm::dvec2(clip) / clip.w + 1.0) / 2.0 * size;
      covered.add({glm::clamp(pixel - margin, glm::dvec2(0), size), 0});
      covered.add({glm::clamp(pixel + margin, glm::dvec2(0), size), 0});
    }
  }
  return covered.empty() ? Rectangle() : Rectangle{glm::floor(covered.min), glm::ceil(covered.max)};
}

// The bodies of one pass, and the cells of a 32x32 grid that they take.
struct Sheet {
  std::array<uint32_t, 32> taken{};
  std::vector<std::pair<size_t, Rectangle>> bodies;

  bool take(size_t body, const Rectangle& rectangle, Resolution resolution) {
    const glm::ivec2 size(resolution.width, resolution.height);
    const glm::ivec2 first = rectangle.low * 32 / size;
    const glm::ivec2 last = (rectangle.high - 1) * 32 / size;
    const uint32_t columns = (UINT32_MAX << first.x) & (UINT32_MAX >> (31 - last.x));
    const std::span rows = std::span(taken).subspan(first.y, last.y - first.y + 1);
    if (std::ranges::any_of(rows, [columns](uint32_t row) { return (row & columns) != 0; })) return false;
    for (uint32_t& row : rows) row |= columns;
    bodies.emplace_back(body, rectangle);
    return true;
  }
};

// From the bound depth buffer, which is reversed: 0 is empty.
Mask read_mask(const Rectangle& rectangle, Resolution resolution, std::vector<float>& depths) {
  const glm::ivec2 size = rectangle.high - rectangle.low;
  const size_t width = size.x;
  depths.resize(std::max(depths.size(), width * size.y));
  glReadPixels(rectangle.low.x, rectangle.low.y, size.x, size.y, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
  gl::check_errors("drawing a mask");
  MaskEdges edges;
  std::vector<uint8_t> above(width);
  std::vector<uint8_t> below(width);
  for (int y = 0; y <= size.y; ++y) {
    if (y < size.y) {
      std::transform(&depths[y * width], &depths[y * width] + width, below.data(),
                     [](float depth) { return depth != 0; });
    } else {
      std::ranges::fill(below, 0);
    }
    compare_rows(above.data(), below.data(), size.x, [&](int x, uint8_t, uint8_t) {
      edges.push_back((rectangle.low.x + x) * resolution.height + rectangle.low.y + y);
    });
    above.swap(below);
  }
  return mask_from_edges(std::move(edges), resolution);
}

struct SilhouetteDrawer {
  SceneDrawer& drawer;
  Target& target;
  std::span<const scene::Body> bodies;
  double point_size;
  std::vector<float> depths;

  // Calls `take(index, mask)` for each of the chosen bodies that may be in the view.
  void draw(const View& view, std::span<const size_t> chosen, const auto& take) {
    std::vector<Sheet> sheets;
    for (const size_t body : chosen) {
      const Rectangle rectangle = rectangle_around(bodies[body], view, point_size);
      if (rectangle.empty()) continue;
      const auto takes = [&](Sheet& sheet) { return sheet.take(body, rectangle, view.resolution); };
      if (std::ranges::none_of(sheets, takes)) takes(sheets.emplace_back());
    }
    const Pass pass = camera_pass(view, PassKind::kDepth, point_size);
    for (const Sheet& sheet : sheets) {
      DrawList list;
      for (const auto& [body, rectangle] : sheet.bodies) {
        for (const scene::Part* part : bodies[body].parts) {
          if (may_be_seen(part->local_bounds, pass.to_clip * part->to_world)) list.draws.push_back({part});
        }
      }
      target.begin({view.resolution, DepthBuffer::kReversed});
      drawer.draw(pass, list);
      for (const auto& [body, rectangle] : sheet.bodies) take(body, read_mask(rectangle, view.resolution, depths));
    }
  }
};

glm::ivec4 joined_boxes(const glm::ivec4& one, const glm::ivec4& other) {
  const auto end_of = [](const glm::ivec4& box) { return glm::ivec2(box.x + box.z, box.y + box.w); };
  const glm::ivec2 low = glm::min(glm::ivec2(one), glm::ivec2(other));
  return {low, glm::max(end_of(one), end_of(other)) - low};
}

}  // namespace

void find_visible_masks(const Frame& frame, std::span<const scene::Body> bodies, std::span<Instance> instances) {
  const auto [width, height] = frame.resolution;
  const size_t no_body = bodies.size();
  std::vector<size_t> body_of_id(frame.scene->id_names.size() + 1, no_body);
  for (size_t body = 0; body < bodies.size(); ++body) {
    for (const scene::Part* part : bodies[body].parts) body_of_id[part->id] = body;
  }
  std::vector<MaskEdges> edges(bodies.size() + 1);
  const std::vector<uint32_t> nothing(width);
  const auto row = [&](int y) {
    return y < 0 || y == height ? nothing.data() : &frame.ids[static_cast<size_t>(y) * width];
  };
  for (int y = 0; y <= height; ++y) {
    compare_rows(row(y - 1), row(y), width, [&](int x, uint32_t above, uint32_t below) {
      if (body_of_id[above] == body_of_id[below]) return;
      for (const uint32_t id : {above, below}) edges[body_of_id[id]].push_back(x * height + y);
    });
  }
  for (size_t body = 0; body < bodies.size(); ++body)
    instances[body].visible = mask_from_edges(std::move(edges[body]), frame.resolution);
}

void draw_amodal_masks(SceneDrawer& drawer, Target& target, const scene::Snapshot& scene, const Camera& camera,
                       const Options& options, std::span<const scene::Body> bodies, std::span<Instance> instances) {
  const Resolution resolution = options.resolution;
  SilhouetteDrawer silhouettes{drawer, target, bodies, options.point_size};
  std::vector<size_t> all(bodies.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<size_t> in_picture;
  silhouettes.draw(make_view(scene, camera, resolution, DepthBuffer::kReversed), all, [&](size_t body, Mask mask) {
    if (mask.area > 0) in_picture.push_back(body);
    instances[body].whole_area = mask.area;
    instances[body].whole_box = mask.box;
    instances[body].amodal = std::move(mask);
  });

  // The eight pictures around this one.
  for (const int place : {0, 1, 2, 3, 5, 6, 7, 8}) {
    const glm::ivec2 offset =
        glm::ivec2(place % 3 - 1, place / 3 - 1) * glm::ivec2(resolution.width, resolution.height);
    const View view = make_view(scene, camera, resolution, DepthBuffer::kReversed, offset);
    silhouettes.draw(view, in_picture, [&](size_t body, const Mask& mask) {
      if (mask.area == 0) return;
      instances[body].whole_area += mask.area;
      instances[body].whole_box = joined_boxes(instances[body].whole_box, mask.box + glm::ivec4(offset, 0, 0));
    });
  }
}

}  // namespace penumbra::render
