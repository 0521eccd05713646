#include "state/draw_checks.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "ir/shader.hpp"
#include "pipeline/state.hpp"
#include "state/buffer.hpp"
#include "state/compatibility.hpp"
#include "state/enumerants.hpp"
#include "state/feedback_state.hpp"
#include "state/framebuffer_state.hpp"
#include "state/primitive_modes.hpp"
#include "state/program.hpp"
#include "state/render_state.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::state {
namespace {

const glsl::GeometryLayout* active_geometry_layout(Context& ctx) {
  const LoadedProgram* program = ctx.programs().active.get();
  return program && program->interface().shader(ir::Stage::kGeometry) ? &program->interface().geometry : nullptr;
}

const ir::Shader* active_shader(Context& ctx, ir::Stage stage) {
  const LoadedProgram* program = ctx.programs().active.get();
  return program ? program->interface().shader(stage).get() : nullptr;
}

// GL 4.6, section 10.1.15; ES 3.2, section 11.2.
bool check_tessellation(Context& ctx, GLenum mode) {
  const bool has_control = active_shader(ctx, ir::Stage::kTessControl) != nullptr;
  if (!active_shader(ctx, ir::Stage::kTessEvaluation))
    return (mode != GL_PATCHES && !has_control) ||
           ctx.fail(GL_INVALID_OPERATION, "patches and control shaders need a tessellation evaluation shader");
  if (ctx.is_es() && !has_control) return ctx.fail(GL_INVALID_OPERATION, "OpenGL ES needs both tessellation shaders");
  return mode == GL_PATCHES || ctx.fail(GL_INVALID_OPERATION, "a tessellation shader takes only GL_PATCHES");
}

// GL 3.3, section 4.1.7.
bool check_dual_source_blending(Context& ctx) {
  const ColorState& color = ctx.render().color;
  const auto uses_second_source = [&](size_t buffer) {
    const BlendFactors& factors = color.factors[buffer];
    return color.blend[buffer] &&
           (is_second_source_factor(factors.source_rgb) || is_second_source_factor(factors.destination_rgb) ||
            is_second_source_factor(factors.source_alpha) || is_second_source_factor(factors.destination_alpha));
  };
  const std::array<GLenum, kMaxDrawBuffers>& buffers = ctx.framebuffers().draw->draw_buffers;
  if (std::all_of(buffers.begin() + 1, buffers.end(), [](GLenum buffer) { return buffer == GL_NONE; })) return true;
  for (size_t buffer = 0; buffer < buffers.size(); ++buffer) {
    if (buffers[buffer] != GL_NONE && uses_second_source(buffer))
      return ctx.fail(GL_INVALID_OPERATION, "blending with a second source colour allows only one draw buffer");
  }
  return true;
}

// ES 3.2, section 15.1.5.
bool check_advanced_blending(Context& ctx) {
  const ColorState& color = ctx.render().color;
  const Framebuffer& framebuffer = *ctx.framebuffers().draw;
  const LoadedProgram* program = ctx.programs().active.get();
  for (size_t buffer = 0; buffer < kMaxDrawBuffers; ++buffer) {
    if (!color.blend[buffer] || framebuffer.draw_buffers[buffer] == GL_NONE) continue;
    const int equation =
        index_in(kBlendEquations, color.equations[buffer].rgb) - static_cast<int>(pipeline::BlendOp::kMultiply);
    if (equation < 0) continue;
    if (framebuffer.draw_buffers[0] == GL_FRONT_AND_BACK ||
        std::any_of(framebuffer.draw_buffers.begin() + 1, framebuffer.draw_buffers.end(),
                    [](GLenum name) { return name != GL_NONE; }))
      return ctx.fail(GL_INVALID_OPERATION, "an advanced blend equation allows only one draw buffer");
    if (!program || !(program->interface().advanced_blends >> equation & 1))
      return ctx.fail(GL_INVALID_OPERATION, "the fragment shader's layout does not support the blend equation");
  }
  return true;
}

// EXT_texture_integer: only a shader can write integers.
bool check_fixed_function_target(Context& ctx, const DrawTarget& target) {
  if (!ctx.is_compat() || target.is_fixed_point || ctx.render().rasterizer_discard) return true;
  const Framebuffer& framebuffer = *ctx.framebuffers().draw;
  for (const int point : framebuffer.draw_attachments()) {
    const Plane plane = framebuffer.plane(point);
    if (plane && plane.format->is_integer()) {
      return ctx.fail(GL_INVALID_OPERATION, "an integer colour buffer needs a fragment shader");
    }
  }
  return true;
}

}  // namespace

