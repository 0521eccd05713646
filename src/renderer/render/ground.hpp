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

// The same for the ground within `reach` of the model's box.
glm::ivec4 occluded_ground(const scene::Snapshot& scene, const View& view, double reach);

// The same for a box, with a few pixels to spare.
glm::ivec4 pixels_of(const scene::Box& box, const View& view, const glm::dmat4& to_world = glm::dmat4(1));

// The rectangle around both.
glm::ivec4 joined(const glm::ivec4& one, const glm::ivec4& other);

}  // namespace penumbra::render
