// Fog, the alpha test, line stipple, and the accumulation and colour index buffers.
#include <algorithm>

#include "legacy/accumulation.hpp"
#include "legacy/commands/parameters.hpp"
#include "state/draw.hpp"
#include "state/framebuffer_state.hpp"
#include "state/render_state.hpp"

namespace penumbra::api {
namespace {

constexpr GLint kMaxStippleFactor = 256;

void set_fog(Context& ctx, const Parameter& parameter) {
  legacy::FogState& fog = legacy::state_of(ctx).fog;
  switch (parameter.name) {
    case GL_FOG_COLOR:
      return set_uniform_state(ctx, fog.color, parameter.values);
    case GL_FOG_START:
      return set_uniform_state(ctx, fog.start, parameter.scalar());
    case GL_FOG_END:
      return set_uniform_state(ctx, fog.end, parameter.scalar());
    case GL_FOG_INDEX:
      return set_uniform_state(ctx, fog.index, parameter.scalar());
    case GL_FOG_DENSITY:
      if (parameter.scalar() < 0) return ctx.error(GL_INVALID_VALUE, "the density is negative");
      return set_uniform_state(ctx, fog.density, parameter.scalar());
    case GL_FOG_MODE:
      if (!is_among(parameter.enumerant(), {GL_LINEAR, GL_EXP, GL_EXP2})) {
        return ctx.error(GL_INVALID_ENUM, "the value is not a fog mode");
      }
      return set_key_state(ctx, fog.mode, parameter.enumerant());
    case GL_FOG_COORD_SRC:
      if (!is_among(parameter.enumerant(), {GL_FOG_COORD, GL_FRAGMENT_DEPTH})) {
        return ctx.error(GL_INVALID_ENUM, "the value is not a source of fog coordinates");
      }
      return set_key_state(ctx, fog.source, parameter.enumerant());
    default:
      return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of fog that this function sets");
  }
}

}  // namespace

void fog(Context& ctx, Parameter parameter) { set_fog(ctx, parameter); }

void alpha_func(Context& ctx, GLenum func, GLfloat ref) {
  if (func < GL_NEVER || func > GL_ALWAYS) return ctx.error(GL_INVALID_ENUM, "func is not a comparison");
  set_key_state(ctx, legacy::state_of(ctx).color.alpha_function, func);
  set_uniform_state(ctx, legacy::state_of(ctx).color.alpha_reference, ref);
}

void line_stipple(Context& ctx, GLint factor, GLushort pattern) {
  legacy::LineStipple& stipple = legacy::state_of(ctx).line_stipple;
  stipple.factor = std::clamp(factor, 1, kMaxStippleFactor);
  stipple.pattern = pattern;
  ctx.touch(kDirtyRaster);
}

// No framebuffer holds colour indices, so these values can only be read back.
void index_mask(Context& ctx, GLuint mask) { legacy::state_of(ctx).color.index_mask = mask; }
void clear_index(Context& ctx, GLfloat c) { legacy::state_of(ctx).color.clear_index = c; }

void clear_accum(Context& ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  Float4& value = legacy::state_of(ctx).clear_accum = {red, green, blue, alpha};
  for (float& channel : value) channel = std::clamp(channel, -1.0F, 1.0F);
}

void accum(Context& ctx, GLenum op, GLfloat value) {
  if (op < GL_ACCUM || op > GL_ADD) return ctx.error(GL_INVALID_ENUM, "op is not an accumulation operation");
  if (!legacy::has_accumulation_buffer(ctx)) {
    return ctx.error(GL_INVALID_OPERATION, "the framebuffer has no accumulation buffer");
  }
  if (ctx.framebuffers().read->drawable() != ctx.framebuffers().draw->drawable()) {
    return ctx.error(GL_INVALID_OPERATION, "the read and draw framebuffers differ");
  }
  if (legacy::state_of(ctx).render_mode.mode != GL_RENDER || ctx.render().rasterizer_discard) return;
  if (passes_render_condition(ctx)) legacy::accumulate(ctx, op, value);
}

}  // namespace penumbra::api
