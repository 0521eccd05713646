// Where a camera stands so that the model and its shadow fill the picture.
#pragma once

#include "render/camera.hpp"

namespace penumbra::render {

// Moves `pose`, which is at the focal point, back along its axis. If `may_slide`, it also moves sideways to centre what
// it shows. The shadow is that of the default light, whatever lights the picture, so that every output has one camera.
glm::dmat4 framed_pose(const scene::Snapshot& scene, const Camera& camera, const glm::dmat4& pose,
                       Resolution resolution, bool may_slide);

}  // namespace penumbra::render
