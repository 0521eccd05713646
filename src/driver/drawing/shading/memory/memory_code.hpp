// Writes a flat shader's accesses to buffers, images and shared memory into a kernel.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "ir/kernel_builder.hpp"
#include "sample/texture_key.hpp"
#include "shading/memory/word_access.hpp"

namespace penumbra::shading {

// A work group's memory holds its shared words between margins, in which whole vectors that overhang do no harm.
struct SharedMemory {
  uint32_t words = 0;

  [[nodiscard]] uint32_t words_before() const { return (words + 2 * kLanes - 1) / kLanes * kLanes; }
  [[nodiscard]] uint32_t rows() const { return words ? 3 * words_before() / kLanes : 0; }
};

class MemoryCode {
 public:
  // `group_memory` counts only if there are shared words.
  MemoryCode(ir::KernelBuilder& code, ir::Pointer resources, std::span<const sample::TextureKey> textures,
             SharedMemory shared, ir::Pointer group_memory)
      : code_(code),
        access_(code),
        resources_(resources),
        textures_(textures),
        shared_(shared),
        group_memory_(group_memory) {}

  struct Request {
    ir::Op op;  // From kMemorySize to kAtomic.
    ir::Access access;
    ir::Words place, data;
    ir::Bool lanes;
  };
  ir::Words run(const Request& request);

 private:
  ir::Words perform(const Request& request, const LanePlaces& places);
  ir::Words on_buffer(const Request& request);
  ir::Words on_shared(const Request& request);
  ir::Words on_image(const Request& request);
  ir::Words on_huge_image(const Request& request, ir::Pointer descriptor, ir::Int plane, LanePlaces places);

  ir::KernelBuilder& code_;
  WordAccess access_;
  ir::Pointer resources_;
  std::span<const sample::TextureKey> textures_;
  SharedMemory shared_;
  ir::Pointer group_memory_;
};

}  // namespace penumbra::shading
