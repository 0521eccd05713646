// A shader after the passes that need no knowledge of the state that it is drawn with.
#pragma once

#include <span>
#include <vector>

#include "base/lanes.hpp"
#include "base/settings.hpp"
#include "ir/facts.hpp"
#include "ir/function.hpp"

namespace penumbra::ir {

struct FlatShader {
  Function function;
  Stage stage = Stage::kVertex;
  uint32_t vertices_in = 1;
  uint32_t vertices_out = 0;
  Layout layout;
  // The slots that are read, ascending, but for Op::kUniformInput. Input i of a geometry shader's vertex v is row
  // v * inputs.size() + i.
  std::vector<Slot> inputs;
  // Those of the wanted slots that the shader writes, in the order asked. Then those that a control shader reads back.
  std::vector<Slot> outputs;
  // For each uniform block, the words that constant offsets reach. Kernels don't check those: see PaddedBlocks.
  std::vector<uint32_t> block_extents;
  Facts facts;
  Hash hash;
};

// The most words of a uniform block that a constant offset may reach; beyond lies 0.
inline constexpr uint32_t kMaxBlockWords = 1U << 20;

// Whether several work groups share a vector: those that are small, and have no memory of their own.
inline bool packs_groups(const Layout& layout, const std::vector<uint32_t>& shared_sizes) {
  return settings().shortcuts && layout.group_invocations() <= kLanes / 2 && shared_sizes.empty();
}

// Runs the passes, and keeps only the work that the wanted outputs, discards and emitted vertices need. Without
// `shortcuts` no loop is unrolled and no branch without a loop is skipped; the results are the same.
FlatShader lower(const Shader& shader, std::span<const Slot> wanted_outputs, bool shortcuts);

}  // namespace penumbra::ir
