// Key-frame interpolation, as in glTF 2.0, appendix C.
#pragma once

#include "scene/model.hpp"

namespace penumbra::scene {

// Sets the channel's property of `node` to its value at that time. The channel must be valid.
void apply_channel(const Channel& channel, double seconds, Node& node);

}  // namespace penumbra::scene
