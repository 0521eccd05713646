// Turns a linked program into the kernels that draws run.
#include "state/executable.hpp"

#include <array>
#include <atomic>
#include <utility>

#include "exec/program.hpp"
#include "glsl/program.hpp"
#include "ir/shader.hpp"
#include "pipeline/draw.hpp"

namespace penumbra::state {
namespace {

pipeline::Shaders describe_shaders(const glsl::LinkedProgram& program) {
  using pipeline::Primitive;
  constexpr std::array kInputs{Primitive::kPoints, Primitive::kLines, Primitive::kLinesAdjacency, Primitive::kTriangles,
                               Primitive::kTrianglesAdjacency};
  constexpr std::array kOutputs{Primitive::kPoints, Primitive::kLineStrip, Primitive::kTriangleStrip};

  pipeline::Shaders shaders;
  shaders.vertex = program.shader(ir::Stage::kVertex);
  shaders.control = program.shader(ir::Stage::kTessControl);
  shaders.evaluation = program.shader(ir::Stage::kTessEvaluation);
  shaders.geometry = program.shader(ir::Stage::kGeometry);
  shaders.fragment = program.shader(ir::Stage::kFragment);
  shaders.interpolation = program.interpolation;
  for (const glsl::FeedbackVarying& varying : program.feedback) {
    auto word = static_cast<uint16_t>(varying.byte_offset / 4);
    for (const ir::Slot slot : varying.slots)
      shaders.feedback.push_back({slot, static_cast<uint8_t>(varying.buffer), word++});
  }
  for (size_t buffer = 0; buffer < program.feedback_buffers.size(); ++buffer) {
    const auto [stride_bytes, stream] = program.feedback_buffers[buffer];
    shaders.feedback_layouts[buffer] = {static_cast<uint16_t>(stride_bytes / 4), static_cast<uint8_t>(stream)};
  }
  shaders.geometry_input = kInputs[static_cast<size_t>(program.geometry.input)];
  shaders.geometry_output = kOutputs[static_cast<size_t>(program.geometry.output)];
  shaders.geometry_max_vertices = static_cast<int>(program.geometry.max_vertices);
  shaders.broadcast_color = program.broadcasts_color;
  shaders.frag_coord_upper_left = program.origin_upper_left;
  shaders.frag_coord_integer = program.pixel_center_integer;
  return shaders;
}

uint32_t find_attributes_read(const ir::Shader* vertex) {
  uint32_t attributes = 0;
  for (int word = 0; vertex && word < 4 * ir::kAttributesWithHalves; ++word) {
    if (vertex->reads[ir::slot::kAttribute + word]) attributes |= 1U << (word / 4 % ir::kAttributes);
  }
  return attributes;
}

}  // namespace

const std::shared_ptr<const exec::DrawKernels>& Executable::code() const {
  const std::scoped_lock lock(mutex_);
  if (!code_) code_ = exec::make_draw_kernels(describe_shaders(*linked));
  return code_;
}

const std::shared_ptr<const compute::ComputeKernel>& Executable::compute_code() const {
  const std::scoped_lock lock(mutex_);
  if (!compute_code_) compute_code_ = exec::make_compute_kernel(*linked->shader(ir::Stage::kCompute));
  return compute_code_;
}

std::shared_ptr<const Executable> make_executable(std::shared_ptr<const glsl::LinkedProgram> linked) {
  static constinit std::atomic<uint64_t> last_id = 0;
  auto executable = std::make_shared<Executable>();
  executable->id = ++last_id;
  executable->attributes_read = find_attributes_read(linked->shader(ir::Stage::kVertex).get());
  executable->linked = std::move(linked);
  return executable;
}

}  // namespace penumbra::state
