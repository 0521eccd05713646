// The passes that need light: colour, the shadow mask and ambient occlusion.
#pragma once

#include "render/frame.hpp"
#include "render/lighting/dome_maps.hpp"
#include "render/lighting/environment_maps.hpp"
#include "render/lighting/shares.hpp"
#include "render/shadow_maps.hpp"
#include "render/target.hpp"

namespace penumbra::render {

// What lasts from frame to frame.
struct LitResources {
  EnvironmentMaps environment;
  ShadowMaps shadow_maps;
  DomeMaps dome_maps;
  ShareTargets shares;
  gl::Texture further_lights;
  gl::Texture background;
  Target prepass;
  Target mask;
  Target color;
  Target resolved;
  SampledTarget backdrop;
};

constexpr bool needs_light(const Outputs& wanted) {
  return wanted.color || wanted.linear_color || wanted.shadow_mask || wanted.ambient_occlusion;
}

// Fills in those of the frame's arrays. The drawer has the frame's scene.
void draw_lit_outputs(LitResources& resources, SceneDrawer& drawer, const View& view, const DrawOrder& order,
                      const Options& options, const std::optional<Dome>& shared_dome, Frame& frame);

}  // namespace penumbra::render
