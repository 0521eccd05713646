// Optical flow: where the point that each pixel sees lies in the picture of another pose.
#pragma once

#include <functional>
#include <span>

#include "render/frame.hpp"
#include "render/lenses/surface.hpp"

namespace penumbra::render {

// The frame has its ids, and for a pinhole its depth. For another lens it has its ray distances, and `directions` are
// its rays. `look` gives each pixel's element; it is called at most once, and only if a mesh changes its shape.
std::vector<float> optical_flow(const Frame& frame, const Motion& motion, std::span<const glm::vec3> directions,
                                const std::function<std::vector<SeenElement>()>& look);

}  // namespace penumbra::render
