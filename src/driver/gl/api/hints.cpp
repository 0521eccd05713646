#include "api/hints.hpp"

#include "state/enumerants.hpp"
#include "state/render_state.hpp"

namespace penumbra::api {

GLenum* find_hint(Context& ctx, GLenum target) {
  HintState& hints = ctx.render().hints;
  switch (target) {
    case GL_FRAGMENT_SHADER_DERIVATIVE_HINT:
      return &hints.derivative;
    case GL_GENERATE_MIPMAP_HINT:
      return ctx.is_core() ? nullptr : &hints.generate_mipmap;
    case GL_LINE_SMOOTH_HINT:
      return ctx.is_es() ? nullptr : &hints.line_smooth;
    case GL_POLYGON_SMOOTH_HINT:
      return ctx.is_es() ? nullptr : &hints.polygon_smooth;
    case GL_TEXTURE_COMPRESSION_HINT:
      return ctx.is_es() ? nullptr : &hints.texture_compression;
    case GL_FOG_HINT:
      return ctx.is_compat() ? &hints.fog : nullptr;
    case GL_PERSPECTIVE_CORRECTION_HINT:
      return ctx.is_compat() ? &hints.perspective_correction : nullptr;
    case GL_POINT_SMOOTH_HINT:
      return ctx.is_compat() ? &hints.point_smooth : nullptr;
    default:
      return nullptr;
  }
}

void hint(Context& ctx, GLenum target, GLenum mode) {
  GLenum* setting = find_hint(ctx, target);
  if (!setting) return ctx.error(GL_INVALID_ENUM, "target is not a hint");
  if (!is_among(mode, {GL_DONT_CARE, GL_FASTEST, GL_NICEST})) {
    return ctx.error(GL_INVALID_ENUM, "mode is not GL_FASTEST, GL_NICEST or GL_DONT_CARE");
  }
  *setting = mode;
}

}  // namespace penumbra::api
