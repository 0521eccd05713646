// The uniform block that all of a frame's shaders share. shaders/frame_uniforms.glsl declares and explains the same
// members.
#pragma once

#include <array>
#include <span>

#include "render/lighting/surroundings.hpp"
#include "render/shadow_fit.hpp"

namespace penumbra::render {

struct FrameUniforms {
  struct Light {
    glm::vec4 position;
    glm::vec4 color;
    glm::vec4 cone;
    glm::vec4 extent;
  };
  struct Layer {
    glm::mat4 to_map;
    glm::vec4 spread;
    glm::vec4 sizes;
  };
  struct Cone {
    glm::vec4 across;
    glm::vec4 along;
    glm::vec4 outwards;
    glm::vec4 brightness;
  };

  // Each of these fills in its own members.
  void set_surroundings(const View& view, const Surroundings& surroundings, const glm::dmat3& to_room, double ambient,
                        double exposure);
  void set_lights(const View& view, std::span<const scene::Light> all_lights, const ShadowPlan& shadows,
                  double exposure);
  void set_dome(const View& view, const Dome& placed, double lift);

  glm::vec4 eye;
  glm::vec4 lens;
  glm::vec4 picture;
  glm::vec4 range;
  glm::vec4 reversed;
  glm::vec4 ground;
  glm::vec4 levels;
  glm::vec4 map_texel;
  glm::vec4 dome;
  glm::vec4 dome_sizes;
  glm::vec4 dome_probe;
  glm::mat4 view_to_world;
  glm::mat4 view_to_room;
  std::array<glm::vec4, 9> harmonics;
  std::array<Cone, kDomeCones> cones;
  std::array<Light, kMaxShadowLights> lights;
  std::array<Layer, kMaxShadowLayers> layers;
};
static_assert(sizeof(FrameUniforms) <= 16384, "the most that OpenGL 3.3 promises");

// What passes without light need.
FrameUniforms make_frame_uniforms(const scene::Snapshot& scene, const View& view);

FrameUniforms::Light light_uniforms(const scene::Light& light, const View& view, double exposure);

}  // namespace penumbra::render
