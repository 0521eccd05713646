// Lofts, boxes and solids of revolution.
#include "readers/common/shapes.hpp"

#include <cmath>
#include <numbers>

namespace penumbra::scene {

void transform_path(Path& path, const glm::dmat4& affine) {
  for (glm::dvec3& point : path) point = transform_point(affine, point);
}

Region placed(Region region, const glm::dmat4& frame) {
  for (Path& ring : region) transform_path(ring, frame);
  return region;
}

void add_loft(std::span<const Region> sections, bool capped, Polygons& mesh) {
  if (sections.size() < 2) return;
  const auto base = static_cast<uint32_t>(mesh.positions.size());
  for (const Region& section : sections) {
    for (const Path& ring : section) mesh.positions.insert(mesh.positions.end(), ring.begin(), ring.end());
  }
  const auto stride = static_cast<uint32_t>((mesh.positions.size() - base) / sections.size());
  const auto last = static_cast<uint32_t>(sections.size() - 1);
  for (uint32_t first = base; const Path& ring : sections[0]) {
    const auto count = static_cast<uint32_t>(ring.size());
    for (uint32_t step = 0; step < last; ++step) {
      for (uint32_t i = 0; i < count; ++i) {
        const uint32_t from = first + step * stride + i;
        const uint32_t to = first + step * stride + (i + 1) % count;
        mesh.add_face({from, to, to + stride, from + stride});
      }
    }
    first += count;
  }
  for (const bool is_top : {false, true}) {
    if (!capped) return;
    for (uint32_t first = base + (is_top ? last * stride : 0); const Path& ring : sections[0]) {
      const auto count = static_cast<uint32_t>(ring.size());
      if (&ring != &sections[0].front()) mesh.hole_starts.push_back(static_cast<uint32_t>(mesh.corners.size()));
      for (uint32_t i = 0; i < count; ++i) mesh.corners.push_back(first + (is_top ? i : count - 1 - i));
      first += count;
    }
    mesh.end_face();
  }
}

void add_prism(const Region& region, const glm::dmat4& bottom, const glm::dmat4& top, Polygons& mesh) {
  add_loft(std::array{placed(region, bottom), placed(region, top)}, true, mesh);
}

void add_box(Polygons& mesh, const Box& box, const glm::dmat4& transform) {
  // Box::corners has x in its lowest bit.
  constexpr std::array<std::array<uint32_t, 4>, 6> kSides{
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  for (const glm::dvec3& corner : box.corners()) mesh.positions.push_back(transform_point(transform, corner));
  for (const auto& [a, b, c, d] : kSides) mesh.add_face({first + a, first + b, first + c, first + d});
}

Outline rod_outline(double length, glm::dvec2 radii, glm::ivec2 round_steps) {
  Outline outline{{0, round_steps.x > 0 ? -radii.x : 0}};
  const auto on_circle = [](int step, int steps) {
    const double angle = std::numbers::pi / 2 * step / steps;
    return glm::dvec2(std::cos(angle), std::sin(angle));
  };
  for (int i = round_steps.x - 1; i > 0; --i) outline.push_back(radii.x * on_circle(-i, round_steps.x));
  outline.emplace_back(radii.x, 0);
  if (length != 0) outline.emplace_back(radii.y, length);
  for (int i = 1; i < round_steps.y; ++i)
    outline.push_back(radii.y * on_circle(i, round_steps.y) + glm::dvec2(0, length));
  outline.emplace_back(0, length + (round_steps.y > 0 ? radii.y : 0));
  return outline;
}

void add_revolved(Polygons& mesh, const Outline& outline, int sides, const glm::dmat4& transform,
                  const Surface& surface) {
  // A point on the axis is a ring of one vertex.
  struct Ring {
    uint32_t first = 0;
    int count = 0;

    [[nodiscard]] uint32_t at(int side) const { return first + side % count; }
  };
  Ring below;
  for (const glm::dvec2& point : outline) {
    const Ring ring{static_cast<uint32_t>(mesh.positions.size()), point.x == 0 ? 1 : sides};
    for (int i = 0; i < ring.count; ++i) {
      const double angle = 2 * std::numbers::pi * i / sides;
      mesh.positions.push_back(
          transform_point(transform, {point.x * std::cos(angle), point.x * std::sin(angle), point.y}));
    }
    for (int i = 0; i < sides && below.count > 0; ++i) {
      if (below.count > 1) mesh.add_face({below.at(i), below.at(i + 1), ring.at(i + 1)}, surface);
      if (ring.count > 1) mesh.add_face({below.at(i), ring.at(i + 1), ring.at(i)}, surface);
    }
    below = ring;
  }
}

}  // namespace penumbra::scene
