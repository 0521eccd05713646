// What the tessellator takes from the context: GL 4.6, sections 10.1.15 and 11.2.2.
#include <algorithm>

#include "api/recording.hpp"
#include "api/setters.hpp"

namespace penumbra::api {

void patch_parameteri(Context& ctx, GLenum pname, GLint value) {
  if (pname != GL_PATCH_VERTICES) return ctx.error(GL_INVALID_ENUM, "pname is not GL_PATCH_VERTICES");
  if (value < 1 || value > kMaxPatchVertices)
    return ctx.error(GL_INVALID_VALUE, "a patch has from 1 to GL_MAX_PATCH_VERTICES vertices");
  ctx.render().patch.vertices = value;
}

void patch_parameterfv(Context& ctx, GLenum pname, const GLfloat* values) {
  if (pname != GL_PATCH_DEFAULT_OUTER_LEVEL && pname != GL_PATCH_DEFAULT_INNER_LEVEL)
    return ctx.error(GL_INVALID_ENUM, "pname is not that of the default levels");
  const std::span<float> levels = ctx.render().patch.levels_named(pname);
  std::copy_n(values, levels.size(), levels.begin());
  ctx.touch(kDirtyRaster);
}

void record_patch_parameterfv(Context& ctx, GLenum pname, const GLfloat* values) {
  const GLsizei count = pname == GL_PATCH_DEFAULT_OUTER_LEVEL ? 4 : pname == GL_PATCH_DEFAULT_INNER_LEVEL ? 2 : 0;
  record_call(ctx, Gating::kOutsidePrimitives, &patch_parameterfv, pname, keep(values, count));
}

}  // namespace penumbra::api
