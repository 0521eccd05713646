// The one coarse mesh that the dome's maps draw. With the model itself, their cost would be its size times their
// number.
#pragma once

#include <vector>

#include "render/lighting/dome.hpp"

namespace penumbra::render {

// In the dome's axes and radii.
struct Occluder {
  std::vector<glm::vec3> positions;
  std::vector<uint32_t> indices;
  float cell = 0;  // Vertices that shared a cube of this side have been merged.
};

// Of the surfaces near the dome that stop at least half of the light.
Occluder make_occluder(const scene::Snapshot& scene, const Dome& dome);

}  // namespace penumbra::render
