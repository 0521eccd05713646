// The passes that make one frame.
#pragma once

#include "render/frame.hpp"
#include "render/lighting/lit_passes.hpp"
#include "render/scene_drawer.hpp"
#include "render/target.hpp"

namespace penumbra::render {

// What lasts from frame to frame.
struct FrameResources {
  SceneDrawer drawer;
  LitResources lit;
  Target geometry;
};

// The arguments must be valid. The sides of one wide picture share a dome, or they would meet in seams.
Frame draw_frame(FrameResources& resources, const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera,
                 const Options& options, const std::optional<Dome>& shared_dome = {});

}  // namespace penumbra::render
