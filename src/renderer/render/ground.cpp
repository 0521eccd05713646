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

glm::ivec4 occluded_ground(const scene::Snapshot& scene, const View& view, double reach) {
  glm::dmat4 flatten(glm::dmat3(1) - glm::outerProduct(scene.up, scene.up));
  flatten[3] = {scene.up * ground_height(scene), 1};
  return pixels_of({scene.bounds.min - reach, scene.bounds.max + reach}, view, flatten);
}

glm::ivec4 pixels_of(const scene::Box& box, const View& view, const glm::dmat4& to_world) {
  constexpr double kSpare = 2;
  const glm::dvec2 size(view.resolution.width, view.resolution.height);
  const glm::dmat4 to_clip = view.world_to_clip() * to_world;
  scene::Box covered;
  for (const glm::dvec3& corner : box.corners()) {
    const glm::dvec4 clip = to_clip * glm::dvec4(corner, 1);
    if (!(clip.w > 0) || !scene::is_finite(glm::dvec3(clip))) return {0, 0, size};
    covered.add(glm::dvec3(clip) / clip.w * 0.5 + 0.5);
  }
  const glm::ivec2 first = glm::clamp(glm::dvec2(covered.min) * size - kSpare, glm::dvec2(0), size);
  return {first, glm::ivec2(glm::clamp(glm::dvec2(covered.max) * size + kSpare + 1.0, glm::dvec2(0), size)) - first};
}

glm::ivec4 joined(const glm::ivec4& one, const glm::ivec4& other) {
  if (one.z <= 0 || one.w <= 0) return other;
  if (other.z <= 0 || other.w <= 0) return one;
  const auto end_of = [](const glm::ivec4& rectangle) {
    return glm::ivec2(rectangle.x + rectangle.z, rectangle.y + rectangle.w);
  };
  const glm::ivec2 first = glm::min(glm::ivec2(one), glm::ivec2(other));
  return {first, glm::max(end_of(one), end_of(other)) - first};
}

}  // namespace penumbra::render
