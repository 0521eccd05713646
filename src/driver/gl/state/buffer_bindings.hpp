// A context's buffer binding points. Those of elements and of indexed feedback belong to their containers.
#pragma once

#include <array>
#include <memory>

#include "state/gl.hpp"
#include "state/limits.hpp"

namespace penumbra::state {

class Buffer;

struct BufferRange {
  std::shared_ptr<Buffer> buffer;
  GLintptr offset = 0;
  GLsizeiptr size = 0;  // 0: all of the buffer, whatever its size when used.

  // How much of the range the buffer holds now.
  [[nodiscard]] GLsizeiptr available() const;
};

struct BufferBindings {
  std::shared_ptr<Buffer> array;
  std::shared_ptr<Buffer> copy_read;
  std::shared_ptr<Buffer> copy_write;
  std::shared_ptr<Buffer> pixel_pack;
  std::shared_ptr<Buffer> pixel_unpack;
  std::shared_ptr<Buffer> texture;
  std::shared_ptr<Buffer> feedback;
  std::shared_ptr<Buffer> uniform;
  std::shared_ptr<Buffer> storage;
  std::shared_ptr<Buffer> atomic;
  std::shared_ptr<Buffer> draw_indirect;
  std::shared_ptr<Buffer> dispatch_indirect;
  std::shared_ptr<Buffer> parameter;
  std::shared_ptr<Buffer> query;

  // A change sets kDirtyBufferRanges.
  std::array<BufferRange, kMaxUniformBufferBindings> uniform_ranges;
  std::array<BufferRange, kMaxShaderStorageBufferBindings> storage_ranges;
  std::array<BufferRange, kMaxAtomicCounterBufferBindings> atomic_ranges;
};

}  // namespace penumbra::state
