// Compiles vertex commands into the display list that is open.
#pragma once

#include "api/common.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {

void record_begin(Context& ctx, GLenum mode);
void record_end(Context& ctx);
// Attribute 0 is the position.
void record_attribute(Context& ctx, int attribute, Float4 value);

}  // namespace penumbra::api
