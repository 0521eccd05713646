// The passes that make one frame.
#pragma once

#include "render/frame.hpp"
#include "render/painter.hpp"
#include "render/shadow_maps.hpp"
#include "render/target.hpp"

namespace penumbra::render {

// What lasts from frame to frame.
struct Equipment {
  Painter painter;
  ShadowMaps shadow_maps;
  Target survey;
  Target geometry;
  Target mask;
  Target color;
  Target resolved;
};

// The arguments must be valid.
Frame shoot(Equipment& equipment, const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera,
            const Options& options);

}  // namespace penumbra::render
