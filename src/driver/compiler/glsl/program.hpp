// A linked program: its shaders in IR, and everything that the API and the pipeline need to know about them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "glsl/builtin_state.hpp"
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

struct Attribute {
  std::string name;
  ValueType type;
  uint32_t array_size = 0;
  // The first generic attribute; each column of each element takes one. -1 for a built-in (gl_Normal, gl_VertexID).
  int location = -1;
};

// Structures, and arrays of them, are listed member by member: "lights[2].colour".
struct Uniform {
  std::string name;
  ValueType type;
  uint32_t array_size = 0;
  StageBits stages = 0;
  bool builtin = false;  // Listed as active, but it has no location.
  int block = -1;        // An index into LinkedProgram::blocks, or -1 for the default block.

  // In the default block nothing is padded: element e starts at word_offset + e * type.words(), and matrices are
  // column-major. A boolean is true if its word is not 0. A sampler is one word, which holds its texture unit.
  uint32_t word_offset = 0;

  // In a uniform block. A stride that does not apply is 0.
  uint32_t byte_offset = 0;
  uint32_t array_stride_bytes = 0;
  uint32_t matrix_stride_bytes = 0;
  bool row_major = false;
};

// Every block is laid out by the rules of std140. Each element of an array of blocks is listed apart: "Lights[1]".
struct UniformBlock {
  std::string name;
  uint32_t size_bytes = 0;
  StageBits stages = 0;
  std::vector<uint32_t> uniforms;  // Indices into LinkedProgram::uniforms.
};

// One sampler, or element of an array of them, that a shader uses.
struct Sampler {
  ValueType type;
  StageBits stages = 0;
  uint32_t unit_word = 0;   // The word of the default block that holds its texture unit.
  bool is_fetched = false;  // By texelFetch.
};

// Declared outputs alone: gl_FragColor and gl_FragData are not listed.
struct FragmentOutput {
  std::string name;
  ValueType type;
  uint32_t array_size = 0;
  int location = 0;
  int index = 0;  // 1 for the second colour of dual-source blending.
};

// One name given for transform feedback.
struct FeedbackVarying {
  std::string name;  // As it was given.
  ValueType type;
  uint32_t array_size = 0;
  uint32_t buffer = 0;
  // The outputs of the last stage before the rasteriser to store, in order, a word each.
  std::vector<ir::Slot> slots;
};

enum class GeometryInput : uint8_t { kPoints, kLines, kLinesAdjacency, kTriangles, kTrianglesAdjacency };
enum class GeometryOutput : uint8_t { kPoints, kLineStrip, kTriangleStrip };

constexpr uint32_t vertex_count(GeometryInput input) {
  constexpr std::array<uint32_t, 5> kCounts = {1, 2, 4, 3, 6};
  return kCounts[static_cast<size_t>(input)];
}

struct GeometryLayout {
  GeometryInput input = GeometryInput::kTriangles;
  GeometryOutput output = GeometryOutput::kTriangleStrip;
  uint32_t max_vertices = 0;
};

// What the fragment shader promises about the depth that it writes.
enum class DepthLayout : uint8_t { kAny, kGreater, kLess, kUnchanged };

struct LinkedProgram {
  std::array<std::shared_ptr<const ir::Shader>, kStages> shaders;  // By ir::Stage; null for an absent stage.
  bool es = false;
  bool has_scalar_shadow_lookups = false;  // From GLSL 1.30, a comparison gives one number and not a colour.

  std::vector<Attribute> attributes;
  std::vector<Uniform> uniforms;
  std::vector<UniformBlock> blocks;  // By the shaders' block index.
  std::vector<Sampler> samplers;     // By the shaders' texture index.
  std::vector<FragmentOutput> fragment_outputs;

  // The default block, which all stages share, as it is after linking: initialisers, and 0 elsewhere.
  std::vector<uint32_t> default_block;
  std::vector<BuiltinUniform> builtin_uniforms;

  // By slot. Integers are always kFlat.
  std::array<ir::Interpolation, ir::slot::kCount> interpolation{};
  // No qualifier was given to the primary or the secondary colour, so the shade model may make it flat.
  bool color_follows_shade_model = true;
  bool secondary_color_follows_shade_model = true;

  std::vector<FeedbackVarying> feedback;
  bool feedback_interleaved = true;

  GeometryLayout geometry;  // Meaningful only with a geometry shader.

  bool origin_upper_left = false;  // The layout qualifiers of gl_FragCoord.
  bool pixel_center_integer = false;
  DepthLayout depth_layout = DepthLayout::kAny;
  bool broadcasts_color = false;  // It writes gl_FragColor: the slots of draw buffer 0 go to every draw buffer.

  [[nodiscard]] const std::shared_ptr<const ir::Shader>& shader(ir::Stage stage) const {
    return shaders[static_cast<size_t>(stage)];
  }
};

}  // namespace penumbra::glsl
