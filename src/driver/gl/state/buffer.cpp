// A buffer object's storage and mapping, kept in order with the work in a context's queue.
#include "state/buffer.hpp"

#include <algorithm>
#include <cstring>

#include "exec/queue.hpp"
#include "resource/buffer.hpp"
#include "state/buffer_bindings.hpp"
#include "state/context.hpp"

namespace penumbra::state {
namespace {

exec::BufferAccess access_for_map(GLbitfield access) {
  if (access & GL_MAP_INVALIDATE_BUFFER_BIT) return exec::BufferAccess::kDiscardBuffer;
  if (access & GL_MAP_UNSYNCHRONIZED_BIT) return exec::BufferAccess::kUnsynchronized;
  return access & GL_MAP_INVALIDATE_RANGE_BIT ? exec::BufferAccess::kDiscardRange : exec::BufferAccess::kWrite;
}

}  // namespace

Buffer::Buffer(GLuint object_name) : Object(object_name), storage_(std::make_shared<resource::Buffer>()) {}

void Buffer::define(Context& ctx, GLsizeiptr size, const void* data, GLenum usage) {
  if (is_mapped()) unmap();
  if (size == size_ && size > 0) {  // The storage stays if no queued draw reads it.
    std::byte* bytes = ctx.queue().write_buffer(*storage_, 0, size, exec::BufferAccess::kDiscardBuffer);
    if (data) std::memcpy(bytes, data, size);
  } else {
    storage_->respecify(size, data);
  }
  size_ = size;
  usage_ = usage;
  storage_flags_ = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_DYNAMIC_STORAGE_BIT;
}

void Buffer::define_immutable(Context& ctx, GLsizeiptr size, const void* data, GLbitfield flags) {
  define(ctx, size, data, GL_DYNAMIC_DRAW);
  immutable_ = true;
  storage_flags_ = flags;
  if (flags & GL_MAP_PERSISTENT_BIT) storage_->storage()->pin();
}

const std::byte* Buffer::read(Context& ctx, GLintptr offset, GLsizeiptr length) {
  PENUMBRA_ASSERT(contains(offset, length));
  return ctx.queue().read_buffer(*storage_) + offset;
}

std::byte* Buffer::modify(Context& ctx, GLintptr offset, GLsizeiptr length) {
  PENUMBRA_ASSERT(contains(offset, length));
  return ctx.queue().write_buffer(*storage_, offset, length, exec::BufferAccess::kWrite);
}

std::byte* Buffer::overwrite(Context& ctx, GLintptr offset, GLsizeiptr length) {
  PENUMBRA_ASSERT(contains(offset, length));
  return ctx.queue().write_buffer(*storage_, offset, length, exec::BufferAccess::kDiscardRange);
}

std::byte* Buffer::map(Context& ctx, GLintptr offset, GLsizeiptr length, GLbitfield access) {
  PENUMBRA_ASSERT(contains(offset, length) && !is_mapped());
  std::byte* pointer = access & GL_MAP_WRITE_BIT
                           ? ctx.queue().write_buffer(*storage_, offset, length, access_for_map(access))
                           : const_cast<std::byte*>(read(ctx, offset, length));
  mapping_ = {pointer, offset, length, access, storage_->storage()};
  ctx.touch(kDirtyVertexArray);  // Draws from it now fail.
  return pointer;
}

void Buffer::unmap() {
  // A queued draw may have derived something from the bytes while the program was still writing others.
  if (mapping_.access & GL_MAP_WRITE_BIT)
    mapping_.storage->note_write(static_cast<int64_t>(mapping_.offset),
                                 static_cast<int64_t>(mapping_.offset + mapping_.length));
  mapping_ = {};
}

GLsizeiptr BufferRange::available() const {
  const GLsizeiptr rest = buffer ? std::max<GLsizeiptr>(buffer->size() - offset, 0) : 0;
  return size == 0 ? rest : std::min(size, rest);
}

}  // namespace penumbra::state
