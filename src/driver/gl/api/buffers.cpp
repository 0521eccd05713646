// The names and bindings of buffer objects: GL 3.3, section 2.9.
#include "api/buffers.hpp"

#include <span>
#include <utility>

#include "state/buffer_bindings.hpp"
#include "state/feedback_state.hpp"
#include "state/share_group.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {
namespace {

constexpr GLintptr kFeedbackAlignment = 4;

// Null after an error.
std::shared_ptr<Buffer>* buffer_binding_point(Context& ctx, GLenum target) {
  BufferBindings& bindings = ctx.buffers();
  switch (target) {
    case GL_ARRAY_BUFFER:
      return &bindings.array;
    case GL_COPY_READ_BUFFER:
      return &bindings.copy_read;
    case GL_COPY_WRITE_BUFFER:
      return &bindings.copy_write;
    case GL_ELEMENT_ARRAY_BUFFER:
      return &ctx.vertices().bound->element_buffer;
    case GL_PIXEL_PACK_BUFFER:
      return &bindings.pixel_pack;
    case GL_PIXEL_UNPACK_BUFFER:
      return &bindings.pixel_unpack;
    case GL_TRANSFORM_FEEDBACK_BUFFER:
      return &bindings.feedback;
    case GL_UNIFORM_BUFFER:
      return &bindings.uniform;
    default:
      if (target == GL_TEXTURE_BUFFER && !ctx.is_es()) return &bindings.texture;
      ctx.error(GL_INVALID_ENUM, "target is not a buffer binding point");
      return nullptr;
  }
}

bool check_bindable_buffer(Context& ctx, GLuint name) {
  return name == 0 || !ctx.is_core() || ctx.shared().buffers.is_reserved(name) ||
         ctx.fail(GL_INVALID_OPERATION, "the name does not come from glGenBuffers");
}

std::shared_ptr<Buffer> buffer_to_bind(Context& ctx, GLuint name) {
  return name == 0 ? nullptr : ctx.shared().buffers.find_or_create(name);
}

// A deleted buffer leaves this context's bindings and its bound containers, and stays in any other.
void unbind_deleted_buffer(Context& ctx, const std::shared_ptr<Buffer>& buffer) {
  BufferBindings& bindings = ctx.buffers();
  VertexArray& vertex_array = *ctx.vertices().bound;
  for (std::shared_ptr<Buffer>* point :
       {&bindings.array, &bindings.copy_read, &bindings.copy_write, &bindings.pixel_pack, &bindings.pixel_unpack,
        &bindings.texture, &bindings.feedback, &bindings.uniform, &vertex_array.element_buffer}) {
    if (*point == buffer) *point = nullptr;
  }
  for (AttributeArray& array : vertex_array.arrays) {
    if (array.buffer != buffer) continue;
    array.buffer = nullptr;
    array.pointer = nullptr;  // An offset must never be taken for an address.
    vertex_array.snapshot = nullptr;
  }
  for (const std::span<BufferRange> ranges :
       {std::span<BufferRange>(bindings.uniform_ranges), std::span<BufferRange>(ctx.feedback().bound->ranges)}) {
    for (BufferRange& range : ranges) {
      if (range.buffer == buffer) range = {};
    }
  }
  ctx.touch(kDirtyVertexArray | kDirtyUniformBuffers | kDirtyFeedback);
}

// Null after an error.
BufferRange* indexed_binding_point(Context& ctx, GLenum target, GLuint index) {
  Feedback& feedback = *ctx.feedback().bound;
  const bool is_uniform = target == GL_UNIFORM_BUFFER;
  const std::span<BufferRange> ranges =
      is_uniform ? std::span<BufferRange>(ctx.buffers().uniform_ranges) : feedback.ranges;
  if (!is_uniform && target != GL_TRANSFORM_FEEDBACK_BUFFER) {
    ctx.error(GL_INVALID_ENUM, "target has no indexed binding points");
  } else if (!is_uniform && feedback.is_active()) {
    ctx.error(GL_INVALID_OPERATION, "transform feedback is active");
  } else if (index >= ranges.size()) {
    ctx.error(GL_INVALID_VALUE, "index is beyond the target's binding points");
  } else {
    return &ranges[index];
  }
  return nullptr;
}

// A size of 0 stands for the rest of the buffer. The range may pass its end, since the buffer may still grow.
void bind_indexed_buffer(Context& ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size) {
  BufferRange* range = indexed_binding_point(ctx, target, index);
  if (!range || !check_bindable_buffer(ctx, name)) return;
  const bool is_uniform = target == GL_UNIFORM_BUFFER;
  if (name == 0) offset = size = 0;
  if (offset < 0 || offset % (is_uniform ? kUniformBufferOffsetAlignment : kFeedbackAlignment) != 0) {
    return ctx.error(GL_INVALID_VALUE, "offset is negative, or not aligned as the target needs");
  }
  if (!is_uniform && size % kFeedbackAlignment != 0) return ctx.error(GL_INVALID_VALUE, "size is not a multiple of 4");
  *range = {buffer_to_bind(ctx, name), offset, size};
  *buffer_binding_point(ctx, target) = range->buffer;
  ctx.touch(is_uniform ? kDirtyUniformBuffers : kDirtyFeedback);
}

}  // namespace

Buffer* buffer_at(Context& ctx, GLenum target, GLenum error_if_unbound) {
  const std::shared_ptr<Buffer>* point = buffer_binding_point(ctx, target);
  if (point && !*point) ctx.error(error_if_unbound, "no buffer is bound to target");
  return point ? point->get() : nullptr;
}

bool check_buffer_range(Context& ctx, const Buffer& buffer, GLintptr offset, GLsizeiptr size) {
  if (!buffer.contains(offset, size)) return ctx.fail(GL_INVALID_VALUE, "the range lies outside the buffer");
  return !buffer.is_locked(offset, size) || ctx.fail(GL_INVALID_OPERATION, "the range is mapped");
}

void gen_buffers(Context& ctx, GLsizei count, GLuint* names) {
  generate_names(ctx, ctx.shared().buffers, count, names);
}

void delete_buffers(Context& ctx, GLsizei count, const GLuint* names) {
  delete_names(ctx, ctx.shared().buffers, count, names, [&](const std::shared_ptr<Buffer>& buffer) {
    buffer->unmap();
    unbind_deleted_buffer(ctx, buffer);
  });
}

GLboolean is_buffer(Context& ctx, GLuint name) { return to_boolean(ctx.shared().buffers.find(name) != nullptr); }

void bind_buffer(Context& ctx, GLenum target, GLuint name) {
  std::shared_ptr<Buffer>* point = buffer_binding_point(ctx, target);
  if (point && check_bindable_buffer(ctx, name)) *point = buffer_to_bind(ctx, name);
}

void bind_buffer_base(Context& ctx, GLenum target, GLuint index, GLuint name) {
  bind_indexed_buffer(ctx, target, index, name, 0, 0);
}

void bind_buffer_range(Context& ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size) {
  if (name != 0 && size <= 0) return ctx.error(GL_INVALID_VALUE, "size is not positive");
  bind_indexed_buffer(ctx, target, index, name, offset, size);
}

void bind_buffer_offset_ext(Context& ctx, GLenum target, GLuint index, GLuint name, GLintptr offset) {
  if (target != GL_TRANSFORM_FEEDBACK_BUFFER)
    return ctx.error(GL_INVALID_ENUM, "target is not GL_TRANSFORM_FEEDBACK_BUFFER");
  bind_indexed_buffer(ctx, target, index, name, offset, 0);
}

}  // namespace penumbra::api
