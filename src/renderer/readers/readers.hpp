// The two readers, and the main function that their programs share.
#pragma once

#include <span>

#include "readers/files.hpp"
#include "scene/model.hpp"

namespace penumbra::scene {

// Both throw Error. What they return has yet to be validated.
Model read_gltf(Bytes file, ModelFiles& files);
Model read_with_assimp(Bytes file, ModelFiles& files);

// Takes the arguments PROGRAM MODEL CONFINE DIGESTS, of which the last two may be empty,
// and sends a Reply. Returns the exit status.
int serve(std::span<char*> arguments, Model (*read)(Bytes, ModelFiles&));

}  // namespace penumbra::scene
