// Copies a flat shader into a kernel. Its uniforms, arrays and look-ups become loads, stores and filters there.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ir/flat_shader.hpp"
#include "ir/hasher.hpp"
#include "ir/kernel_builder.hpp"
#include "shading/resources.hpp"

namespace penumbra::shading {

// By the shader's texture index. Those that it doesn't look up are left at their default.
using TextureKeys = std::vector<sample::TextureKey>;

TextureKeys texture_keys(const ir::FlatShader& shader, const sample::Descriptor* const* textures);
void add_texture_keys(const ir::FlatShader& shader, const sample::Descriptor* const* textures, ir::Hasher& hasher);

// What the kernel supplies.
struct Surroundings {
  ir::Pointer resources;
  ir::Bool live = true;  // The lanes to run, helpers included.
  // Called where the input is first needed, and again wherever that value is out of reach.
  std::function<ir::Value(uint32_t row)> input;
  // Of a geometry shader.
  std::function<void(uint32_t row, ir::Int vertex, ir::Value value, ir::Bool lanes)> vertex_output;
  // The operations that only some stages have: their other inputs, a patch's outputs, and saving between phases.
  std::function<ir::Value(ir::Op op, uint32_t detail, const std::array<ir::Value, 3>& operands)> stage_operation;
  ir::Bool helpers = false;  // The live lanes that must change no memory.
  ir::Pointer group_memory;  // Of a compute shader: see SharedMemory.
  // Where arrays must outlast the kernel: array_rows() rows for the vector, which the first phase clears.
  std::optional<ir::Pointer> arrays;
  bool is_first_phase = true;
};

struct ShaderResults {
  ir::Values outputs;    // By row. A geometry shader has one: the number of vertices that each lane emitted.
  ir::Bool kept = true;  // The lanes that were not discarded.
};

uint32_t array_rows(const ir::FlatShader& shader);

// The shader must outlive the kernel.
ShaderResults inline_shader(ir::KernelBuilder& code, const ir::FlatShader& shader, const TextureKeys& textures,
                            const Surroundings& surroundings);

}  // namespace penumbra::shading
