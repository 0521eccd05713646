// Shaders work in the camera's axes, where 32-bit floats are finest for what is nearest.
#include "render/frame_uniforms.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"
#include "render/lights.hpp"

namespace penumbra::render {
namespace {

FrameUniforms::Light light_uniforms(const scene::Light& light, const View& view) {
  const glm::dvec3 direction = scene::transform_direction(view.from_world, light.direction);
  FrameUniforms::Light result{
      .position = {-glm::normalize(direction), 0}, .color = {light.color * light.intensity, 0}, .cone = {0, 0, 0, 1}};
  if (light.type == scene::LightType::kDirectional) return result;
  result.position = {scene::transform_point(view.from_world, light.position), 1};
  result.color = {light.color * light.intensity * light.reference_distance * light.reference_distance,
                  light.range > 0 ? 1 / light.range : 0};
  if (light.type == scene::LightType::kSpot) {
    const double outer = std::cos(glm::radians(light.outer_cone_degrees));
    const double width = std::max(std::cos(glm::radians(light.inner_cone_degrees)) - outer, 1e-5);
    result.cone = {-direction / width, -outer / width};
  }
  return result;
}

FrameUniforms::Layer layer_uniforms(const ShadowLayer& layer, const View& view, int map_size) {
  glm::dmat4 clip_to_map(1);
  clip_to_map[0].x = clip_to_map[1].y = clip_to_map[3].x = clip_to_map[3].y = 0.5;
  const glm::dvec2 spread = layer.spread / layer.span;
  return {.to_map = clip_to_map * layer.to_clip * view.to_world,
          .spread = {spread.x, layer.warped ? 0 : spread.y, layer.warped ? spread.y : 0, layer.widest_gap},
          .sizes = {layer.margin, std::min(layer.span.x, layer.span.y) / map_size, 0}};
}

}  // namespace

FrameUniforms make_frame_uniforms(const scene::Snapshot& scene, const View& view, std::span<const scene::Light> lights,
                                  const ShadowPlan& shadows, double ambient) {
  PENUMBRA_ASSERT(lights.size() <= kMaxLights && shadows.layers.size() <= kMaxShadowLayers);
  const glm::dvec3 eye = view.to_world[3];
  const glm::dvec3 up = scene::transform_direction(view.from_world, scene.up);
  const Intrinsics& lens = view.lens;
  // Rounding moves a point off its surface by about this much.
  constexpr double kRoundingShare = 4e-7;
  const double rounding =
      scene.bounds.empty() ? 0 : kRoundingShare * (scene.bounds.radius() + glm::distance(eye, scene.bounds.centre()));
  FrameUniforms uniforms{
      .eye = view.range.orthographic ? glm::vec4(0, 0, 1, 0) : glm::vec4(0, 0, 0, 1),
      .lens = {1 / lens.fx, -1 / lens.fy, -(lens.cx + 0.5) / lens.fx, (lens.cy + 0.5) / lens.fy},
      .range = {view.range.near, 1 / (view.range.far - view.range.near), is_reversed(view.range.buffer) ? 0 : 1, 0},
      .ground = {up, glm::dot(eye, scene.up) - ground_height(scene)},
      .fill = {scene::transform_direction(view.from_world, fill_direction(scene)), ambient},
      .map_texel = {1.0 / shadows.map_size, rounding, shadows.reach_texels - 1, 0},
      .view_to_world = view.to_world,
  };
  for (size_t i = 0; i < lights.size(); ++i) uniforms.lights[i] = light_uniforms(lights[i], view);
  for (size_t i = 0; i < shadows.layers.size(); ++i) {
    uniforms.layers[i] = layer_uniforms(shadows.layers[i], view, shadows.map_size);
    glm::ivec4& layers = uniforms.lights[shadows.layers[i].light].layers;
    PENUMBRA_ASSERT(layers.y == 0 || layers.y == static_cast<int>(i));  // A light's layers follow each other.
    if (layers.y == 0) layers.x = static_cast<int>(i);
    layers.y = static_cast<int>(i) + 1;
  }
  return uniforms;
}

}  // namespace penumbra::render
