// A frame through a lens that is no pinhole.
#pragma once

#include <map>
#include <optional>

#include "render/frame_passes.hpp"
#include "render/lenses/ray_caster.hpp"

namespace penumbra::render {

// What lasts from frame to frame.
struct LensResources {
  std::optional<LensRays> rays;
  // Meshes that have no normals, and their copies that do.
  std::map<std::shared_ptr<const scene::Geometry>, std::shared_ptr<const scene::Geometry>> smoothed;
};

// Fills in what draw_frame would, and the distances along the rays. `seen` gets each pixel's element, if any output
// needed that. Throws scene::Error for what only a pinhole has.
Frame draw_lens_frame(FrameResources& resources, LensResources& lens,
                      const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera, const Options& options,
                      std::vector<SeenElement>& seen);

}  // namespace penumbra::render
