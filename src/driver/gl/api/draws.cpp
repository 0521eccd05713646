// The drawing commands: GL 3.3, section 2.8.3.
#include <algorithm>
#include <cstdint>
#include <span>

#include "api/common.hpp"
#include "state/draw.hpp"
#include "state/feedback_state.hpp"

namespace penumbra::api {
namespace {

bool check_draw_counts(Context& ctx, std::span<const GLsizei> counts) {
  return std::ranges::none_of(counts, [](GLsizei count) { return count < 0; }) ||
         ctx.fail(GL_INVALID_VALUE, "a count or the first vertex is negative");
}

bool check_draw_counts(Context& ctx, const GLsizei* counts, GLsizei draws) {
  if (draws < 0) return ctx.fail(GL_INVALID_VALUE, "drawcount is negative");
  return check_draw_counts(ctx, std::span(counts, draws));
}

// ES 3.0, section 2.15.2: a draw that transform feedback could not record whole is an error.
bool check_es_feedback_room(Context& ctx, GLenum mode, std::span<const GLsizei> counts, GLsizei instances) {
  if (!ctx.is_es()) return true;
  const Feedback& feedback = *ctx.feedback().bound;
  if (!feedback.is_recording() || mode != feedback.mode) return true;
  const GLsizei corners = mode == GL_TRIANGLES ? 3 : 1 + static_cast<GLsizei>(mode == GL_LINES);
  uint64_t vertices = 0;
  for (const GLsizei count : counts) vertices += count - (count % corners);
  return vertices * instances <= feedback.vertex_room() ||
         ctx.fail(GL_INVALID_OPERATION, "the transform feedback buffers have no room for these vertices");
}

bool check_indexed_draw(Context& ctx, GLenum type) {
  if (type != GL_UNSIGNED_INT && type != GL_UNSIGNED_SHORT && type != GL_UNSIGNED_BYTE) {
    return ctx.fail(GL_INVALID_ENUM, "type is not a type of indices");
  }
  return !ctx.is_es() || !ctx.feedback().bound->is_recording() ||
         ctx.fail(GL_INVALID_OPERATION, "OpenGL ES 3.0 cannot record an indexed draw by transform feedback");
}

}  // namespace

void draw_arrays_instanced(Context& ctx, GLenum mode, GLint first, GLsizei count, GLsizei instances) {
  if (check_draw_counts(ctx, {{first, count, instances}}) &&
      check_es_feedback_room(ctx, mode, {&count, 1}, instances)) {
    draw(ctx, {.mode = mode, .count = count, .first = first, .instances = instances});
  }
}

void draw_arrays(Context& ctx, GLenum mode, GLint first, GLsizei count) {
  draw_arrays_instanced(ctx, mode, first, count, 1);
}

void multi_draw_arrays(Context& ctx, GLenum mode, const GLint* firsts, const GLsizei* counts, GLsizei draws) {
  if (!check_draw_counts(ctx, counts, draws) || !check_draw_counts(ctx, firsts, draws) || !can_draw(ctx, mode) ||
      !check_es_feedback_room(ctx, mode, std::span(counts, draws), 1)) {
    return;
  }
  for (GLsizei i = 0; i < draws; ++i) draw(ctx, {mode, counts[i], firsts[i]});
}

void draw_elements_instanced_base_vertex(Context& ctx, GLenum mode, GLsizei count, GLenum type, const void* indices,
                                         GLsizei instances, GLint base_vertex) {
  if (check_draw_counts(ctx, {{count, instances}}) && check_indexed_draw(ctx, type)) {
    draw(ctx, {mode, count, base_vertex, type, indices, instances});
  }
}

void draw_elements(Context& ctx, GLenum mode, GLsizei count, GLenum type, const void* indices) {
  draw_elements_instanced_base_vertex(ctx, mode, count, type, indices, 1, 0);
}

void draw_elements_base_vertex(Context& ctx, GLenum mode, GLsizei count, GLenum type, const void* indices,
                               GLint base_vertex) {
  draw_elements_instanced_base_vertex(ctx, mode, count, type, indices, 1, base_vertex);
}

void draw_elements_instanced(Context& ctx, GLenum mode, GLsizei count, GLenum type, const void* indices,
                             GLsizei instances) {
  draw_elements_instanced_base_vertex(ctx, mode, count, type, indices, instances, 0);
}

// The range is only a promise, and programs break it.
void draw_range_elements_base_vertex(Context& ctx, GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                                     const void* indices, GLint base_vertex) {
  if (end < start) return ctx.error(GL_INVALID_VALUE, "end is less than start");
  draw_elements_base_vertex(ctx, mode, count, type, indices, base_vertex);
}

void draw_range_elements(Context& ctx, GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                         const void* indices) {
  draw_range_elements_base_vertex(ctx, mode, start, end, count, type, indices, 0);
}

void multi_draw_elements_base_vertex(Context& ctx, GLenum mode, const GLsizei* counts, GLenum type,
                                     const void* const* indices, GLsizei draws, const GLint* base_vertices) {
  if (!check_draw_counts(ctx, counts, draws) || !check_indexed_draw(ctx, type) || !can_draw(ctx, mode)) return;
  for (GLsizei i = 0; i < draws; ++i)
    draw(ctx, {mode, counts[i], base_vertices ? base_vertices[i] : 0, type, indices[i]});
}

void multi_draw_elements(Context& ctx, GLenum mode, const GLsizei* counts, GLenum type, const void* const* indices,
                         GLsizei draws) {
  multi_draw_elements_base_vertex(ctx, mode, counts, type, indices, draws, nullptr);
}

}  // namespace penumbra::api
