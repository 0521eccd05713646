// A whole frame: what draw_frame or a lens gives, and the outputs that follow from that.
#pragma once

#include "render/frame_passes.hpp"
#include "render/lenses/lens_frame.hpp"

namespace penumbra::render {

// What lasts from frame to frame.
struct RendererResources {
  FrameResources frame;
  LensResources lens;
  Target silhouettes;
  Target elements;
};

// The arguments must be valid.
Frame draw_labelled_frame(RendererResources& resources, const std::shared_ptr<const scene::Snapshot>& scene,
                          const Camera& camera, const Options& options, const Motion& motion);

}  // namespace penumbra::render
