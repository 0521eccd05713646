// The lights that a picture gets, and where its ground lies.
#pragma once

#include <vector>

#include "render/options.hpp"

namespace penumbra::render {

// With the surroundings, this makes white paper that faces the light just white.
inline constexpr double kKeyBrightness = 0.8;

// At least one light and at most kMaxLights, with unit directions, and with no size or reference distance left open.
std::vector<scene::Light> choose_lights(const scene::Snapshot& scene, const Options& options);

// Towards the brightest side of the surroundings.
glm::dvec3 fill_direction(const scene::Snapshot& scene);

// Along the scene's up direction.
double ground_height(const scene::Snapshot& scene);

}  // namespace penumbra::render
