// Where rays and shadow maps meet the ground.
#include "render/ground.hpp"

#include "render/lights.hpp"

namespace penumbra::render {

std::optional<double> steps_to_ground(const scene::Snapshot& scene, const glm::dvec3& origin,
                                      const glm::dvec3& direction) {
  const double height = glm::dot(origin, scene.up) - ground_height(scene);
  const double descent = -glm::dot(direction, scene.up);
  return descent > 0 ? std::optional(height / descent) : std::nullopt;
}

glm::ivec4 shadowed_ground(const scene::Snapshot& scene, const View& view, const ShadowPlan& shadows) {
  const glm::ivec2 size(view.resolution.width, view.resolution.height);
  const glm::dmat4 to_clip = view.world_to_clip();
  scene::Box covered;
  for (const ShadowLayer& layer : shadows.layers) {
    const glm::dmat4 to_world = glm::inverse(layer.to_clip);
    for (const glm::dvec2 corner : {glm::dvec2(-1, -1), glm::dvec2(1, -1), glm::dvec2(-1, 1), glm::dvec2(1, 1)}) {
      const glm::dvec4 near = to_world * glm::dvec4(corner, 1, 1);
      const glm::dvec4 beyond = to_world * glm::dvec4(corner, 0.5, 1);
      const glm::dvec3 origin = near / near.w;
      const glm::dvec3 direction = glm::dvec3(beyond / beyond.w) - origin;
      const std::optional<double> steps = steps_to_ground(scene, origin, direction);
      const glm::dvec4 clip = steps ? to_clip * glm::dvec4(origin + direction * *steps, 1) : glm::dvec4(0);
      if (!(clip.w > 0 && near.w > 0)) return {0, 0, size};
      covered.add(glm::clamp(glm::dvec3(clip) / clip.w * 0.5 + 0.5, 0.0, 1.0));
    }
  }
  if (covered.empty()) return glm::ivec4(0);
  const glm::ivec2 first = glm::floor(glm::dvec2(covered.min) * glm::dvec2(size));
  return {first, glm::ivec2(glm::ceil(glm::dvec2(covered.max) * glm::dvec2(size))) - first};
}

}  // namespace penumbra::render
