// The lit outputs of a lens: each face is drawn as a pinhole, and each pixel averages its footprint there.
#pragma once

#include "render/frame_passes.hpp"
#include "render/lenses/lens_rays.hpp"

namespace penumbra::render {

// Fills in those that the options ask for. The frame has its scene and camera.
void draw_lens_colors(FrameResources& resources, const LensRays& rays, const Options& options, Frame& frame);

}  // namespace penumbra::render
