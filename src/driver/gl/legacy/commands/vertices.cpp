// glBegin, glEnd and the commands between them: GL 3.3 compatibility, sections 2.6, 2.7 and 2.11.
#include "legacy/commands/vertices.hpp"

#include <bit>

#include "legacy/commands/parameters.hpp"
#include "legacy/display_list.hpp"
#include "legacy/immediate.hpp"
#include "legacy/plug_in.hpp"

namespace penumbra::api {
namespace {

legacy::ListCompiler& open_list(Context& ctx) { return *legacy::state_of(ctx).compiler; }

// -1 for a unit that has none.
int tex_coord_attribute(GLenum unit) {
  return unit - GL_TEXTURE0 < ir::kTexCoordSets ? ir::kTexCoordAttribute + static_cast<int>(unit - GL_TEXTURE0) : -1;
}

Float4 edge_flag_value(GLboolean flag) { return {flag ? 1.0F : 0.0F, 0, 0, 1}; }

void refuse_attribute_index(Context& ctx) { ctx.error(GL_INVALID_VALUE, "index is not below GL_MAX_VERTEX_ATTRIBS"); }

template <typename Number>
void draw_rectangle(Context& ctx, Number x1, Number y1, Number x2, Number y2) {
  const auto corner = [&](Number x, Number y) {
    legacy::add_vertex(ctx, {static_cast<float>(x), static_cast<float>(y), 0, 1});
  };
  legacy::begin_primitive(ctx, GL_POLYGON);
  if (!legacy::is_inside_primitive(ctx)) return;
  corner(x1, y1);
  corner(x2, y1);
  corner(x2, y2);
  corner(x1, y2);
  legacy::end_primitive(ctx);
}

}  // namespace

void begin(Context& ctx, GLenum mode) { legacy::begin_primitive(ctx, mode); }
void end(Context& ctx) { legacy::end_primitive(ctx); }
void vertex(Context& ctx, Float4 value) { legacy::add_vertex(ctx, value); }
void normal(Context& ctx, Float4 value) { legacy::set_attribute(ctx, ir::kNormalAttribute, value); }
void color(Context& ctx, Float4 value) { legacy::set_attribute(ctx, ir::kColorAttribute, value); }
void secondary_color(Context& ctx, Float4 value) { legacy::set_attribute(ctx, ir::kSecondaryColorAttribute, value); }
void fog_coord(Context& ctx, Float4 value) { legacy::set_attribute(ctx, ir::kFogCoordAttribute, value); }
void tex_coord(Context& ctx, Float4 value) { legacy::set_attribute(ctx, ir::kTexCoordAttribute, value); }
void edge_flag(Context& ctx, GLboolean flag) {
  legacy::set_attribute(ctx, ir::kEdgeFlagAttribute, edge_flag_value(flag));
}
void edge_flagv(Context& ctx, const GLboolean* flag) { edge_flag(ctx, *flag); }
void index(Context& ctx, Float4 value) { legacy::state_of(ctx).current_index = value[0]; }

void multi_tex_coord(Context& ctx, GLenum target, Float4 value) {
  const int attribute = tex_coord_attribute(target);
  if (attribute < 0) return ctx.error(GL_INVALID_ENUM, "target is not a unit that has texture coordinates");
  legacy::set_attribute(ctx, attribute, value);
}

// What is an error here, or depends on who calls the list, is kept as a plain command.
void record_begin(Context& ctx, GLenum mode) {
  if (legacy::is_primitive_mode(mode) && !open_list(ctx).in_primitive()) return open_list(ctx).begin(mode);
  record_call(ctx, Gating::kPerVertex, &legacy::begin_primitive, mode);
}

void record_end(Context& ctx) {
  if (open_list(ctx).in_primitive()) return open_list(ctx).end();
  record_call(ctx, Gating::kPerVertex, &legacy::end_primitive);
}

void record_attribute(Context& ctx, int attribute, Float4 value) {
  if (attribute != 0) return open_list(ctx).attribute(attribute, value);
  if (open_list(ctx).in_primitive()) return open_list(ctx).vertex(value);
  record_call(ctx, Gating::kPerVertex, &legacy::set_generic_attribute, attribute, value);
}

void record_vertex(Context& ctx, Float4 value) { record_attribute(ctx, 0, value); }
void record_normal(Context& ctx, Float4 value) { record_attribute(ctx, ir::kNormalAttribute, value); }
void record_color(Context& ctx, Float4 value) { record_attribute(ctx, ir::kColorAttribute, value); }
void record_secondary_color(Context& ctx, Float4 value) { record_attribute(ctx, ir::kSecondaryColorAttribute, value); }
void record_fog_coord(Context& ctx, Float4 value) { record_attribute(ctx, ir::kFogCoordAttribute, value); }
void record_tex_coord(Context& ctx, Float4 value) { record_attribute(ctx, ir::kTexCoordAttribute, value); }
void record_edge_flag(Context& ctx, GLboolean flag) {
  record_attribute(ctx, ir::kEdgeFlagAttribute, edge_flag_value(flag));
}
void record_edge_flagv(Context& ctx, const GLboolean* flag) { record_edge_flag(ctx, *flag); }

void record_multi_tex_coord(Context& ctx, GLenum target, Float4 value) {
  const int attribute = tex_coord_attribute(target);
  if (attribute < 0) return record_call(ctx, Gating::kPerVertex, &multi_tex_coord, target, value);
  record_attribute(ctx, attribute, value);
}

void record_vertex_attrib(Context& ctx, GLuint index, Float4 value) {
  if (index >= kMaxVertexAttribs) return record_call(ctx, Gating::kPerVertex, &refuse_attribute_index);
  record_attribute(ctx, static_cast<int>(index), value);
}

void record_vertex_attrib_i(Context& ctx, GLuint index, Int4 value) {
  record_vertex_attrib(ctx, index, std::bit_cast<Float4>(value));
}

void rectf(Context& ctx, GLfloat x1, GLfloat y1, GLfloat x2, GLfloat y2) { draw_rectangle(ctx, x1, y1, x2, y2); }
void rectd(Context& ctx, GLdouble x1, GLdouble y1, GLdouble x2, GLdouble y2) { draw_rectangle(ctx, x1, y1, x2, y2); }
void recti(Context& ctx, GLint x1, GLint y1, GLint x2, GLint y2) { draw_rectangle(ctx, x1, y1, x2, y2); }
void rects(Context& ctx, GLshort x1, GLshort y1, GLshort x2, GLshort y2) { draw_rectangle(ctx, x1, y1, x2, y2); }
void rectfv(Context& ctx, const GLfloat* v1, const GLfloat* v2) { draw_rectangle(ctx, v1[0], v1[1], v2[0], v2[1]); }
void rectdv(Context& ctx, const GLdouble* v1, const GLdouble* v2) { draw_rectangle(ctx, v1[0], v1[1], v2[0], v2[1]); }
void rectiv(Context& ctx, const GLint* v1, const GLint* v2) { draw_rectangle(ctx, v1[0], v1[1], v2[0], v2[1]); }
void rectsv(Context& ctx, const GLshort* v1, const GLshort* v2) { draw_rectangle(ctx, v1[0], v1[1], v2[0], v2[1]); }

}  // namespace penumbra::api
