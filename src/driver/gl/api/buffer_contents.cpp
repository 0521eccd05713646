// Defines, writes, reads, copies, clears and invalidates the bytes of buffer objects.
#include <algorithm>
#include <array>
#include <cstring>

#include "api/buffers.hpp"
#include "state/enumerants.hpp"
#include "state/image_hooks.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

bool check_mutable_buffer(Context& ctx, const Buffer& buffer) {
  return !buffer.is_immutable() || ctx.fail(GL_INVALID_OPERATION, "the buffer's storage is immutable");
}

// ARB_buffer_storage.
bool check_storage_flags(Context& ctx, GLbitfield flags) {
  constexpr GLbitfield kAccess = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
  if (flags &
      ~(kAccess | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT | GL_DYNAMIC_STORAGE_BIT | GL_CLIENT_STORAGE_BIT)) {
    return ctx.fail(GL_INVALID_VALUE, "flags has an unknown bit");
  }
  if ((flags & GL_MAP_PERSISTENT_BIT) != 0 && (flags & kAccess) == 0) {
    return ctx.fail(GL_INVALID_VALUE, "GL_MAP_PERSISTENT_BIT needs the bit for reading or for writing");
  }
  return (flags & (GL_MAP_COHERENT_BIT | GL_MAP_PERSISTENT_BIT)) != GL_MAP_COHERENT_BIT ||
         ctx.fail(GL_INVALID_VALUE, "GL_MAP_COHERENT_BIT needs GL_MAP_PERSISTENT_BIT");
}

void fill_buffer(Context& ctx, Buffer& buffer, GLintptr offset, GLsizeiptr size, GLenum internal_format, GLenum format,
                 GLenum type, const void* data) {
  if (!check_buffer_range(ctx, buffer, offset, size)) return;
  std::array<std::byte, 16> texel;
  const auto step = static_cast<GLsizeiptr>(pack_buffer_texel(ctx, internal_format, format, type, data, texel));
  if (step == 0) return;
  if (offset % step != 0 || size % step != 0)
    return ctx.error(GL_INVALID_VALUE, "the range is not made of whole texels");
  if (size == 0) return;
  std::byte* bytes = buffer.overwrite(ctx, offset, size);
  std::memcpy(bytes, texel.data(), step);
  for (GLsizeiptr done = step; done < size; done *= 2) std::memcpy(bytes + done, bytes, std::min(done, size - done));
}

// Null after an error.
std::shared_ptr<Buffer> buffer_to_invalidate(Context& ctx, GLuint name) {
  return find_named(ctx, ctx.shared().buffers, name, "no buffer has that name", GL_INVALID_VALUE);
}

}  // namespace

void buffer_data(Context& ctx, Selector which, GLsizeiptr size, const void* data, GLenum usage) {
  Buffer* buffer = find_buffer(ctx, which);
  if (!buffer) return;
  if (size < 0) return ctx.error(GL_INVALID_VALUE, "size is negative");
  if (!is_among(usage, {GL_STREAM_DRAW, GL_STREAM_READ, GL_STREAM_COPY, GL_STATIC_DRAW, GL_STATIC_READ, GL_STATIC_COPY,
                        GL_DYNAMIC_DRAW, GL_DYNAMIC_READ, GL_DYNAMIC_COPY})) {
    return ctx.error(GL_INVALID_ENUM, "usage is not a usage hint");
  }
  if (check_mutable_buffer(ctx, *buffer)) buffer->define(ctx, size, data, usage);
}

void buffer_storage(Context& ctx, Selector which, GLsizeiptr size, const void* data, GLbitfield flags) {
  Buffer* buffer = find_buffer(ctx, which);
  if (!buffer) return;
  if (size <= 0) return ctx.error(GL_INVALID_VALUE, "size is not positive");
  if (check_storage_flags(ctx, flags) && check_mutable_buffer(ctx, *buffer))
    buffer->define_immutable(ctx, size, data, flags);
}

void buffer_sub_data(Context& ctx, Selector which, GLintptr offset, GLsizeiptr size, const void* data) {
  Buffer* buffer = find_buffer(ctx, which);
  if (!buffer || !check_buffer_range(ctx, *buffer, offset, size)) return;
  if (buffer->is_immutable() && (buffer->storage_flags() & GL_DYNAMIC_STORAGE_BIT) == 0) {
    return ctx.error(GL_INVALID_OPERATION, "the buffer's storage lacks GL_DYNAMIC_STORAGE_BIT");
  }
  // `data` may point into a persistent map of the same buffer.
  if (data && size > 0) std::memmove(buffer->overwrite(ctx, offset, size), data, size);
}

void get_buffer_sub_data(Context& ctx, Selector which, GLintptr offset, GLsizeiptr size, void* data) {
  Buffer* buffer = find_buffer(ctx, which);
  if (!buffer || !check_buffer_range(ctx, *buffer, offset, size)) return;
  if (buffer->is_locked()) return ctx.error(GL_INVALID_OPERATION, "the buffer is mapped");
  if (data && size > 0) std::memmove(data, buffer->read(ctx, offset, size), size);
}

void copy_buffer_sub_data(Context& ctx, Selector read, Selector written, GLintptr from, GLintptr to, GLsizeiptr size) {
  Buffer* source = find_buffer(ctx, read);
  Buffer* destination = source ? find_buffer(ctx, written) : nullptr;
  if (!destination) return;
  if (source->is_locked() || destination->is_locked()) return ctx.error(GL_INVALID_OPERATION, "a buffer is mapped");
  if (!check_buffer_range(ctx, *source, from, size) || !check_buffer_range(ctx, *destination, to, size)) return;
  if (source == destination && from < to + size && to < from + size)
    return ctx.error(GL_INVALID_VALUE, "the ranges overlap");
  if (size == 0) return;
  std::byte* bytes = destination->overwrite(ctx, to, size);  // First, since it may move the source too.
  std::memcpy(bytes, source->read(ctx, from, size), size);
}

void clear_buffer_sub_data(Context& ctx, Selector which, GLenum internal_format, GLintptr offset, GLsizeiptr size,
                           GLenum format, GLenum type, const void* data) {
  if (Buffer* buffer = find_buffer(ctx, which, GL_INVALID_VALUE))
    fill_buffer(ctx, *buffer, offset, size, internal_format, format, type, data);
}

void clear_buffer_data(Context& ctx, Selector which, GLenum internal_format, GLenum format, GLenum type,
                       const void* data) {
  if (Buffer* buffer = find_buffer(ctx, which, GL_INVALID_VALUE))
    fill_buffer(ctx, *buffer, 0, buffer->size(), internal_format, format, type, data);
}

// Keeping the bytes is always allowed, and keeps later reads the same on every run.
void invalidate_buffer_sub_data(Context& ctx, GLuint name, GLintptr offset, GLsizeiptr length) {
  if (const std::shared_ptr<Buffer> buffer = buffer_to_invalidate(ctx, name))
    check_buffer_range(ctx, *buffer, offset, length);
}

void invalidate_buffer_data(Context& ctx, GLuint name) {
  if (const std::shared_ptr<Buffer> buffer = buffer_to_invalidate(ctx, name))
    check_buffer_range(ctx, *buffer, 0, buffer->size());
}

}  // namespace penumbra::api
