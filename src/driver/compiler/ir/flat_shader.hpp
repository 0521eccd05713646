// A shader after the passes that need no knowledge of the state that it is drawn with.
#pragma once

#include <span>
#include <vector>

#include "ir/facts.hpp"
#include "ir/function.hpp"

namespace penumbra::ir {

struct FlatShader {
  Function function;
  Stage stage = Stage::kVertex;
  uint32_t vertices_in = 1;
  uint32_t vertices_out = 0;
  // The slots that are read, ascending. Input i of vertex v is row v * inputs.size() + i.
  std::vector<Slot> inputs;
  // Those of the wanted slots that the shader writes, in the order asked.
  std::vector<Slot> outputs;
  // For each uniform block, the words that constant offsets reach. Kernels don't check those: see PaddedBlocks.
  std::vector<uint32_t> block_extents;
  Facts facts;
  Hash hash;
};

// The most words of a uniform block that a constant offset may reach; beyond lies 0.
inline constexpr uint32_t kMaxBlockWords = 1U << 20;

// Runs the passes, and keeps only the work that the wanted outputs, discards and emitted vertices need. Without
// `shortcuts` no loop is unrolled and no branch without a loop is skipped; the results are the same.
FlatShader lower(const Shader& shader, std::span<const Slot> wanted_outputs, bool shortcuts);

}  // namespace penumbra::ir
