// The new numbers of a shader's uniforms and resources, once it shares a program with the shaders of others.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace penumbra::ir {

// Each list is by the old index.
struct Renumbering {
  static constexpr uint32_t kUnused = UINT32_MAX;

  uint32_t first_word = 0;  // Of the default block.
  std::vector<uint32_t> textures, blocks;
  std::array<std::vector<uint32_t>, 3> memory;  // By Space, but for shared memory.
};

struct Shader;
Shader renumbered(const Shader& shader, const Renumbering& numbers);

}  // namespace penumbra::ir