bool check_draw_state(Context& ctx, const DrawTarget& target) {
  if (!check_complete(ctx, target.completeness) || !check_dual_source_blending(ctx)) return false;
  if (ctx.is_compat() && !ctx.compatibility().check_assembly_programs(ctx)) return false;
  if (!check_advanced_blending(ctx)) return false;
  const LoadedProgram* program = ctx.programs().active.get();
  if (program && !samplers_agree(program->interface(), program->values.data()))
    return ctx.fail(GL_INVALID_OPERATION, kSamplersDisagree);
  return (program && program->interface().shader(ir::Stage::kFragment)) || check_fixed_function_target(ctx, target);
}

bool check_draw_mode(Context& ctx, GLenum mode) {
  if ((mode_bit(mode) & modes_of(ctx.api())) == 0) return ctx.fail(GL_INVALID_ENUM, "mode is not a kind of primitive");
  if (const char* fault = ctx.programs().pipeline_fault) return ctx.fail(GL_INVALID_OPERATION, fault);
  if (!check_tessellation(ctx, mode)) return false;
  if (mode == GL_PATCHES) mode = tessellated_primitive(ctx);
  if (const glsl::GeometryLayout* geometry = active_geometry_layout(ctx)) {
    constexpr std::array kAccepted{kPointModes, kLineModes, kLineAdjacencyModes, kTriangleModes,
                                   kTriangleAdjacencyModes};
    if ((kAccepted[static_cast<size_t>(geometry->input)] & mode_bit(mode)) == 0) {
      return ctx.fail(GL_INVALID_OPERATION, "the geometry shader takes another kind of primitive");
    }
  }
  // ES 3.0 wants the very same mode, but programs rely on the wider rule of GL and ES 3.2.
  const Feedback& feedback = *ctx.feedback().bound;
  return !feedback.is_recording() || feedback.mode == output_primitive(ctx, mode) ||
         ctx.fail(GL_INVALID_OPERATION, "transform feedback is recording another kind of primitive");
}

bool check_bound_arrays(Context& ctx) {
  const VertexArray& arrays = *ctx.vertices().bound;
  if (ctx.is_core() && arrays.name == 0) return ctx.fail(GL_INVALID_OPERATION, "no vertex array object is bound");
  for (uint32_t rest = arrays.enabled; rest != 0; rest &= rest - 1) {
    const Buffer* buffer = arrays.arrays[std::countr_zero(rest)].buffer.get();
    if (buffer && buffer->is_locked())
      return ctx.fail(GL_INVALID_OPERATION, "the buffer of an enabled array is mapped");
  }
  return true;
}

GLenum tessellated_primitive(Context& ctx) {
  const ir::Layout& layout = active_shader(ctx, ir::Stage::kTessEvaluation)->layout;
  return layout.point_mode ? GL_POINTS : layout.domain == ir::TessDomain::kIsolines ? GL_LINES : GL_TRIANGLES;
}

GLenum output_primitive(Context& ctx, GLenum mode) {
  if (mode == GL_PATCHES) mode = tessellated_primitive(ctx);
  constexpr std::array<GLenum, 3> kOutputs{GL_POINTS, GL_LINES, GL_TRIANGLES};
  const glsl::GeometryLayout* geometry = active_geometry_layout(ctx);
  return geometry ? kOutputs[static_cast<size_t>(geometry->output)] : basic_primitive(mode);
}

}  // namespace penumbra::state
