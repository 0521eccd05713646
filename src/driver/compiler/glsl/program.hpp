// A linked program: its shaders in IR, and everything that the API and the pipeline need to know about them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "glsl/builtin_state.hpp"
#include "glsl/stage_layout.hpp"
#include "glsl/value_type.hpp"
#include "ir/slots.hpp"

namespace penumbra::ir {
struct Shader;
}

namespace penumbra::glsl {

inline constexpr int kStages = 6;

// Bit s stands for ir::Stage s.
using StageBits = uint8_t;
constexpr StageBits stage_bit(ir::Stage stage) { return static_cast<StageBits>(1U << static_cast<unsigned>(stage)); }

// In every record below, `array_size` is 0 for what is not an array, and an array's name has no trailing "[0]".
// Structures, arrays of them and arrays of arrays are listed part by part: "lights[2].colour", "weights[1]". What comes
// from SPIR-V has an empty name.

// An input of the program's first stage, or an output of its last. Built-in ones are listed too. The subscript that
// chooses a vertex counts as any other, but is left out of a block's name.
struct InterfaceVariable {
  std::string name;
  ValueType type;
  uint32_t array_size = 0;
  // -1 for a built-in, and for a value between stages that has no layout qualifier.
  int location = -1;
  int location_stride = 1;  // From one element to the next.
  int component = 0;
  int index = 0;  // 1 for the second colour of dual-source blending.
  bool patch = false;
  bool builtin = false;
};

// Also a member of a storage block.
struct Uniform {
  std::string name;
  ValueType type;
  uint32_t array_size = 0;
  StageBits stages = 0;
  int location = -1;       // Each element takes one. -1 for built-in state, a member of a block or an atomic counter.
  int block = -1;          // An index into LinkedProgram::blocks or storage_blocks, or -1.
  int atomic_buffer = -1;  // An index into LinkedProgram::atomic_buffers, or -1.

  // In the default block nothing is padded: element e starts at word_offset + e * type.words(), and matrices are
  // column-major. A boolean is true if its word is not 0. A sampler or an image is one word, which holds its unit.
  uint32_t word_offset = 0;

  // In a block, or of an atomic counter. A stride that does not apply is 0.
  uint32_t byte_offset = 0;
  uint32_t array_stride_bytes = 0;
  uint32_t matrix_stride_bytes = 0;
  bool row_major = false;

  // In a storage block.
  bool is_unsized = false;  // An array whose length follows from the buffer's. Its array_size is 0.
  uint32_t top_level_array_size = 1;
  uint32_t top_level_array_stride_bytes = 0;
};

// A uniform block, a storage block or a buffer of atomic counters. Each element of an array of blocks is listed apart:
// "Lights[1]".
struct Block {
  std::string name;
  uint32_t size_bytes = 0;  // An array with no size counts as one element.
  uint32_t binding = 0;     // As it is after linking.
  StageBits stages = 0;
  std::vector<uint32_t> members;  // Indices into LinkedProgram::uniforms, or for a storage block, buffer_variables.
};

// One sampler or image, or element of an array of them, that a shader uses.
struct Sampler {
  ValueType type;
  StageBits stages = 0;
  uint32_t unit_word = 0;   // The word of the default block that holds its unit.
  bool is_fetched = false;  // By texelFetch.
};

// One value that transform feedback stores, or a gap or a change of buffer that it was asked for.
struct FeedbackVarying {
  std::string name;  // As it was given.
  ValueType type;
  uint32_t array_size = 0;  // For gl_SkipComponents, their number.
  uint32_t buffer = 0;
  uint32_t byte_offset = 0;
  // The outputs of the last stage before the rasteriser to store, in order, a word each. Empty for gl_SkipComponents
  // and gl_NextBuffer.
  std::vector<ir::Slot> slots;
};

struct FeedbackBuffer {
  uint32_t stride_bytes = 0;  // 0 if the program does not use it.
  uint32_t stream = 0;
};
inline constexpr int kFeedbackBuffers = 4;

struct SubroutineUniform {
  std::string name;
  uint32_t array_size = 0;
  int location = 0;
  uint32_t word_offset = 0;           // Before a draw, this word of the default block must hold the function's index.
  std::vector<uint32_t> compatibles;  // The indices of the functions that it may call.
};

struct Subroutines {
  std::vector<std::string> functions;  // By index. Explicit indices may leave gaps, which are empty.
  std::vector<SubroutineUniform> uniforms;
  int locations = 0;  // One past the last.
};

struct LinkedProgram {
  std::array<std::shared_ptr<const ir::Shader>, kStages> shaders;  // By ir::Stage; null for an absent stage.
  bool es = false;
  bool separable = false;
  bool has_scalar_shadow_lookups = false;  // From GLSL 1.30, a comparison gives one number and not a colour.

  std::vector<InterfaceVariable> inputs;
  std::vector<InterfaceVariable> outputs;
  // What a separable program takes from the stage before it and gives to the next, spelled so that two texts are equal
  // if the interfaces match exactly.
  std::string input_signature;
  std::string output_signature;
  std::vector<Uniform> uniforms;
  std::vector<Uniform> buffer_variables;
  // One past the last location of a uniform. Those below it that no active uniform has are in `inactive_locations` if a
  // layout qualifier named them, and then take values silently.
  int uniform_locations = 0;
  std::vector<int> inactive_locations;
  std::array<Subroutines, kStages> subroutines;

  std::vector<Block> blocks;          // By the shaders' block index.
  std::vector<Block> storage_blocks;  // By the shaders' index of a storage block.
  std::vector<Block> atomic_buffers;  // By the shaders' index of a buffer of counters.
  std::vector<Sampler> samplers;      // By the shaders' texture index.
  std::vector<Sampler> images;        // By the shaders' image index.

  // The default block, which all stages share, as it is after linking: initialisers, bindings, and 0 elsewhere.
  std::vector<uint32_t> default_block;
  std::vector<BuiltinUniform> builtin_uniforms;

  // By slot. Integers and doubles are always kFlat.
  std::array<ir::Interpolation, ir::slot::kCount> interpolation{};
  // No qualifier was given to the primary or the secondary colour, so the shade model may make it flat.
  bool color_follows_shade_model = true;
  bool secondary_color_follows_shade_model = true;

  std::vector<FeedbackVarying> feedback;
  std::array<FeedbackBuffer, kFeedbackBuffers> feedback_buffers{};
  bool feedback_interleaved = true;

  GeometryLayout geometry;  // Meaningful only with a geometry shader.

  bool origin_upper_left = false;  // The layout qualifiers of gl_FragCoord.
  bool pixel_center_integer = false;
  DepthLayout depth_layout = DepthLayout::kAny;
  bool broadcasts_color = false;  // It writes gl_FragColor: the slots of draw buffer 0 go to every draw buffer.
  uint16_t advanced_blends = 0;   // Bit b: it supports AdvancedBlend b.

  [[nodiscard]] const std::shared_ptr<const ir::Shader>& shader(ir::Stage stage) const {
    return shaders[static_cast<size_t>(stage)];
  }
  [[nodiscard]] std::span<const InterfaceVariable> attributes() const {
    return std::span(inputs).first(shader(ir::Stage::kVertex) ? inputs.size() : 0);
  }
  [[nodiscard]] std::span<const InterfaceVariable> fragment_outputs() const {
    return std::span(outputs).first(shader(ir::Stage::kFragment) ? outputs.size() : 0);
  }
};

}  // namespace penumbra::glsl
