// glBegin and glEnd. Vertices wait in a batch until a command that might change how they are drawn.
#pragma once

#include <cstdint>

#include "legacy/common.hpp"
#include "state/context.hpp"
#include "state/gl.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::legacy {

constexpr bool is_primitive_mode(GLenum mode) { return mode <= GL_PATCHES; }
inline bool is_inside_primitive(const Context& ctx) { return (ctx.gates() & kInsideBeginEnd) != 0; }

// These two raise their commands' errors.
void begin_primitive(Context& ctx, GLenum mode);
void end_primitive(Context& ctx);

// Does nothing outside a primitive.
void add_vertex(Context& ctx, const Float4& position);
// Sets a current value, of any attribute of ir's.
void set_attribute(Context& ctx, int attribute, const Float4& value);
// `indices` has a bit for each material_index.
void set_material(Context& ctx, uint16_t indices, const Float4& value);

}  // namespace penumbra::legacy
