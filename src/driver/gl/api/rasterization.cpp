// The state between the vertex stages and the fragment shader: GL 3.3, sections 2.13 to 3.6.
#include <algorithm>
#include <array>

#include "api/setters.hpp"
#include "api/variants.hpp"
#include "state/compatibility.hpp"
#include "state/enumerants.hpp"

namespace penumbra::api {
void primitive_bounding_box(Context& ctx, GLfloat x0, GLfloat y0, GLfloat z0, GLfloat w0, GLfloat x1, GLfloat y1,
                            GLfloat z1, GLfloat w1) {
  ctx.render().bounding_box = {x0, y0, z0, w0, x1, y1, z1, w1};
}

void clip_control(Context& ctx, GLenum origin, GLenum depth) {
  if (!is_among(origin, {GL_LOWER_LEFT, GL_UPPER_LEFT})) {
    return ctx.error(GL_INVALID_ENUM, "origin is not GL_LOWER_LEFT or GL_UPPER_LEFT");
  }
  if (!is_among(depth, {GL_NEGATIVE_ONE_TO_ONE, GL_ZERO_TO_ONE})) {
    return ctx.error(GL_INVALID_ENUM, "depth is not GL_NEGATIVE_ONE_TO_ONE or GL_ZERO_TO_ONE");
  }
  change(ctx, ctx.render().clip.origin, origin, kDirtyRaster);
  change(ctx, ctx.render().clip.depth_mode, depth, kDirtyRaster);
}

void provoking_vertex(Context& ctx, GLenum mode) {
  if (!is_among(mode, {GL_FIRST_VERTEX_CONVENTION, GL_LAST_VERTEX_CONVENTION})) {
    return ctx.error(GL_INVALID_ENUM, "mode is not a vertex convention");
  }
  change(ctx, ctx.render().provoking_vertex, mode, kDirtyRaster);
}

void point_size(Context& ctx, GLfloat size) {
  if (!(size > 0)) return ctx.error(GL_INVALID_VALUE, "size is not positive");
  change(ctx, ctx.render().point.size, size, kDirtyRaster);
}

void point_parameter(Context& ctx, Parameter parameter) {
  const GLenum pname = parameter.name;
  const Float4& values = parameter.values;
  PointState& point = ctx.render().point;
  if (pname == GL_POINT_FADE_THRESHOLD_SIZE) {
    if (!(values[0] >= 0)) return ctx.error(GL_INVALID_VALUE, "the size is negative");
    change(ctx, point.fade_threshold, values[0], kDirtyRaster);
  } else if (pname == GL_POINT_SPRITE_COORD_ORIGIN) {
    if (values[0] != GL_LOWER_LEFT && values[0] != GL_UPPER_LEFT) {
      return ctx.error(GL_INVALID_ENUM, "the origin is not GL_LOWER_LEFT or GL_UPPER_LEFT");
    }
    change(ctx, point.sprite_origin, static_cast<GLenum>(values[0]), kDirtyRaster);
  } else if (!ctx.is_compat() || !ctx.compatibility().set_point_parameter(ctx, pname, values.data())) {
    ctx.error(GL_INVALID_ENUM, "pname is not a parameter of points");
  }
}

void line_width(Context& ctx, GLfloat width) {
  if (!(width > 0)) return ctx.error(GL_INVALID_VALUE, "width is not positive");
  if (width > 1 && ctx.is_core() && ctx.config().forward_compatible) {
    return ctx.error(GL_INVALID_VALUE, "a forward-compatible context has no wide lines");
  }
  change(ctx, ctx.render().line.width, width, kDirtyRaster);
}

void cull_face(Context& ctx, GLenum mode) {
  if (!is_among(mode, {GL_FRONT, GL_BACK, GL_FRONT_AND_BACK})) {
    return ctx.error(GL_INVALID_ENUM, "mode is not GL_FRONT, GL_BACK or GL_FRONT_AND_BACK");
  }
  change(ctx, ctx.render().polygon.cull_face, mode, kDirtyRaster);
}

void front_face(Context& ctx, GLenum mode) {
  if (!is_among(mode, {GL_CW, GL_CCW})) return ctx.error(GL_INVALID_ENUM, "mode is not GL_CW or GL_CCW");
  change(ctx, ctx.render().polygon.front_face, mode, kDirtyRaster);
}

void polygon_mode(Context& ctx, GLenum face, GLenum mode) {
  if (!is_among(mode, {GL_POINT, GL_LINE, GL_FILL}))
    return ctx.error(GL_INVALID_ENUM, "mode is not GL_POINT, GL_LINE or GL_FILL");
  if (ctx.is_core() && face != GL_FRONT_AND_BACK) return ctx.error(GL_INVALID_ENUM, "face is not GL_FRONT_AND_BACK");
  for (GLenum& setting : select_faces(ctx, ctx.render().polygon.mode, face)) change(ctx, setting, mode, kDirtyRaster);
}

void polygon_offset_clamp(Context& ctx, GLfloat factor, GLfloat units, GLfloat clamp) {
  PolygonState& polygon = ctx.render().polygon;
  change(ctx, polygon.offset_factor, factor, kDirtyRaster);
  change(ctx, polygon.offset_units, units, kDirtyRaster);
  change(ctx, polygon.offset_clamp, clamp, kDirtyRaster);
}

void polygon_offset(Context& ctx, GLfloat factor, GLfloat units) { polygon_offset_clamp(ctx, factor, units, 0); }

}  // namespace penumbra::api
