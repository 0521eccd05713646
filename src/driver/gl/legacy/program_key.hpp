// Reduces the fixed pipeline's state to the key of the shaders that `fixedfn` makes, in complete_key.
#pragma once

#include "legacy/plug_in.hpp"

namespace penumbra::legacy {

// Whether polygons that face away take the back colours.
bool has_two_sided_color(Context& ctx);

}  // namespace penumbra::legacy
