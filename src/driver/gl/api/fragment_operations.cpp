// The state of the per-fragment operations and the write masks: GL 3.3, sections 4.1 and 4.2.2.
#include <cstdint>

#include "api/setters.hpp"
#include "state/enumerants.hpp"

namespace penumbra::api {
namespace {

bool check_test_function(Context& ctx, GLenum function) {
  return (function >= GL_NEVER && function <= GL_ALWAYS) || ctx.fail(GL_INVALID_ENUM, "func is not a comparison");
}

bool is_blend_factor(GLenum factor) { return index_in(kBlendFactors, factor) >= 0; }

void set_blend_factors(Context& ctx, std::span<BlendFactors> buffers, const BlendFactors& factors) {
  for (const GLenum factor :
       {factors.source_rgb, factors.destination_rgb, factors.source_alpha, factors.destination_alpha}) {
    if (!is_blend_factor(factor)) return ctx.error(GL_INVALID_ENUM, "an argument is not a blend factor");
  }
  for (BlendFactors& setting : buffers) change(ctx, setting, factors, kDirtyFragment);
}

// Without `alpha` the one equation serves for both, and may be an advanced one.
void set_blend_equations(Context& ctx, std::span<BlendEquations> buffers, GLenum rgb,
                         std::optional<GLenum> alpha = {}) {
  const BlendEquations equations{rgb, alpha.value_or(rgb)};
  for (const GLenum equation : {equations.rgb, equations.alpha}) {
    const int index = index_in(kBlendEquations, equation);
    if (index < 0 || (index >= kFirstAdvancedEquation && (alpha || !ctx.has(Feature::kBlendEquationAdvanced))))
      return ctx.error(GL_INVALID_ENUM, "mode is not a blend equation that this function takes");
  }
  for (BlendEquations& setting : buffers) change(ctx, setting, equations, kDirtyFragment);
}

uint8_t color_mask_bits(GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha) {
  return (red ? 1 : 0) | (green ? 2 : 0) | (blue ? 4 : 0) | (alpha ? 8 : 0);
}

}  // namespace

void sample_coverage(Context& ctx, GLfloat value, GLboolean invert) {
  change(ctx, ctx.render().multisample.coverage, clamp_to_unit(value), kDirtyFragment);
  change(ctx, ctx.render().multisample.coverage_invert, invert != GL_FALSE, kDirtyFragment);
}

void min_sample_shading(Context& ctx, GLfloat share) {
  change(ctx, ctx.render().multisample.min_sample_shading, clamp_to_unit(share), kDirtyFragment);
}

void sample_maski(Context& ctx, GLuint word, GLbitfield mask) {
  if (word != 0) return ctx.error(GL_INVALID_VALUE, "the sample mask has only one word");
  change(ctx, ctx.render().multisample.mask, mask, kDirtyFragment);
}

void stencil_func_separate(Context& ctx, GLenum face, GLenum function, GLint reference, GLuint mask) {
  if (!check_test_function(ctx, function)) return;
  for (StencilFace& side : select_faces(ctx, ctx.render().stencil.faces, face)) {
    change(ctx, side.function, function, kDirtyFragment);
    change(ctx, side.reference, reference, kDirtyFragment);
    change(ctx, side.value_mask, mask, kDirtyFragment);
  }
}

void stencil_op_separate(Context& ctx, GLenum face, GLenum fail, GLenum depth_fail, GLenum pass) {
  for (const GLenum op : {fail, depth_fail, pass}) {
    if (index_in(kStencilOps, op) < 0) return ctx.error(GL_INVALID_ENUM, "an argument is not a stencil operation");
  }
  for (StencilFace& side : select_faces(ctx, ctx.render().stencil.faces, face)) {
    change(ctx, side.fail, fail, kDirtyFragment);
    change(ctx, side.depth_fail, depth_fail, kDirtyFragment);
    change(ctx, side.pass, pass, kDirtyFragment);
  }
}

void stencil_mask_separate(Context& ctx, GLenum face, GLuint mask) {
  for (StencilFace& side : select_faces(ctx, ctx.render().stencil.faces, face))
    change(ctx, side.write_mask, mask, kDirtyFragment);
}

void stencil_func(Context& ctx, GLenum function, GLint reference, GLuint mask) {
  stencil_func_separate(ctx, GL_FRONT_AND_BACK, function, reference, mask);
}

void stencil_op(Context& ctx, GLenum fail, GLenum depth_fail, GLenum pass) {
  stencil_op_separate(ctx, GL_FRONT_AND_BACK, fail, depth_fail, pass);
}

void stencil_mask(Context& ctx, GLuint mask) { stencil_mask_separate(ctx, GL_FRONT_AND_BACK, mask); }

void depth_func(Context& ctx, GLenum function) {
  if (check_test_function(ctx, function)) change(ctx, ctx.render().depth.function, function, kDirtyFragment);
}

void depth_mask(Context& ctx, GLboolean flag) {
  change(ctx, ctx.render().depth.write, flag != GL_FALSE, kDirtyFragment);
}

void depth_bounds_ext(Context& ctx, GLclampd lowest, GLclampd highest) {
  if (lowest > highest) return ctx.error(GL_INVALID_VALUE, "zmin is greater than zmax");
  change(ctx, ctx.render().depth.bounds, {clamp_to_unit(lowest), clamp_to_unit(highest)}, kDirtyFragment);
}

void blend_func_separate(Context& ctx, GLenum source_rgb, GLenum destination_rgb, GLenum source_alpha,
                         GLenum destination_alpha) {
  set_blend_factors(ctx, ctx.render().color.factors, {source_rgb, destination_rgb, source_alpha, destination_alpha});
}

void blend_func_separatei(Context& ctx, GLuint buffer, GLenum source_rgb, GLenum destination_rgb, GLenum source_alpha,
                          GLenum destination_alpha) {
  set_blend_factors(ctx, select_index(ctx, ctx.render().color.factors, buffer),
                    {source_rgb, destination_rgb, source_alpha, destination_alpha});
}

void blend_funci(Context& ctx, GLuint buffer, GLenum source, GLenum destination) {
  blend_func_separatei(ctx, buffer, source, destination, source, destination);
}

void blend_func(Context& ctx, GLenum source, GLenum destination) {
  blend_func_separate(ctx, source, destination, source, destination);
}

void blend_equation(Context& ctx, GLenum mode) { set_blend_equations(ctx, ctx.render().color.equations, mode); }

void blend_equation_separate(Context& ctx, GLenum rgb, GLenum alpha) {
  set_blend_equations(ctx, ctx.render().color.equations, rgb, alpha);
}

void blend_equationi(Context& ctx, GLuint buffer, GLenum mode) {
  set_blend_equations(ctx, select_index(ctx, ctx.render().color.equations, buffer), mode);
}

void blend_equation_separatei(Context& ctx, GLuint buffer, GLenum rgb, GLenum alpha) {
  set_blend_equations(ctx, select_index(ctx, ctx.render().color.equations, buffer), rgb, alpha);
}

// Fragments are always blended in order, and a draw always samples what earlier ones drew.
void blend_barrier(Context& /*ctx*/) {}
void texture_barrier(Context& /*ctx*/) {}

void blend_color(Context& ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  change(ctx, ctx.render().color.blend_color, {red, green, blue, alpha}, kDirtyFragment);
}

void logic_op(Context& ctx, GLenum opcode) {
  if (opcode < GL_CLEAR || opcode > GL_SET) return ctx.error(GL_INVALID_ENUM, "opcode is not a logical operation");
  change(ctx, ctx.render().color.logic_op, opcode, kDirtyFragment);
}

void color_mask(Context& ctx, GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha) {
  for (uint8_t& mask : ctx.render().color.write_masks)
    change(ctx, mask, color_mask_bits(red, green, blue, alpha), kDirtyFragment);
}

void color_maski(Context& ctx, GLuint index, GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha) {
  for (uint8_t& mask : select_index(ctx, ctx.render().color.write_masks, index))
    change(ctx, mask, color_mask_bits(red, green, blue, alpha), kDirtyFragment);
}

}  // namespace penumbra::api
