// Maps buffer objects, and answers queries about them: GL 3.3, sections 2.9.3 and 6.1.8.
#include "api/buffers.hpp"
#include "api/variants.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {
namespace {

constexpr GLbitfield kMapAccessBits = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
constexpr GLbitfield kMapDiscardingBits =
    GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
constexpr GLbitfield kMapLastingBits = GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;

bool check_map_access(Context& ctx, GLbitfield access) {
  if (access & ~(kMapAccessBits | kMapDiscardingBits | GL_MAP_FLUSH_EXPLICIT_BIT | kMapLastingBits)) {
    return ctx.fail(GL_INVALID_VALUE, "access has an unknown bit");
  }
  if ((access & kMapAccessBits) == 0)
    return ctx.fail(GL_INVALID_OPERATION, "access allows neither reading nor writing");
  if ((access & GL_MAP_READ_BIT) != 0 && (access & kMapDiscardingBits) != 0) {
    return ctx.fail(GL_INVALID_OPERATION, "a map for reading cannot invalidate or be unsynchronised");
  }
  return (access & (GL_MAP_FLUSH_EXPLICIT_BIT | GL_MAP_WRITE_BIT)) != GL_MAP_FLUSH_EXPLICIT_BIT ||
         ctx.fail(GL_INVALID_OPERATION, "GL_MAP_FLUSH_EXPLICIT_BIT needs GL_MAP_WRITE_BIT");
}

bool check_mappable(Context& ctx, const Buffer& buffer, GLbitfield access) {
  if (buffer.is_mapped()) return ctx.fail(GL_INVALID_OPERATION, "the buffer is already mapped");
  return (access & (kMapAccessBits | kMapLastingBits) & ~buffer.storage_flags()) == 0 ||
         ctx.fail(GL_INVALID_OPERATION, "the buffer's storage does not allow that access");
}

bool check_map_range(Context& ctx, const Buffer& buffer, GLintptr offset, GLsizeiptr length) {
  if (!buffer.contains(offset, length)) return ctx.fail(GL_INVALID_VALUE, "the range lies outside the buffer");
  return length > 0 || ctx.fail(GL_INVALID_OPERATION, "length is 0");
}

GLenum access_enumerant(const Context& ctx, GLbitfield access) {
  if (ctx.is_es() || (access & kMapAccessBits) == GL_MAP_WRITE_BIT) return GL_WRITE_ONLY;
  return (access & kMapAccessBits) == GL_MAP_READ_BIT ? GL_READ_ONLY : GL_READ_WRITE;
}

bool find_buffer_parameter(const Context& ctx, const Buffer& buffer, GLenum pname, StateValue& value) {
  switch (pname) {
    case GL_BUFFER_ACCESS:
      return value.set(access_enumerant(ctx, buffer.mapping().access));
    case GL_BUFFER_ACCESS_FLAGS:
      return value.set(buffer.mapping().access);
    case GL_BUFFER_IMMUTABLE_STORAGE:
      return value.set(buffer.is_immutable());
    case GL_BUFFER_MAPPED:
      return value.set(buffer.is_mapped());
    case GL_BUFFER_MAP_LENGTH:
      return value.set(buffer.mapping().length);
    case GL_BUFFER_MAP_OFFSET:
      return value.set(buffer.mapping().offset);
    case GL_BUFFER_SIZE:
      return value.set(buffer.size());
    case GL_BUFFER_STORAGE_FLAGS:
      return value.set(buffer.storage_flags());
    case GL_BUFFER_USAGE:
      return value.set(buffer.usage());
    default:
      return false;
  }
}

}  // namespace

void* map_buffer_range(Context& ctx, Selector which, GLintptr offset, GLsizeiptr length, GLbitfield access) {
  Buffer* buffer = find_buffer(ctx, which);
  const bool is_valid = buffer && check_map_range(ctx, *buffer, offset, length) && check_map_access(ctx, access) &&
                        check_mappable(ctx, *buffer, access);
  return is_valid ? buffer->map(ctx, offset, length, access) : nullptr;
}

void* map_buffer(Context& ctx, Selector which, GLenum access) {
  if (access != GL_WRITE_ONLY && (ctx.is_es() || (access != GL_READ_ONLY && access != GL_READ_WRITE))) {
    ctx.error(GL_INVALID_ENUM, "access is not a kind of access that this API has");
    return nullptr;
  }
  const GLbitfield bits =
      (access == GL_WRITE_ONLY ? 0 : GL_MAP_READ_BIT) | (access == GL_READ_ONLY ? 0 : GL_MAP_WRITE_BIT);
  Buffer* buffer = find_buffer(ctx, which);
  return buffer && check_mappable(ctx, *buffer, bits) ? buffer->map(ctx, 0, buffer->size(), bits) : nullptr;
}

// The program writes to the storage itself, so there is nothing to copy.
void flush_mapped_buffer_range(Context& ctx, Selector which, GLintptr offset, GLsizeiptr length) {
  const Buffer* buffer = find_buffer(ctx, which);
  if (!buffer) return;
  if (offset < 0 || length < 0) return ctx.error(GL_INVALID_VALUE, "offset or length is negative");
  if ((buffer->mapping().access & GL_MAP_FLUSH_EXPLICIT_BIT) == 0) {
    return ctx.error(GL_INVALID_OPERATION, "the buffer is not mapped with GL_MAP_FLUSH_EXPLICIT_BIT");
  }
  if (length > buffer->mapping().length - offset) ctx.error(GL_INVALID_VALUE, "the range lies outside the mapping");
}

GLboolean unmap_buffer(Context& ctx, Selector which) {
  Buffer* buffer = find_buffer(ctx, which);
  if (!buffer) return GL_FALSE;
  if (!buffer->is_mapped()) return to_boolean(ctx.fail(GL_INVALID_OPERATION, "the buffer is not mapped"));
  buffer->unmap();
  return GL_TRUE;
}

void get_buffer_parameter(Context& ctx, Selector which, GLenum pname, Answer answer) {
  const Buffer* buffer = find_buffer(ctx, which);
  if (!buffer) return;
  StateValue value;
  if (!find_buffer_parameter(ctx, *buffer, pname, value))
    return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of buffers");
  answer.give(value);
}

void get_buffer_pointerv(Context& ctx, Selector which, GLenum pname, void** out) {
  if (pname != GL_BUFFER_MAP_POINTER) return ctx.error(GL_INVALID_ENUM, "pname is not GL_BUFFER_MAP_POINTER");
  if (const Buffer* buffer = find_buffer(ctx, which)) *out = buffer->mapping().pointer;
}

}  // namespace penumbra::api
