// Commands that read vertex arrays one vertex at a time: glArrayElement, and draws while a list is compiled.
#include <cstring>

#include "legacy/array_element.hpp"
#include "legacy/commands/parameters.hpp"
#include "legacy/commands/vertices.hpp"
#include "legacy/immediate.hpp"
#include "state/buffer.hpp"

namespace penumbra::api {
namespace {

bool is_restart_index(Context& ctx, GLuint index, GLuint largest) {
  const PrimitiveRestart& restart = ctx.vertices().restart;
  return restart.fixed_index ? index == largest : restart.enabled && index == restart.index;
}

// The error belongs to the list's execution.
bool record_failure(Context& ctx, GLenum code, const char* cause) {
  record_action(ctx, Gating::kOutsidePrimitives, [code, cause](Context& later) { later.error(code, cause); });
  return false;
}

bool check_recorded_draw(Context& ctx, GLenum mode, GLsizei count) {
  if (!legacy::is_primitive_mode(mode)) return record_failure(ctx, GL_INVALID_ENUM, "mode is not a kind of primitive");
  if (count < 0) return record_failure(ctx, GL_INVALID_VALUE, "a count or the first vertex is negative");
  return legacy::check_arrays_readable(ctx);
}

// Null if there are none to read.
const std::byte* find_recorded_indices(Context& ctx, const void* indices, GLsizeiptr bytes) {
  Buffer* buffer = ctx.vertices().bound->element_buffer.get();
  if (!buffer) return static_cast<const std::byte*>(indices);
  const auto offset = reinterpret_cast<GLintptr>(indices);
  if (buffer->is_locked()) {
    ctx.error(GL_INVALID_OPERATION, "the element buffer is mapped");
    return nullptr;
  }
  return buffer->contains(offset, bytes) ? buffer->read(ctx, offset, bytes) : nullptr;
}

}  // namespace

void array_element(Context& ctx, GLint i) {
  if (legacy::is_inside_primitive(ctx) && is_restart_index(ctx, static_cast<GLuint>(i), ~0U)) {
    const GLenum mode = legacy::state_of(ctx).pending.runs().back().mode;
    legacy::end_primitive(ctx);
    return legacy::begin_primitive(ctx, mode);
  }
  if (i < 0) return ctx.error(GL_INVALID_VALUE, "the index is negative");
  if (legacy::check_arrays_readable(ctx)) legacy::read_array_element(ctx, i, &legacy::set_generic_attribute);
}

void record_array_element(Context& ctx, GLint i) {
  if (i < 0 || is_restart_index(ctx, static_cast<GLuint>(i), ~0U)) {
    return record_call(ctx, Gating::kPerVertex, &array_element, i);
  }
  if (legacy::check_arrays_readable(ctx)) legacy::read_array_element(ctx, i, &record_attribute);
}

void record_draw_arrays(Context& ctx, GLenum mode, GLint first, GLsizei count) {
  if (!check_recorded_draw(ctx, mode, first < 0 ? first : count)) return;
  record_begin(ctx, mode);
  for (GLsizei i = 0; i < count; ++i) legacy::read_array_element(ctx, int64_t{first} + i, &record_attribute);
  record_end(ctx);
}

void record_draw_elements_base_vertex(Context& ctx, GLenum mode, GLsizei count, GLenum type, const void* indices,
                                      GLint basevertex) {
  if (!check_recorded_draw(ctx, mode, count)) return;
  if (!is_among(type, {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT})) {
    record_failure(ctx, GL_INVALID_ENUM, "type is not a type of indices");
    return;
  }
  const uint32_t size = ArrayFormat{.size = 1, .type = type}.bytes();
  const std::byte* next = find_recorded_indices(ctx, indices, GLsizeiptr{count} * size);
  if (!next) return;
  record_begin(ctx, mode);
  for (GLsizei i = 0; i < count; ++i, next += size) {
    GLuint element = 0;
    std::memcpy(&element, next, size);
    if (is_restart_index(ctx, element, ~0U >> (32 - 8 * size))) {
      record_end(ctx);
      record_begin(ctx, mode);
    } else {
      legacy::read_array_element(ctx, int64_t{element} + basevertex, &record_attribute);
    }
  }
  record_end(ctx);
}

void record_draw_elements(Context& ctx, GLenum mode, GLsizei count, GLenum type, const void* indices) {
  record_draw_elements_base_vertex(ctx, mode, count, type, indices, 0);
}

void record_draw_range_elements_base_vertex(Context& ctx, GLenum mode, GLuint start, GLuint end, GLsizei count,
                                            GLenum type, const void* indices, GLint basevertex) {
  if (end >= start) return record_draw_elements_base_vertex(ctx, mode, count, type, indices, basevertex);
  record_failure(ctx, GL_INVALID_VALUE, "end is less than start");
}

void record_draw_range_elements(Context& ctx, GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                                const void* indices) {
  record_draw_range_elements_base_vertex(ctx, mode, start, end, count, type, indices, 0);
}

void record_multi_draw_arrays(Context& ctx, GLenum mode, const GLint* first, const GLsizei* count, GLsizei drawcount) {
  bool is_valid = check_recorded_draw(ctx, mode, drawcount);
  for (GLsizei i = 0; is_valid && i < drawcount; ++i) is_valid = check_recorded_draw(ctx, mode, count[i]);
  for (GLsizei i = 0; is_valid && i < drawcount; ++i) record_draw_arrays(ctx, mode, first[i], count[i]);
}

void record_multi_draw_elements_base_vertex(Context& ctx, GLenum mode, const GLsizei* count, GLenum type,
                                            const void* const* indices, GLsizei drawcount, const GLint* basevertex) {
  bool is_valid = check_recorded_draw(ctx, mode, drawcount);
  for (GLsizei i = 0; is_valid && i < drawcount; ++i) is_valid = check_recorded_draw(ctx, mode, count[i]);
  for (GLsizei i = 0; is_valid && i < drawcount; ++i) {
    record_draw_elements_base_vertex(ctx, mode, count[i], type, indices[i], basevertex ? basevertex[i] : 0);
  }
}

void record_multi_draw_elements(Context& ctx, GLenum mode, const GLsizei* count, GLenum type,
                                const void* const* indices, GLsizei drawcount) {
  record_multi_draw_elements_base_vertex(ctx, mode, count, type, indices, drawcount, nullptr);
}

}  // namespace penumbra::api
