// Finds the pixels where a depth buffer cannot order the two nearest surfaces.
#pragma once

#include "render/frame.hpp"
#include "render/scene_drawer.hpp"

namespace penumbra::render {

// Fills in the frame's `z_fighting` and `fights`, for the view's buffer.
void find_z_fighting(SceneDrawer& drawer, const View& view, double point_size, Frame& frame);

}  // namespace penumbra::render
