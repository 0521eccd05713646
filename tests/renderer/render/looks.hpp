// What the tests of light and materials share.
#pragma once

#include "render/path_tracer.hpp"

namespace penumbra::render_test {

using scene::Material;

inline constexpr render::Outputs kLinear{.color = false, .linear_color = true};

// It reflects nothing, so it returns its colour times the light that it gets, over pi.
inline Material matt(const glm::vec3& color) { return {.base_color = {color, 1}, .specular = 0}; }

inline Scene scene_with(std::initializer_list<std::pair<scene::Geometry, Material>> shapes) {
  Scene scene;
  for (const auto& [shape, material] : shapes) scene.add_mesh("shape", shape, scene.add_material(material));
  return scene;
}

inline Sky even_sky(double radiance) {
  return [radiance](const glm::dvec3&) { return glm::dvec3(radiance); };
}

inline glm::dvec3 linear_at(const Frame& frame, int x, int y) {
  const float* rgba = &frame.linear_color[4 * (static_cast<size_t>(y) * frame.resolution.width + x)];
  return {rgba[0], rgba[1], rgba[2]};
}

// Of a small picture with no ground.
inline glm::dvec3 centre_of(const Scene& scene, const Camera& camera, Options options = {}) {
  options.resolution = {33, 33};
  options.outputs = kLinear;
  options.ground = false;
  return linear_at(renderer().render(scene, camera, options), 16, 16);
}

}  // namespace penumbra::render_test

#define EXPECT_RGB_NEAR(actual, wanted, tolerance)                                                                    \
  do {                                                                                                                \
    const glm::dvec3 actual_rgb = (actual), wanted_rgb = (wanted);                                                    \
    for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(actual_rgb[channel], wanted_rgb[channel], (tolerance)); \
  } while (false)
