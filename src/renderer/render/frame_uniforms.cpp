// Shaders work in the camera's axes, where 32-bit floats are finest for what is nearest.
#include "render/frame_uniforms.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/assert.hpp"
#include "render/lights.hpp"

namespace penumbra::render {
namespace {

FrameUniforms::Layer layer_uniforms(const ShadowLayer& layer, const View& view, int map_size) {
  glm::dmat4 clip_to_map(1);
  clip_to_map[0].x = clip_to_map[1].y = clip_to_map[3].x = clip_to_map[3].y = 0.5;
  const glm::dvec2 spread = layer.spread / layer.span;
  return {.to_map = clip_to_map * layer.to_clip * view.to_world,
          .spread = {spread.x, layer.warped ? 0 : spread.y, layer.warped ? spread.y : 0, layer.widest_gap},
          .sizes = {layer.margin, std::min(layer.span.x, layer.span.y) / map_size, 0}};
}

glm::vec4 reversed_depth_of(const View& view) {
  DepthRange range = view.range;
  range.buffer = DepthBuffer::kReversed;
  const ClipDepth depth = clip_depth(range);
  const double step = -depth.scale / view.lens.fx;
  return range.orthographic ? glm::vec4(0, depth.scale, depth.offset, step)
                            : glm::vec4(depth.offset, 0, depth.scale, step);
}

}  // namespace

FrameUniforms::Light light_uniforms(const scene::Light& light, const View& view, double exposure) {
  const glm::dvec3 direction = scene::transform_direction(view.from_world, light.direction);
  FrameUniforms::Light result{.position = {-glm::normalize(direction), 0},
                              .color = {light.color * (light.intensity * exposure / std::numbers::pi), 0},
                              .cone = {0, 0, 0, 1},
                              .extent = {0, 0, glm::radians(light.size) / 2, 0}};
  if (light.type == scene::LightType::kDirectional) return result;
  result.position = {scene::transform_point(view.from_world, light.position), 1};
  result.color.w = light.range > 0 ? static_cast<float>(1 / light.range) : 0;
  result.extent.z = static_cast<float>(light.size / 2);
  if (light.type == scene::LightType::kSpot) {
    const double outer = std::cos(glm::radians(light.outer_cone_degrees));
    const double width = std::max(std::cos(glm::radians(light.inner_cone_degrees)) - outer, 1e-5);
    result.cone = {-direction / width, -outer / width};
  }
  return result;
}

FrameUniforms make_frame_uniforms(const scene::Snapshot& scene, const View& view) {
  const glm::dvec3 eye = view.to_world[3];
  const Intrinsics& lens = view.lens;
  // Rounding moves a point off its surface by about this much.
  constexpr double kRoundingShare = 4e-7;
  const double rounding =
      scene.bounds.empty() ? 0 : kRoundingShare * (scene.bounds.radius() + glm::distance(eye, scene.bounds.centre()));
  return {
      .eye = view.range.orthographic ? glm::vec4(0, 0, 1, 0) : glm::vec4(0, 0, 0, 1),
      .lens = {1 / lens.fx, -1 / lens.fy, -(lens.cx + 0.5) / lens.fx, (lens.cy + 0.5) / lens.fy},
      .picture = {1.0 / view.resolution.width, 1.0 / view.resolution.height, 0, 0},
      .range = {view.range.near, 1 / (view.range.far - view.range.near), is_reversed(view.range.buffer) ? 0 : 1, 0},
      .reversed = reversed_depth_of(view),
      .ground = {scene::transform_direction(view.from_world, scene.up), glm::dot(eye, scene.up) - ground_height(scene)},
      .map_texel = {0, rounding, 0, 0},
      .view_to_world = view.to_world,
  };
}

void FrameUniforms::set_surroundings(const View& view, const Surroundings& surroundings, const glm::dmat3& to_room,
                                     double ambient, double exposure) {
  levels.x = static_cast<float>(ambient * exposure);
  levels.y = static_cast<float>(exposure);
  levels.w = surroundings.evenness;
  view_to_room = glm::dmat4(to_room * glm::dmat3(view.to_world));
  for (size_t i = 0; i < harmonics.size(); ++i) harmonics[i] = {surroundings.harmonics[i] * levels.x, 0};
  for (size_t i = 0; i < cones.size(); ++i) {
    const glm::dmat3 axes = dome_axes(4 * i);
    const float* four = &surroundings.brightness[4 * i];
    cones[i] = {{axes[0], 0}, {axes[1], 0}, {axes[2], 0}, {four[0], four[1], four[2], four[3]}};
  }
}

void FrameUniforms::set_lights(const View& view, std::span<const scene::Light> all_lights, const ShadowPlan& shadows,
                               double exposure) {
  PENUMBRA_ASSERT(shadows.layers.size() <= kMaxShadowLayers);
  const size_t held = std::min(all_lights.size(), lights.size());
  levels.z = static_cast<float>(all_lights.size() - held);
  map_texel = {1.0 / shadows.map_size, map_texel.y, shadows.reach_texels - 1, shadows.layers.size()};
  for (size_t i = 0; i < held; ++i) lights[i] = light_uniforms(all_lights[i], view, exposure);
  for (size_t i = 0; i < shadows.layers.size(); ++i) {
    layers[i] = layer_uniforms(shadows.layers[i], view, shadows.map_size);
    glm::vec4& extent = lights[shadows.layers[i].light].extent;
    PENUMBRA_ASSERT(extent.y == 0 || extent.y == static_cast<float>(i));  // A light's layers follow each other.
    if (extent.y == 0) extent.x = static_cast<float>(i);
    extent.y = static_cast<float>(i + 1);
  }
}

void FrameUniforms::set_dome(const View& view, const Dome& placed, double lift) {
  constexpr double kFarthestProbe = 0.9;
  const glm::dvec3 camera = placed.from_world() * view.to_world[3];
  dome = {scene::transform_point(view.from_world, placed.centre), 1 / placed.radius};
  dome_sizes = {placed.map_size, lift, kGroundShadeReach, placed.is_cropped};
  dome_probe = {camera * (kFarthestProbe / std::max(glm::length(camera), kFarthestProbe)), 0};
}

}  // namespace penumbra::render
