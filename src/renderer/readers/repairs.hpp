// Prepares a file's bytes for Assimp, which misreads some sound files and accepts some truncated ones.
#pragma once

#include <string_view>

#include "readers/files.hpp"

namespace penumbra::scene {

// Removes a byte-order mark, gives text formats plain line ends, and renames PLY colours to the names that Assimp
// knows. Throws Error if an STL or PLY file is shorter than it says.
void repair_for_assimp(Bytes& file, std::string_view extension);

}  // namespace penumbra::scene
