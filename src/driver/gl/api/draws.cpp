// The drawing commands: GL 3.3, section 2.8.3.
#include <algorithm>
#include <cstdint>
#include <span>

#include "api/common.hpp"
#include "api/draws.hpp"
#include "state/draw.hpp"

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

}  // namespace

bool check_index_type(Context& ctx, GLenum type) {
  return type == GL_UNSIGNED_INT || type == GL_UNSIGNED_SHORT || type == GL_UNSIGNED_BYTE ||
         ctx.fail(GL_INVALID_ENUM, "type is not a type of indices");
}

void draw_arrays_instanced_base_instance(Context& ctx, GLenum mode, GLint first, GLsizei count, GLsizei instances,
                                         GLuint base_instance) {
  if (check_draw_counts(ctx, {{first, count, instances}}))
    draw(ctx, {.mode = mode, .count = count, .first = first, .instances = instances, .base_instance = base_instance});
}

void draw_arrays_instanced(Context& ctx, GLenum mode, GLint first, GLsizei count, GLsizei instances) {
  draw_arrays_instanced_base_instance(ctx, mode, first, count, instances, 0);
}

void draw_arrays(Context& ctx, GLenum mode, GLint first, GLsizei count) {
  draw_arrays_instanced(ctx, mode, first, count, 1);
}

void multi_draw_arrays(Context& ctx, GLenum mode, const GLint* firsts, const GLsizei* counts, GLsizei draws) {
  if (!check_draw_counts(ctx, counts, draws) || !check_draw_counts(ctx, firsts, draws) || !can_draw(ctx, mode)) return;
  for (GLsizei i = 0; i < draws; ++i)
    draw(ctx, {.mode = mode, .count = counts[i], .first = firsts[i], .draw_id = static_cast<GLuint>(i)});
}

void draw_elements_instanced_base_vertex_base_instance(Context& ctx, GLenum mode, GLsizei count, GLenum type,
                                                       const void* indices, GLsizei instances, GLint base_vertex,
                                                       GLuint base_instance) {
  if (check_draw_counts(ctx, {{count, instances}}) && check_index_type(ctx, type))
    draw(ctx, {mode, count, base_vertex, type, indices, instances, base_instance});
}

void draw_elements_instanced_base_instance(Context& ctx, GLenum mode, GLsizei count, GLenum type, const void* indices,
                                           GLsizei instances, GLuint base_instance) {
  draw_elements_instanced_base_vertex_base_instance(ctx, mode, count, type, indices, instances, 0, base_instance);
}

void draw_elements_instanced_base_vertex(Context& ctx, GLenum mode, GLsizei count, GLenum type, const void* indices,
                                         GLsizei instances, GLint base_vertex) {
  draw_elements_instanced_base_vertex_base_instance(ctx, mode, count, type, indices, instances, base_vertex, 0);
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
  if (!check_draw_counts(ctx, counts, draws) || !check_index_type(ctx, type) || !can_draw(ctx, mode)) return;
  for (GLsizei i = 0; i < draws; ++i)
    draw(ctx, {mode, counts[i], base_vertices ? base_vertices[i] : 0, type, indices[i], 1, 0, static_cast<GLuint>(i)});
}

void multi_draw_elements(Context& ctx, GLenum mode, const GLsizei* counts, GLenum type, const void* const* indices,
                         GLsizei draws) {
  multi_draw_elements_base_vertex(ctx, mode, counts, type, indices, draws, nullptr);
}

}  // namespace penumbra::api
