// What a draw reads: its shaders, vertices, textures and uniform blocks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "ir/slots.hpp"
#include "pipeline/texture.hpp"
#include "resource/buffer.hpp"

namespace penumbra::ir {
struct Shader;
}

namespace penumbra::pipeline {

// In OpenGL's order, from 0.
// clang-format off
enum class Primitive : uint8_t {
  kPoints, kLines, kLineLoop, kLineStrip, kTriangles, kTriangleStrip, kTriangleFan, kQuads, kQuadStrip, kPolygon,
  kLinesAdjacency, kLineStripAdjacency, kTrianglesAdjacency, kTriangleStripAdjacency,
};
// clang-format on

inline constexpr int kFeedbackBuffers = 4;

// One word of a vertex's record in a transform feedback buffer.
struct FeedbackOutput {
  ir::Slot slot;
  uint8_t buffer;
  uint16_t word;  // Within the buffer's record. Words that no output names are left as they are.
};

struct FeedbackLayout {
  uint16_t record_words = 0;
  uint8_t stream = 0;
};

// All the stages of a draw, with every state that changes their logic already lowered into them.
struct Shaders {
  std::shared_ptr<const ir::Shader> vertex;
  std::shared_ptr<const ir::Shader> control, evaluation;  // May be null. The first counts only with the second.
  std::shared_ptr<const ir::Shader> geometry;             // May be null.
  std::shared_ptr<const ir::Shader> fragment;             // May be null: then no colour is written.
  std::array<ir::Interpolation, ir::slot::kCount> interpolation{};  // Of the varyings, by slot.
  std::vector<FeedbackOutput> feedback;
  std::array<FeedbackLayout, kFeedbackBuffers> feedback_layouts{};

  Primitive geometry_input = Primitive::kTriangles;       // Points, lines or triangles, with or without adjacency.
  Primitive geometry_output = Primitive::kTriangleStrip;  // Or kPoints or kLineStrip.
  int geometry_max_vertices = 0;

  bool broadcast_color = false;  // The first colour goes to every draw buffer.
  bool frag_coord_upper_left = false, frag_coord_integer = false;
};

// clang-format off
enum class AttributeType : uint8_t {
  kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kHalf, kFloat, kDouble, kFixed, kInt2_10_10_10, kUint2_10_10_10,
  kFloat10_11_11,
};
// clang-format on

// How integers become the shader's values. Signed ones normalise as max(c / (2^(b-1) - 1), -1).
enum class AttributeConversion : uint8_t { kToFloat, kNormalize, kKeepInteger };

struct AttributeFormat {
  AttributeType type = AttributeType::kFloat;
  AttributeConversion conversion = AttributeConversion::kToFloat;
  uint8_t components = 4;  // The rest are as in (0, 0, 0, 1).
  bool bgra = false;

  [[nodiscard]] constexpr uint32_t bytes() const {
    constexpr std::array<uint8_t, 10> kSizes{1, 1, 2, 2, 4, 4, 2, 4, 8, 4};  // Of a component, by AttributeType.
    return type >= AttributeType::kInt2_10_10_10 ? 4U : uint32_t{components} * kSizes[static_cast<size_t>(type)];
  }
  bool operator==(const AttributeFormat&) const = default;
};

// Element i lies at offset + i * stride. One that is not wholly inside the buffer reads as zeros.
struct AttributeArray {
  std::shared_ptr<resource::Buffer> buffer;
  int64_t offset = 0;  // Negative where only the used part of a client's array was copied.
  uint32_t stride = 0;
  uint32_t divisor = 0;
  AttributeFormat format;
  uint8_t attribute = 0;
};

// The enabled arrays that the vertex shader reads, in any order.
struct VertexArrays {
  std::vector<AttributeArray> arrays;
};

// The values of attributes that have no array, as float or integer bits.
using AttributeValues = std::array<std::array<uint32_t, 4>, ir::kAttributesWithHalves>;

// It ends with the buffer at the latest.
struct BufferRange {
  std::shared_ptr<resource::Buffer> buffer;  // May be null.
  size_t offset = 0;
  size_t size = SIZE_MAX;

  bool operator==(const BufferRange&) const = default;
};

// By the shaders' own indices, with an entry for every index that they use.
struct Bindings {
  std::vector<Texture> textures;
  std::vector<BufferRange> uniform_blocks;
  std::array<std::vector<BufferRange>, 2> memory;  // By ir::Space: storage blocks, and atomic counters.
  std::vector<Texture> images;                     // Each has one level or a buffer, unless its unit is not valid.
  // What the shaders may change, of all those.
  std::vector<std::shared_ptr<resource::Buffer>> written_buffers;
  std::vector<std::shared_ptr<resource::Image>> written_images;

  [[nodiscard]] bool has_writes() const { return !written_buffers.empty() || !written_images.empty(); }
};

struct DrawCall {
  Primitive primitive = Primitive::kTriangles;
  uint8_t index_size = 0;  // 1, 2 or 4 bytes; 0 if not indexed.
  // With tessellation, which has no restarts. `primitive` is then what the tessellator makes.
  uint8_t patch_vertices = 0;
  bool restart = false;
  uint32_t restart_index = 0;
  uint32_t count = 0;
  uint32_t instances = 1;
  int32_t base_vertex = 0;     // Added to each index; without indices, the first vertex.
  uint32_t base_instance = 0;  // Added to the index into each array that has a divisor.
  uint32_t draw_id = 0;
  size_t index_offset = 0;  // In bytes. Indices past the end of their buffer are not drawn.

  bool operator==(const DrawCall&) const = default;
};

// A clipped primitive in window coordinates, for selection and feedback modes.
struct CapturedPrimitive {
  int vertex_count = 0;        // 1, 2, or 3 and more for a polygon.
  bool resets_stipple = true;  // For a line.
  // For each vertex: window x, y, z and clip w, then the varyings that the fragment shader reads, by ascending slot.
  std::vector<float> values;
};

struct DrawCounts {
  uint64_t primitives_in = 0;  // Or patches.
  uint64_t evaluations = 0, geometry_invocations = 0;
  std::array<uint64_t, ir::kVertexStreams> primitives_generated{}, primitives_written{};  // By stream.

  void add(const DrawCounts& more) {
    primitives_in += more.primitives_in;
    evaluations += more.evaluations;
    geometry_invocations += more.geometry_invocations;
    for (size_t stream = 0; stream < ir::kVertexStreams; ++stream) {
      primitives_generated[stream] += more.primitives_generated[stream];
      primitives_written[stream] += more.primitives_written[stream];
    }
  }
};

// What a draw hands back at once. A draw that has one runs its geometry before it returns.
struct DrawResults {
  // Where transform feedback writes next, and the room there; both move on. Null if it is not active.
  std::array<std::byte*, kFeedbackBuffers> feedback_next{};
  std::array<size_t, kFeedbackBuffers> feedback_room{};
  DrawCounts counts;  // Added to.
  // If set, primitives that survive clipping and culling come here instead of being drawn.
  std::vector<CapturedPrimitive>* captured = nullptr;
};

}  // namespace penumbra::pipeline
