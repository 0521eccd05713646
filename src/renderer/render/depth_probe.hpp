// Measures a depth buffer by drawing into it.
#pragma once

#include "render/painter.hpp"

namespace penumbra::render {

// As Renderer::measure_depth_step.
double probe_depth_step(Painter& painter, const DepthRange& range, double distance);

}  // namespace penumbra::render
