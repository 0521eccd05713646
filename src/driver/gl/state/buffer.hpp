// A buffer object.
#pragma once

#include <cstddef>
#include <memory>

#include "state/gl.hpp"
#include "state/name_table.hpp"

namespace penumbra::resource {
class Buffer;
class BufferStorage;
}  // namespace penumbra::resource

namespace penumbra::state {

class Context;

// Every range that these functions take lies inside the buffer.
class Buffer : public Object {
 public:
  struct Mapping {
    std::byte* pointer = nullptr;
    GLintptr offset = 0;
    GLsizeiptr length = 0;
    GLbitfield access = 0;                             // 0 unless mapped.
    std::shared_ptr<resource::BufferStorage> storage;  // Keeps `pointer` valid.
  };

  explicit Buffer(GLuint object_name = 0);

  [[nodiscard]] GLsizeiptr size() const { return size_; }
  [[nodiscard]] GLenum usage() const { return usage_; }
  [[nodiscard]] bool is_immutable() const { return immutable_; }
  [[nodiscard]] GLbitfield storage_flags() const { return storage_flags_; }
  [[nodiscard]] bool contains(GLintptr offset, GLsizeiptr length) const {
    return offset >= 0 && length >= 0 && offset <= size_ && length <= size_ - offset;
  }

  [[nodiscard]] const Mapping& mapping() const { return mapping_; }
  [[nodiscard]] bool is_mapped() const { return mapping_.access != 0; }
  // Mapped in a way that forbids GL to use it, or to use that range.
  [[nodiscard]] bool is_locked() const { return is_mapped() && (mapping_.access & GL_MAP_PERSISTENT_BIT) == 0; }
  [[nodiscard]] bool is_locked(GLintptr offset, GLsizeiptr length) const {
    return is_locked() && offset < mapping_.offset + mapping_.length && mapping_.offset < offset + length;
  }

  // Replace the contents with `size` bytes from `data`, which may be null.
  void define(Context& ctx, GLsizeiptr size, const void* data, GLenum usage);
  void define_immutable(Context& ctx, GLsizeiptr size, const void* data, GLbitfield flags);

  // The bytes from `offset`, once queued work has written them.
  const std::byte* read(Context& ctx, GLintptr offset, GLsizeiptr length);
  // The same, to be changed. Queued work keeps the old ones.
  std::byte* modify(Context& ctx, GLintptr offset, GLsizeiptr length);
  // The same, for a caller that changes all of them.
  std::byte* overwrite(Context& ctx, GLintptr offset, GLsizeiptr length);

  std::byte* map(Context& ctx, GLintptr offset, GLsizeiptr length, GLbitfield access);
  void unmap();

  // The same for the buffer's whole life.
  [[nodiscard]] const std::shared_ptr<resource::Buffer>& storage() const { return storage_; }

 private:
  std::shared_ptr<resource::Buffer> storage_;
  GLsizeiptr size_ = 0;
  GLenum usage_ = GL_STATIC_DRAW;
  bool immutable_ = false;
  GLbitfield storage_flags_ = 0;
  Mapping mapping_;
};

}  // namespace penumbra::state
