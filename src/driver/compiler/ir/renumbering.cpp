#include "ir/renumbering.hpp"

#include "base/assert.hpp"
#include "ir/builder.hpp"

namespace penumbra::ir {
namespace {

uint32_t new_number(const std::vector<uint32_t>& numbers, uint32_t index) {
  PENUMBRA_ASSERT(index < numbers.size() && numbers[index] != Renumbering::kUnused);
  return numbers[index];
}

}  // namespace

Shader renumbered(const Shader& shader, const Renumbering& numbers) {
  Shader moved = shader;
  moved.written_memory = {};
  for (LookupSite& site : moved.lookups)
    site.texture = static_cast<uint8_t>(new_number(numbers.textures, site.texture));
  for (auto& [op, operands, detail] : moved.code) {
    if (op == Op::kUniform) detail += numbers.first_word;
    if (op < Op::kMemorySize || op > Op::kAtomic) continue;
    auto access = std::bit_cast<Access>(detail);
    access.index = new_number(numbers.memory.at(access.space_bits), access.index);
    if (has_effect(op)) moved.written_memory[access.space_bits].set(access.index);
    detail = std::bit_cast<uint32_t>(access);
  }
  // The index of a block is a constant that other instructions may share, so only a copy can change it.
  Builder builder(shader.stage, static_cast<int>(shader.vertices_in), static_cast<int>(shader.vertices_out));
  builder.include(moved, {.block = [&](uint32_t index) { return new_number(numbers.blocks, index); }});
  return builder.finish();
}

}  // namespace penumbra::ir
