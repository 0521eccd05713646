// Links shaders, and holds what comes out to the rules that later stages rely on.
#pragma once

#include <cstdlib>
#include <memory>
#include <numeric>
#include <vector>

#include "features/limits.hpp"
#include "glsl/compiler.hpp"
#include "glsl/program.hpp"
#include "ir/flat_shader.hpp"

namespace penumbra {

using Shaders = std::vector<std::shared_ptr<const glsl::CompiledShader>>;

inline constexpr size_t kLargestToOptimise = 5000;  // Instructions. More would only slow the search.

inline void require(bool condition) {
  if (!condition) std::abort();
}

// The API indexes its own tables with these.
inline void check_lists(const glsl::LinkedProgram& program) {
  for (const glsl::Uniform& uniform : program.uniforms) {
    const uint32_t elements = std::max(uniform.array_size, 1U);
    require(uniform.location < 0 || uniform.location + elements <= static_cast<uint32_t>(program.uniform_locations));
    require(uniform.location < 0 ||
            uniform.word_offset + elements * uniform.type.words() <= program.default_block.size());
  }
  for (const glsl::Sampler& sampler : program.samplers)
    require(program.default_block.at(sampler.unit_word) < kMaxCombinedTextureImageUnits);
  for (const glsl::Sampler& image : program.images) require(program.default_block.at(image.unit_word) < kMaxImageUnits);
  for (const glsl::Block& block : program.blocks) require(block.binding < kMaxUniformBufferBindings);
  for (const glsl::Block& block : program.storage_blocks) require(block.binding < kMaxShaderStorageBufferBindings);
  for (const glsl::Block& buffer : program.atomic_buffers) require(buffer.binding < kMaxAtomicCounterBufferBindings);
  for (const glsl::FeedbackVarying& varying : program.feedback)
    require(varying.byte_offset + 4 * varying.slots.size() <= program.feedback_buffers.at(varying.buffer).stride_bytes);
}

// The shader may read only what the program has.
inline void check_shader(const ir::Shader& shader, const glsl::LinkedProgram& program) {
  std::vector<ir::Slot> every_slot(ir::slot::kCount);
  std::iota(every_slot.begin(), every_slot.end(), 0);
  const ir::FlatShader flat = ir::lower(shader, every_slot, true);
  for (const ir::Instruction& instruction : flat.function.code)
    require(instruction.op != ir::Op::kUniform || instruction.detail < program.default_block.size());
  for (const uint8_t texture : flat.facts.textures)
    require(texture < program.samplers.size() || texture >= ir::kFirstImage);
  require(flat.block_extents.size() <= program.blocks.size());
}

inline void check_program(const glsl::LinkedProgram& program) {
  check_lists(program);
  for (const auto& shader : program.shaders) {
    if (shader && shader->code.size() <= kLargestToOptimise) check_shader(*shader, program);
  }
}

inline void link(const Shaders& shaders, const glsl::LinkOptions& options) {
  const glsl::LinkResult result = glsl::link(shaders, options);
  require((result.program != nullptr) == result.log.empty());
  if (result.program) check_program(*result.program);
}

}  // namespace penumbra
