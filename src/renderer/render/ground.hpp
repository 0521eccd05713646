// The ground is an endless plane under the model, seen only from above, and only by the shadows on it.
#pragma once

#include <optional>

#include "render/shadow_fit.hpp"

namespace penumbra::render {

// The multiple of `direction` that leads from `origin` down to the ground.
std::optional<double> steps_to_ground(const scene::Snapshot& scene, const glm::dvec3& origin,
                                      const glm::dvec3& direction);

// The pixels where a shadow may fall on it: left, first row, width and height.
glm::ivec4 shadowed_ground(const scene::Snapshot& scene, const View& view, const ShadowPlan& shadows);

}  // namespace penumbra::render
