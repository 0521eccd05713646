// Derives a texture's levels from its base level.
#pragma once

#include "state/context.hpp"
#include "state/texture.hpp"

namespace penumbra::state {

// The base level is complete, and its format can be written.
void generate_mipmaps(Context& ctx, Texture& texture);

// Call after a level's texels have changed: obeys GL_GENERATE_MIPMAP.
void refresh_automatic_mipmaps(Context& ctx, Texture& texture, int changed_level);

}  // namespace penumbra::state
