// The visible and amodal masks of a frame's instances.
#pragma once

#include <span>

#include "render/frame.hpp"
#include "render/scene_drawer.hpp"
#include "render/target.hpp"
#include "scene/instances.hpp"

namespace penumbra::render {

// Each function has an instance for each body, and fills in some of its members.

// From the frame's ids.
void find_visible_masks(const Frame& frame, std::span<const scene::Body> bodies, std::span<Instance> instances);

// For a pinhole: the amodal mask, and the whole area and box. `camera` is as it was given. The drawer has the scene.
void draw_amodal_masks(SceneDrawer& drawer, Target& target, const scene::Snapshot& scene, const Camera& camera,
                       const Options& options, std::span<const scene::Body> bodies, std::span<Instance> instances);

}  // namespace penumbra::render
