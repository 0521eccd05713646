// The rules by which a context's state forbids a draw. Each function raises the error and answers false if one does.
#pragma once

#include "state/gl.hpp"

namespace penumbra::state {

class Context;
struct DrawTarget;

bool check_draw_state(Context& ctx, const DrawTarget& target);
bool check_draw_mode(Context& ctx, GLenum mode);
bool check_bound_arrays(Context& ctx);

// What the last stage before the rasteriser makes of a mode: GL_POINTS, GL_LINES or GL_TRIANGLES.
GLenum output_primitive(Context& ctx, GLenum mode);

// What patches become. An evaluation shader must be in use.
GLenum tessellated_primitive(Context& ctx);

}  // namespace penumbra::state
