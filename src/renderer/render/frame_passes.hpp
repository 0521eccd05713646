// The passes that make one frame.
#pragma once

#include "render/frame.hpp"
#include "render/scene_drawer.hpp"
#include "render/shadow_maps.hpp"
#include "render/target.hpp"

namespace penumbra::render {

// What lasts from frame to frame.
struct FrameResources {
  SceneDrawer drawer;
  ShadowMaps shadow_maps;
  Target prepass;
  Target geometry;
  Target mask;
  Target color;
  Target resolved;
};

// The arguments must be valid.
Frame draw_frame(FrameResources& resources, const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera,
                 const Options& options);

}  // namespace penumbra::render
