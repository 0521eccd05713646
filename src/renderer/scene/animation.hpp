// Key-frame interpolation, as in glTF 2.0, appendix C.
#pragma once

#include "scene/model.hpp"

namespace penumbra::scene {

// Returns the nodes of the animation's model to their rest poses, and then sets what it animates to the values at that
// time. The model must be valid.
void apply_animation(const Animation& animation, double seconds, Model& model);

// As translation, rotation and scale. Any shear is lost.
Transform decompose(const glm::dmat4& matrix);

}  // namespace penumbra::scene
