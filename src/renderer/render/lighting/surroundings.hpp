// The light that comes from far away, on all sides. Directions are in the room's axes: +Y is up, +Z is the model's
// front and +X its right.
#pragma once

#include <array>
#include <vector>

#include "render/lighting/dome.hpp"
#include "scene/model.hpp"
#include "scene/panorama.hpp"

namespace penumbra::render {

struct Surroundings {
  scene::Panorama sky;                // As it was given. Empty for the studio, which is never shown.
  std::vector<scene::Light> sources;  // Its brightest spots, the strongest first.
  scene::Panorama rest;               // A small copy without those.
  // These two sum up the rest: for surroundings() in lighting.glsl, and for each of the dome's directions.
  std::array<glm::vec3, 9> harmonics{};
  std::array<float, kDomeDirections> brightness{};
  float evenness = 1;  // The share of all light that would remain if no direction were brighter than the mean.
};

Surroundings surroundings_of(scene::Panorama sky);

// A photographer's room with soft boxes. Its key light is a light of its own; see lights.hpp.
const Surroundings& studio();

// Fills in the members that follow `rest`.
void sum_up(Surroundings& surroundings);

}  // namespace penumbra::render
