// The kernels that run before the rasteriser, and where each finds and leaves its values.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "ir/slots.hpp"
#include "pipeline/draw.hpp"
#include "shading/shader_code.hpp"

namespace penumbra::geometry {

// The place of a value among the rows of a vector, or among the varyings of a vertex.
using RowIndex = int16_t;
inline constexpr RowIndex kAbsent = -1;

struct AttributeRows {
  uint8_t attribute = 0;
  std::array<RowIndex, 4> rows{kAbsent, kAbsent, kAbsent, kAbsent};
};

class ControlStage;
class Evaluation;

// A part of the vertex shader, or of the evaluation shader.
struct VertexKernel {
  std::shared_ptr<const shading::ShaderCode> code;  // Null if nothing needs this part.
  std::shared_ptr<const Evaluation> evaluation;     // Runs the latter.
  std::vector<AttributeRows> attributes;
  RowIndex vertex_id = kAbsent, instance_id = kAbsent;
  std::array<RowIndex, 3> draw_parameters{kAbsent, kAbsent, kAbsent};  // The base vertex, the base instance, the id.
  uint32_t inputs = 0, outputs = 0;
};

// The outputs that decide where and how a primitive is drawn. One that is absent counts as 0, except as noted.
struct PlacementRows {
  std::array<RowIndex, 4> position{};
  RowIndex point_size = kAbsent;  // If absent, the state's size holds.
  RowIndex edge_flag = kAbsent;   // If absent, every edge is a boundary.
  RowIndex layer = kAbsent, viewport = kAbsent;
  std::array<RowIndex, ir::kClipDistances> clip_distances{};
  uint8_t written_clip_distances = 0;
  std::vector<RowIndex> cull_distances;  // Those that are written.
};

// The varyings of a vertex in a batch.
struct VaryingLayout {
  std::vector<RowIndex> sources;  // For each varying, the output that holds it.
  std::vector<RowIndex> flat, linear;
  // The varyings that no shader makes.
  RowIndex primitive_id = kAbsent;
  std::array<RowIndex, 2> point_coord{};
  std::array<RowIndex, 4> smoothing{};

  [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(sources.size()); }
};

inline constexpr int kMaxVaryings = ir::slot::kVaryingsEnd - ir::slot::kFirstVarying;

struct GeometryKernel {
  std::shared_ptr<const shading::ShaderCode> code;  // Null without a geometry shader.
  VertexKernel feeder;
  std::vector<RowIndex> input_sources;                       // For each input, the feeder's output.
  RowIndex primitive_id = kAbsent, invocation_id = kAbsent;  // Among the inputs.
  int vertices_in = 0, max_vertices = 0;
  uint32_t invocations = 1;
  uint32_t streams = 1;  // One more than the highest that it emits to.
  int corners_out = 0;   // 1, 2 or 3.
};

// What goes into one transform feedback buffer.
struct FeedbackRecord {
  std::vector<RowIndex> sources;  // For each word; kAbsent where it is skipped.
  // The stretches that are not skipped, in words.
  struct Stretch {
    uint32_t first, count;
  };
  std::vector<Stretch> stretches;
  uint32_t stream = 0;
};

// With tessellation, the evaluation shader stands for the vertex shader in all that follows.
//
// Without a geometry shader, three kernels share the vertex shader's work, so that each runs only where it is needed.
// Where that is not allowed, `placement_kernel` is the whole shader. Then, and with a geometry shader,
// `placement_rows`, `varyings` and `feedback` all name the outputs of one kernel.
class Kernels {
 public:
  Kernels(const pipeline::Shaders& shaders, std::span<const ir::Slot> varying_slots);

  VertexKernel placement_kernel, varying_kernel, feedback_kernel;
  GeometryKernel geometry;
  std::shared_ptr<const ControlStage> tessellation;  // May be null.

  PlacementRows placement_rows;
  VaryingLayout varyings;
  std::array<FeedbackRecord, pipeline::kFeedbackBuffers> feedback;

  uint64_t attributes_read = 0;
  bool reads_textures = false;
  bool has_effects = false;
  bool is_split = false;

 private:
  VertexKernel make_vertex_kernel(const ir::Shader& shader, std::span<const ir::Slot> wanted);
  void note_facts(const shading::ShaderCode& code);
  void make_geometry_kernel(const pipeline::Shaders& shaders, std::span<const ir::Slot> wanted);
  void locate_placement(std::span<const ir::Slot> outputs);
  void locate_varyings(const pipeline::Shaders& shaders, std::span<const ir::Slot> slots,
                       std::span<const ir::Slot> outputs);
  void locate_feedback(const pipeline::Shaders& shaders, std::span<const ir::Slot> outputs);
};

}  // namespace penumbra::geometry
