// The uniform block that all of a frame's shaders share. shaders/frame_uniforms.glsl declares and explains the same
// members.
#pragma once

#include <array>
#include <span>

#include "render/shadow_fit.hpp"

namespace penumbra::render {

struct FrameUniforms {
  struct Light {
    glm::vec4 position;
    glm::vec4 color;
    glm::vec4 cone;
    glm::ivec4 layers;
  };
  struct Layer {
    glm::mat4 to_map;
    glm::vec4 spread;
    glm::vec4 sizes;
  };

  glm::vec4 eye;
  glm::vec4 lens;
  glm::vec4 range;
  glm::vec4 ground;
  glm::vec4 fill;
  glm::vec4 background;
  glm::vec4 map_texel;
  glm::mat4 view_to_world;
  std::array<Light, kMaxLights> lights;
  std::array<Layer, kMaxShadowLayers> layers;
};

// All but `background`, which depends on the pass.
FrameUniforms make_frame_uniforms(const scene::Snapshot& scene, const View& view, std::span<const scene::Light> lights,
                                  const ShadowPlan& shadows, double ambient);

}  // namespace penumbra::render
