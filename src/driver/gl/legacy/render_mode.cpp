// Writes hit records and feedback tokens.
#include "legacy/render_mode.hpp"

#include <algorithm>
#include <limits>

#include "legacy/legacy_state.hpp"
#include "legacy/program_key.hpp"
#include "state/render_state.hpp"

namespace penumbra::legacy {
namespace {

const float* vertex_values(const pipeline::CapturedPrimitive& primitive, int index) {
  return &primitive.values[primitive.values.size() / primitive.vertex_count * index];
}

GLuint hit_depth(float depth) {
  return static_cast<GLuint>(std::clamp(double{depth}, 0.0, 1.0) * std::numeric_limits<GLuint>::max());
}

void feed_vertex(RenderModeState& state, const RasterPosition& vertex) {
  const GLenum type = state.feedback_type;
  const int coordinates = type == GL_2D ? 2 : type == GL_4D_COLOR_TEXTURE ? 4 : 3;
  for (int i = 0; i < coordinates; ++i) state.feedback.push(vertex.window[i]);
  if (type == GL_2D || type == GL_3D) return;
  for (const float channel : vertex.color) state.feedback.push(channel);
  if (type == GL_3D_COLOR) return;
  for (const float coordinate : vertex.tex_coords[0]) state.feedback.push(coordinate);
}

bool faces_back(Context& ctx, const pipeline::CapturedPrimitive& polygon) {
  float area = 0;
  for (int i = 0; i < polygon.vertex_count; ++i) {
    const float* from = vertex_values(polygon, i);
    const float* to = vertex_values(polygon, (i + 1) % polygon.vertex_count);
    area += from[0] * to[1] - to[0] * from[1];
  }
  const RenderState& render = ctx.render();
  return (area > 0) != ((render.polygon.front_face == GL_CCW) == (render.clip.origin == GL_LOWER_LEFT));
}

void feed_primitive(Context& ctx, const pipeline::CapturedPrimitive& primitive) {
  RenderModeState& state = state_of(ctx).render_mode;
  const int count = primitive.vertex_count;
  const GLenum line_token = primitive.resets_stipple ? GL_LINE_RESET_TOKEN : GL_LINE_TOKEN;
  state.feedback.push(static_cast<float>(count == 1 ? GL_POINT_TOKEN : count == 2 ? line_token : GL_POLYGON_TOKEN));
  if (count > 2) state.feedback.push(static_cast<float>(count));
  const bool back = count > 2 && has_two_sided_color(ctx) && faces_back(ctx, primitive);
  for (int i = 0; i < count; ++i) feed_vertex(state, captured_vertex(primitive, i, back));
}

}  // namespace

void note_hit(RenderModeState& state, float depth) {
  state.nearest = state.has_hit ? std::min(state.nearest, depth) : depth;
  state.farthest = state.has_hit ? std::max(state.farthest, depth) : depth;
  state.has_hit = true;
}

void flush_hits(RenderModeState& state) {
  if (!state.has_hit) return;
  state.selection.push(static_cast<GLuint>(state.names.size()));
  state.selection.push(hit_depth(state.nearest));
  state.selection.push(hit_depth(state.farthest));
  for (const GLuint name : state.names) state.selection.push(name);
  ++state.hits;
  state.has_hit = false;
}

RasterPosition captured_vertex(const pipeline::CapturedPrimitive& primitive, int index, bool back_colors) {
  const float* values = vertex_values(primitive, index);
  const auto four = [](const float* first) { return Float4{first[0], first[1], first[2], first[3]}; };
  const auto varying = [values](int slot) { return values + 4 + (slot - fixedfn::kFirstCaptured); };
  RasterPosition vertex{
      .window = four(values),
      .distance = *varying(ir::slot::kFogCoord),
      .color = four(varying(back_colors ? ir::slot::kBackColor : ir::slot::kFrontColor)),
      .secondary_color = four(varying(back_colors ? ir::slot::kBackSecondaryColor : ir::slot::kFrontSecondaryColor))};
  for (int set = 0; set < kMaxTextureUnits; ++set)
    vertex.tex_coords[set] = four(varying(ir::slot::kTexCoord + 4 * set));
  return vertex;
}

void report_primitives(Context& ctx, std::span<const pipeline::CapturedPrimitive> primitives) {
  RenderModeState& state = state_of(ctx).render_mode;
  for (const pipeline::CapturedPrimitive& primitive : primitives) {
    if (state.mode == GL_FEEDBACK) {
      feed_primitive(ctx, primitive);
    } else {
      for (int i = 0; i < primitive.vertex_count; ++i) note_hit(state, vertex_values(primitive, i)[2]);
    }
  }
}

bool report_pixel_command(Context& ctx, GLenum token) {
  RenderModeState& state = state_of(ctx).render_mode;
  if (state.mode == GL_FEEDBACK) {
    state.feedback.push(static_cast<float>(token));
    feed_vertex(state, state_of(ctx).raster);
  }
  return state.mode != GL_RENDER;
}

}  // namespace penumbra::legacy
