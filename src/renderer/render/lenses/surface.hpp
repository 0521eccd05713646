// A point on a part's triangle, line or point, and what the part is like there. This is for rays what part.frag is for
// fragments.
#pragma once

#include <array>

#include "scene/scene.hpp"

namespace penumbra::render {

// What a pixel sees.
struct SeenElement {
  uint32_t part = 0;  // 1 + its index, or 0 for nothing.
  uint32_t element = 0;
};

struct SurfacePoint {
  uint32_t element = 0;
  glm::dvec3 weights{1, 0, 0};  // Of its corners.
  double distance = 0;          // Along the ray.
  bool is_front = true;         // Whether the ray sees its corners anticlockwise.
};

// A line repeats its last corner, and a point its only one.
std::array<uint32_t, 3> corners_of(const scene::Geometry& geometry, size_t element);

// Where a ray from `origin` meets the element's plane, or comes nearest to it. `placed` leads to the ray's axes.
SurfacePoint locate(const scene::Geometry& geometry, const glm::dmat4& placed, uint32_t element,
                    const glm::dvec3& origin, const glm::dvec3& unit_direction);

template <glm::length_t kLength>
glm::vec<kLength, double> interpolate(const scene::Geometry& geometry,
                                      const std::vector<glm::vec<kLength, float>>& values, const SurfacePoint& point) {
  const std::array<uint32_t, 3> corners = corners_of(geometry, point.element);
  glm::vec<kLength, double> sum(0);
  for (int i = 0; i < 3; ++i) sum += glm::vec<kLength, double>(values[corners[i]]) * point.weights[i];
  return sum;
}

// Linear, with alpha. Textures are read at their full size.
glm::dvec4 base_color_at(const scene::Snapshot& scene, const scene::Material& material, const scene::Geometry& geometry,
                         const SurfacePoint& point);

uint8_t to_srgb_byte(double linear);

}  // namespace penumbra::render
