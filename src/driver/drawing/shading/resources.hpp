// What a shader reads besides its inputs. Kernels find these fields by their offsets.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ir/flat_shader.hpp"
#include "sample/descriptor.hpp"

namespace penumbra::shading {

// A load that lies outside gives 0.
struct UniformBlock {
  const uint32_t* words = nullptr;
  uint32_t word_count = 0;
};

// The range of a storage block or of atomic counters. Two rows from any of its words must be readable, also if it is
// empty, as they are in a Block.
struct MemoryBlock {
  const void* words = nullptr;
  uint32_t word_count = 0;  // Below 2^31.
};

// Sixteen bytes past each array of words must be readable, as they are in a Block.
struct Resources {
  const uint32_t* uniforms = nullptr;                   // The default block, whole.
  const UniformBlock* blocks = nullptr;                 // By the shader's block index.
  const sample::Descriptor* const* textures = nullptr;  // By the shader's texture index. Images are among them.
  std::array<const MemoryBlock*, 2> memory{};           // By ir::Space, and then by the shader's index.
};

// Stands in for uniform blocks that are bound shorter than the shader's constant offsets reach, with copies that end in
// zeros. So those loads need no check of their own.
class PaddedBlocks {
 public:
  PaddedBlocks(const ir::FlatShader& shader, const UniformBlock* blocks);
  [[nodiscard]] const UniformBlock* data() const { return padded_.empty() ? given_ : padded_.data(); }

 private:
  const UniformBlock* given_;
  std::vector<UniformBlock> padded_;
  std::vector<std::vector<uint32_t>> copies_;
};

}  // namespace penumbra::shading
