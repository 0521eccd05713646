// A buffer object.
#pragma once

#include <cstddef>
#include <memory>

#include "state/gl.hpp"
#include "state/name_table.hpp"

namespace penumbra::resource {
class Buffer;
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
    GLbitfield access = 0;  // 0 unless mapped.
  };

  explicit Buffer(GLuint object_name = 0);

  [[nodiscard]] GLsizeiptr size() const { return size_; }
  [[nodiscard]] bool contains(GLintptr offset, GLsizeiptr length) const {
    return offset >= 0 && length >= 0 && offset <= size_ && length <= size_ - offset;
  }
  [[nodiscard]] bool is_mapped() const { return mapping_.access != 0; }
  // Mapped in a way that forbids GL to use it.
  [[nodiscard]] bool is_locked() const { return is_mapped() && (mapping_.access & GL_MAP_PERSISTENT_BIT) == 0; }

  // Replaces the contents with `size` bytes from `data`, or with zeros.
  void define(Context& ctx, GLsizeiptr size, const void* data, GLenum usage);

  // The bytes from `offset`, once queued work has written them.
  const std::byte* read(Context& ctx, GLintptr offset, GLsizeiptr length);
  // The same, to be changed. Queued work keeps the old ones.
  std::byte* modify(Context& ctx, GLintptr offset, GLsizeiptr length);

  [[nodiscard]] const std::shared_ptr<resource::Buffer>& storage() const { return storage_; }

 private:
  std::shared_ptr<resource::Buffer> storage_;
  GLsizeiptr size_ = 0;
  Mapping mapping_;
};

}  // namespace penumbra::state
