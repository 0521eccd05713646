// Selection and feedback: GL 3.3 compatibility, sections 5.2 and 5.3.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fixedfn/key.hpp"
#include "legacy/fixed_state.hpp"
#include "pipeline/draw.hpp"
#include "state/context.hpp"

namespace penumbra::legacy {

// The program's own array. Values past its end are counted, and not stored.
template <typename Value>
struct ResultBuffer {
  Value* values = nullptr;
  GLsizei size = 0;
  bool is_given = false;
  size_t count = 0;

  void push(Value value) {
    if (count < static_cast<size_t>(size)) values[count] = value;
    ++count;
  }
  [[nodiscard]] bool overflowed() const { return count > static_cast<size_t>(size); }
};

struct RenderModeState {
  GLenum mode = GL_RENDER;

  ResultBuffer<GLuint> selection;
  std::vector<GLuint> names;
  GLint hits = 0;
  bool has_hit = false;  // Since the name stack last changed, at depths in this range.
  float nearest = 0;
  float farthest = 0;

  ResultBuffer<GLfloat> feedback;
  GLenum feedback_type = GL_2D;
};

void note_hit(RenderModeState& state, float depth);
// Writes the record of the hits so far, if there are any.
void flush_hits(RenderModeState& state);

// A vertex of a primitive that was captured for Purpose::kCapture.
RasterPosition captured_vertex(const pipeline::CapturedPrimitive& primitive, int index, bool back_colors = false);

// Adds primitives to the results of the mode, which is not GL_RENDER.
void report_primitives(Context& ctx, std::span<const pipeline::CapturedPrimitive> primitives);
// Does the same for a command that would draw at the raster position. False in GL_RENDER mode.
bool report_pixel_command(Context& ctx, GLenum token);

}  // namespace penumbra::legacy
