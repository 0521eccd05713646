// Splits a program's vertex and geometry shaders into kernels.
#include "geometry/kernels.hpp"

#include <algorithm>

#include "geometry/stage.hpp"
#include "geometry/tessellation/evaluation.hpp"
#include "geometry/topology.hpp"
#include "ir/shader.hpp"

namespace penumbra::geometry {
namespace {

namespace slot = ir::slot;

RowIndex row_of(std::span<const ir::Slot> slots, int wanted) {
  const auto found = std::find(slots.begin(), slots.end(), wanted);
  return found == slots.end() ? kAbsent : static_cast<RowIndex>(found - slots.begin());
}

template <size_t N>
void rows_of(std::span<const ir::Slot> slots, int first, std::array<RowIndex, N>& rows) {
  for (size_t i = 0; i < N; ++i) rows[i] = row_of(slots, first + static_cast<int>(i));
}

std::vector<ir::Slot> placement_slots() {
  std::vector<ir::Slot> slots{slot::kPointSize, slot::kEdgeFlag, slot::kLayer, slot::kViewportIndex};
  for (int i = 0; i < 4; ++i) slots.push_back(static_cast<ir::Slot>(slot::kPosition + i));
  for (int i = 0; i < ir::kClipDistances + ir::kCullDistances; ++i)
    slots.push_back(static_cast<ir::Slot>(slot::kClipDistance + i));
  return slots;
}

std::vector<ir::Slot> ascending_once_each(std::vector<ir::Slot> slots) {
  std::sort(slots.begin(), slots.end());
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  return slots;
}

std::span<const ir::Slot> outputs_of(const VertexKernel& kernel) {
  return kernel.code ? kernel.code->outputs() : std::span<const ir::Slot>();
}

const ir::Shader& last_vertex_shader(const pipeline::Shaders& shaders) {
  return shaders.evaluation ? *shaders.evaluation : *shaders.vertex;
}

}  // namespace

Kernels::Kernels(const pipeline::Shaders& shaders, std::span<const ir::Slot> varying_slots) {
  std::vector<ir::Slot> feedback_slots;
  for (const pipeline::FeedbackOutput& output : shaders.feedback) feedback_slots.push_back(output.slot);

  std::vector<ir::Slot> all_slots = placement_slots();
  all_slots.insert(all_slots.end(), varying_slots.begin(), varying_slots.end());
  all_slots.insert(all_slots.end(), feedback_slots.begin(), feedback_slots.end());
  all_slots = ascending_once_each(all_slots);

  if (shaders.evaluation) {
    tessellation = std::make_shared<const ControlStage>(
        shaders, [&](std::span<const ir::Slot> wanted) { return make_vertex_kernel(*shaders.vertex, wanted); });
    if (tessellation->shader) note_facts(tessellation->shader->code());
  }
  if (shaders.geometry) {
    make_geometry_kernel(shaders, all_slots);
  } else {
    placement_kernel = make_vertex_kernel(last_vertex_shader(shaders), ascending_once_each(placement_slots()));
    is_split = placement_kernel.code && placement_kernel.code->facts().may_skip_invocations();
    if (!is_split) placement_kernel = make_vertex_kernel(last_vertex_shader(shaders), all_slots);
  }
  if (is_split) {
    varying_kernel = make_vertex_kernel(last_vertex_shader(shaders), varying_slots);
    feedback_kernel = make_vertex_kernel(last_vertex_shader(shaders), ascending_once_each(feedback_slots));
  }
  const std::span<const ir::Slot> placed = shaders.geometry ? geometry.code->outputs() : outputs_of(placement_kernel);
  locate_placement(placed);
  locate_varyings(shaders, varying_slots, is_split ? outputs_of(varying_kernel) : placed);
  locate_feedback(shaders, is_split ? outputs_of(feedback_kernel) : placed);
  if (!shaders.geometry) varyings.primitive_id = row_of(varying_slots, slot::kPrimitiveId);
}

VertexKernel Kernels::make_vertex_kernel(const ir::Shader& shader, std::span<const ir::Slot> wanted) {
  VertexKernel kernel;
  if (!shader.writes_memory() && std::ranges::none_of(wanted, [&](ir::Slot output) { return shader.writes[output]; }))
    return kernel;
  kernel.code = shading::make_code(shader, wanted);
  if (shader.stage == ir::Stage::kTessEvaluation)
    kernel.evaluation = std::make_shared<const Evaluation>(kernel.code, *tessellation);
  const std::span<const ir::Slot> inputs = kernel.code->inputs();
  kernel.inputs = static_cast<uint32_t>(inputs.size());
  kernel.outputs = static_cast<uint32_t>(kernel.code->outputs().size());
  kernel.vertex_id = row_of(inputs, slot::kVertexId);
  kernel.instance_id = row_of(inputs, slot::kInstanceId);
  rows_of(inputs, slot::kBaseVertex, kernel.draw_parameters);
  for (int attribute = 0; attribute < ir::kAttributesWithHalves; ++attribute) {
    AttributeRows read{.attribute = static_cast<uint8_t>(attribute)};
    rows_of(inputs, slot::kAttribute + 4 * attribute, read.rows);
    if (read.rows == AttributeRows().rows) continue;
    kernel.attributes.push_back(read);
    attributes_read |= uint64_t{1} << attribute;
  }
  note_facts(*kernel.code);
  return kernel;
}

void Kernels::note_facts(const shading::ShaderCode& code) {
  reads_textures |= !code.facts().textures.empty();
  has_effects |= code.facts().has_effects;
}

void Kernels::make_geometry_kernel(const pipeline::Shaders& shaders, std::span<const ir::Slot> wanted) {
  geometry.code = shading::make_code(*shaders.geometry, wanted);
  const std::span<const ir::Slot> inputs = geometry.code->inputs();
  geometry.feeder = make_vertex_kernel(last_vertex_shader(shaders), inputs);
  for (const ir::Slot input : inputs) geometry.input_sources.push_back(row_of(outputs_of(geometry.feeder), input));
  geometry.primitive_id = row_of(inputs, slot::kPrimitiveId);
  geometry.vertices_in = static_cast<int>(shaders.geometry->vertices_in);
  geometry.max_vertices = static_cast<int>(shaders.geometry->vertices_out);
  geometry.corners_out = corner_count(shaders.geometry_output);
  geometry.invocation_id = row_of(inputs, slot::kInvocationId);
  geometry.invocations = shaders.geometry->layout.invocations;
  for (const ir::Instruction& instruction : shaders.geometry->code)
    if (instruction.op == ir::Op::kEmitVertex) geometry.streams = std::max(geometry.streams, instruction.detail + 1);
  note_facts(*geometry.code);
}

void Kernels::locate_placement(std::span<const ir::Slot> outputs) {
  rows_of(outputs, slot::kPosition, placement_rows.position);
  rows_of(outputs, slot::kClipDistance, placement_rows.clip_distances);
  placement_rows.point_size = row_of(outputs, slot::kPointSize);
  placement_rows.edge_flag = row_of(outputs, slot::kEdgeFlag);
  placement_rows.layer = row_of(outputs, slot::kLayer);
  placement_rows.viewport = row_of(outputs, slot::kViewportIndex);
  for (int i = 0; i < ir::kClipDistances; ++i)
    if (placement_rows.clip_distances[i] != kAbsent) placement_rows.written_clip_distances |= 1U << i;
  for (int i = 0; i < ir::kCullDistances; ++i)
    if (const RowIndex row = row_of(outputs, slot::kCullDistance + i); row != kAbsent)
      placement_rows.cull_distances.push_back(row);
}

void Kernels::locate_varyings(const pipeline::Shaders& shaders, std::span<const ir::Slot> slots,
                              std::span<const ir::Slot> outputs) {
  using ir::Interpolation;
  for (const ir::Slot varying : slots) {
    const auto column = static_cast<RowIndex>(varyings.count());
    const Interpolation interpolation = shaders.interpolation[varying];
    if (interpolation == Interpolation::kFlat || (varying >= slot::kLayer && varying <= slot::kPrimitiveId))
      varyings.flat.push_back(column);
    else if (ir::is_linear_in_window(interpolation))
      varyings.linear.push_back(column);
    varyings.sources.push_back(row_of(outputs, varying));
  }
  rows_of(slots, slot::kPointCoord, varyings.point_coord);
  rows_of(slots, slot::kSmoothing, varyings.smoothing);
}

void Kernels::locate_feedback(const pipeline::Shaders& shaders, std::span<const ir::Slot> outputs) {
  for (size_t buffer = 0; buffer < feedback.size(); ++buffer) {
    feedback[buffer].sources.assign(shaders.feedback_layouts[buffer].record_words, kAbsent);
    feedback[buffer].stream = shaders.feedback_layouts[buffer].stream;
  }
  for (const auto [output, buffer, word] : shaders.feedback) {
    auto& [sources, stretches, stream] = feedback[buffer];
    sources.at(word) = row_of(outputs, output);
    if (stretches.empty() || stretches.back().first + stretches.back().count != word) stretches.push_back({word, 0});
    ++stretches.back().count;
  }
}

std::shared_ptr<const Kernels> make_kernels(const pipeline::Shaders& shaders, std::span<const ir::Slot> varyings) {
  return std::make_shared<const Kernels>(shaders, varyings);
}

uint64_t attributes_read(const Kernels& program) { return program.attributes_read; }
bool reads_textures(const Kernels& program) { return program.reads_textures; }
bool chooses_viewports(const Kernels& program) { return program.placement_rows.viewport != kAbsent; }

}  // namespace penumbra::geometry
