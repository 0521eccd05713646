// Measures a depth buffer by drawing into it.
#pragma once

#include "render/scene_drawer.hpp"

namespace penumbra::render {

// As Renderer::measure_depth_step.
double probe_depth_step(SceneDrawer& drawer, const DepthRange& range, double distance);

}  // namespace penumbra::render
