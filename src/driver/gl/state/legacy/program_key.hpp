// Reduces a context's state to the key of the shaders that `fixedfn` makes.
#pragma once

#include "fixedfn/key.hpp"
#include "state/context.hpp"
#include "state/legacy_hooks.hpp"

namespace penumbra::glsl {
struct Program;
}  // namespace penumbra::glsl

namespace penumbra::state::legacy {

// `user` may be null. Any kind of context has a key.
fixedfn::Key program_key(Context& ctx, const glsl::Program* user, PrimitiveClass primitives);

// Whether polygons that face away take the back colours.
bool has_two_sided_color(Context& ctx);

// Whether points and lines are drawn with several samples for each pixel.
bool is_multisampling(Context& ctx);

}  // namespace penumbra::state::legacy
