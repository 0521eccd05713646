// The one way into the pipeline, for glDraw* and for the primitives that the compatibility profile makes.
#pragma once

#include <cstdint>

#include "state/gl.hpp"

namespace penumbra::exec {
struct IndirectCommands;
}  // namespace penumbra::exec

namespace penumbra::state {

class Context;
struct VertexArray;

// Counts are not negative, and the enumerants are legal.
struct DrawCall {
  GLenum mode = GL_TRIANGLES;
  GLsizei count = 0;
  GLint first = 0;                // The first vertex, or the base vertex of an indexed draw.
  GLenum index_type = GL_NONE;    // GL_NONE for a draw without indices.
  const void* indices = nullptr;  // An offset into the array's element buffer, if it has one.
  GLsizei instances = 1;
  GLuint base_instance = 0;
  GLuint draw_id = 0;  // Its place among the draws of one command.
};

// Whether the state allows drawing in that mode. If not, it raises the error.
bool can_draw(Context& ctx, GLenum mode);

// Checks the state as can_draw does, and draws from the bound vertex array. The program's own memory is copied.
void draw(Context& ctx, const DrawCall& call);

// The same for commands that queued work has yet to write, without waiting for them. Returns false, and draws nothing,
// if they are needed now: to copy the program's own arrays, or to hand back results.
bool draw_later(Context& ctx, GLenum mode, GLenum index_type, const exec::IndirectCommands& commands);

// The same from any arrays, which are only read, and without primitive restart.
void draw(Context& ctx, const DrawCall& call, const VertexArray& arrays);

// False while conditional rendering discards draws and clears. May wait for the query.
bool passes_render_condition(Context& ctx);

}  // namespace penumbra::state
