// The compatibility profile's answers to glGet and glGetPointerv.
#include <algorithm>
#include <array>
#include <optional>

#include "legacy/accumulation.hpp"
#include "legacy/display_list.hpp"
#include "legacy/legacy_state.hpp"
#include "legacy/plug_in.hpp"
#include "state/buffer.hpp"
#include "state/framebuffer_state.hpp"
#include "state/state_value.hpp"
#include "state/texture_state.hpp"

namespace penumbra::legacy {
namespace {

// GL_NONE where an array has no such state.
struct ArrayNames {
  GLenum capability, size, type, stride, buffer, pointer;
};

#define PENUMBRA_ARRAY_NAMES(array, size, type) \
  ArrayNames { array, size, type, array##_STRIDE, array##_BUFFER_BINDING, array##_POINTER }
constexpr std::array kArrayNames{
    PENUMBRA_ARRAY_NAMES(GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_SIZE, GL_VERTEX_ARRAY_TYPE),
    PENUMBRA_ARRAY_NAMES(GL_NORMAL_ARRAY, GL_NONE, GL_NORMAL_ARRAY_TYPE),
    PENUMBRA_ARRAY_NAMES(GL_COLOR_ARRAY, GL_COLOR_ARRAY_SIZE, GL_COLOR_ARRAY_TYPE),
    PENUMBRA_ARRAY_NAMES(GL_SECONDARY_COLOR_ARRAY, GL_SECONDARY_COLOR_ARRAY_SIZE, GL_SECONDARY_COLOR_ARRAY_TYPE),
    PENUMBRA_ARRAY_NAMES(GL_FOG_COORD_ARRAY, GL_NONE, GL_FOG_COORD_ARRAY_TYPE),
    PENUMBRA_ARRAY_NAMES(GL_EDGE_FLAG_ARRAY, GL_NONE, GL_NONE),
    PENUMBRA_ARRAY_NAMES(GL_INDEX_ARRAY, GL_NONE, GL_INDEX_ARRAY_TYPE),
    PENUMBRA_ARRAY_NAMES(GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_SIZE, GL_TEXTURE_COORD_ARRAY_TYPE),
};
#undef PENUMBRA_ARRAY_NAMES

bool get_array_state(Context& ctx, GLenum pname, StateValue& value) {
  if (pname == GL_NONE) return false;
  for (const ArrayNames& names : kArrayNames) {
    const AttributeArray& array = ctx.vertices().bound->arrays[client_array(ctx, names.capability)];
    if (pname == names.size) return value.set(array.format.size);
    if (pname == names.type) return value.set(array.format.type);
    if (pname == names.stride) return value.set(array.stride);
    if (pname == names.buffer) return value.set(array.buffer ? array.buffer->name : 0);
  }
  // GL_EXT_vertex_array's counts are hints, which we drop.
  constexpr std::array<GLenum, 6> kCounts{GL_VERTEX_ARRAY_COUNT_EXT,        GL_NORMAL_ARRAY_COUNT_EXT,
                                          GL_COLOR_ARRAY_COUNT_EXT,         GL_INDEX_ARRAY_COUNT_EXT,
                                          GL_TEXTURE_COORD_ARRAY_COUNT_EXT, GL_EDGE_FLAG_ARRAY_COUNT_EXT};
  return std::find(kCounts.begin(), kCounts.end(), pname) != kCounts.end() && value.set(0);
}

// Null after an error.
const MatrixStack* current_stack(Context& ctx) {
  const LegacyState& state = state_of(ctx);
  const GLenum mode = state.transform.matrix_mode;
  if (mode == GL_MODELVIEW || mode == GL_PROJECTION)
    return mode == GL_MODELVIEW ? &state.model_view : &state.projection;
  if (mode != GL_TEXTURE) return &state.assembly.matrices[mode - GL_MATRIX0_ARB];
  const int unit = active_fixed_unit(ctx);
  return unit < 0 ? nullptr : &state.texture_matrices[unit];
}

bool get_assembly_state(Context& ctx, GLenum pname, StateValue& value) {
  if (pname == GL_PROGRAM_ERROR_POSITION_ARB) return value.set(state_of(ctx).assembly.error_position);
  if (pname != GL_CURRENT_MATRIX_ARB && pname != GL_TRANSPOSE_CURRENT_MATRIX_ARB &&
      pname != GL_CURRENT_MATRIX_STACK_DEPTH_ARB)
    return false;
  const MatrixStack* stack = current_stack(ctx);
  if (!stack) return value.set();
  if (pname == GL_CURRENT_MATRIX_STACK_DEPTH_ARB) return value.set(stack->size());
  return value.set_all(pname == GL_CURRENT_MATRIX_ARB ? stack->back() : transpose(stack->back()));
}

bool get_unit_state(Context& ctx, GLenum pname, StateValue& value) {
  if (pname != GL_TEXTURE_MATRIX && pname != GL_TRANSPOSE_TEXTURE_MATRIX && pname != GL_TEXTURE_STACK_DEPTH &&
      pname != GL_CURRENT_TEXTURE_COORDS && pname != GL_CURRENT_RASTER_TEXTURE_COORDS) {
    return false;
  }
  const int unit = active_fixed_unit(ctx);
  if (unit < 0) return value.set();
  const MatrixStack& stack = state_of(ctx).texture_matrices[unit];
  switch (pname) {
    case GL_TEXTURE_MATRIX:
      return value.set_all(stack.back());
    case GL_TRANSPOSE_TEXTURE_MATRIX:
      return value.set_all(transpose(stack.back()));
    case GL_TEXTURE_STACK_DEPTH:
      return value.set(stack.size());
    case GL_CURRENT_TEXTURE_COORDS:
      return value.set_all(ctx.vertices().current[ir::kTexCoordAttribute + unit]);
    default:
      return value.set_all(state_of(ctx).raster.tex_coords[unit]);
  }
}

bool get_vertex_state(Context& ctx, GLenum pname, StateValue& value) {
  const LegacyState& state = state_of(ctx);
  const auto& current = ctx.vertices().current;
  const Float4& normal = current[ir::kNormalAttribute];
  switch (pname) {
    case GL_CURRENT_COLOR:
      return value.set_normalized(current[ir::kColorAttribute]);
    case GL_CURRENT_SECONDARY_COLOR:
      return value.set_normalized(current[ir::kSecondaryColorAttribute]);
    case GL_CURRENT_NORMAL:
      return value.set_normalized(Float3{normal[0], normal[1], normal[2]});
    case GL_CURRENT_FOG_COORD:
      return value.set(current[ir::kFogCoordAttribute][0]);
    case GL_CURRENT_INDEX:
      return value.set(state.current_index);
    case GL_EDGE_FLAG:
      return value.set(current[ir::kEdgeFlagAttribute][0] != 0);
    case GL_CURRENT_RASTER_POSITION:
      return value.set_all(state.raster.window);
    case GL_CURRENT_RASTER_POSITION_VALID:
      return value.set(state.raster.valid);
    case GL_CURRENT_RASTER_DISTANCE:
      return value.set(state.raster.distance);
    case GL_CURRENT_RASTER_COLOR:
      return value.set_normalized(state.raster.color);
    case GL_CURRENT_RASTER_SECONDARY_COLOR:
      return value.set_normalized(state.raster.secondary_color);
    case GL_CURRENT_RASTER_INDEX:
      return value.set(1);
    case GL_CLIENT_ACTIVE_TEXTURE:
      return value.set(GL_TEXTURE0 + state.client_active_unit);
    case GL_MATRIX_MODE:
      return value.set(state.transform.matrix_mode);
    case GL_MODELVIEW_MATRIX:
      return value.set_all(state.model_view.back());
    case GL_TRANSPOSE_MODELVIEW_MATRIX:
      return value.set_all(transpose(state.model_view.back()));
    case GL_MODELVIEW_STACK_DEPTH:
      return value.set(state.model_view.size());
    case GL_PROJECTION_MATRIX:
      return value.set_all(state.projection.back());
    case GL_TRANSPOSE_PROJECTION_MATRIX:
      return value.set_all(transpose(state.projection.back()));
    case GL_PROJECTION_STACK_DEPTH:
      return value.set(state.projection.size());
    case GL_SHADE_MODEL:
      return value.set(state.lighting.shade_model);
    case GL_LIGHT_MODEL_AMBIENT:
      return value.set_normalized(state.lighting.ambient);
    case GL_LIGHT_MODEL_LOCAL_VIEWER:
      return value.set(state.lighting.local_viewer);
    case GL_LIGHT_MODEL_TWO_SIDE:
      return value.set(state.lighting.two_sided);
    case GL_LIGHT_MODEL_COLOR_CONTROL:
      return value.set(state.lighting.color_control);
    case GL_COLOR_MATERIAL_FACE:
      return value.set(state.lighting.color_material_face);
    case GL_COLOR_MATERIAL_PARAMETER:
      return value.set(state.lighting.color_material_mode);
    default:
      return false;
  }
}

bool get_fragment_state(Context& ctx, GLenum pname, StateValue& value) {
  const LegacyState& state = state_of(ctx);
  switch (pname) {
    case GL_POINT_SIZE_MIN:
      return value.set(state.point.min_size);
    case GL_POINT_SIZE_MAX:
      return value.set(state.point.max_size);
    case GL_POINT_DISTANCE_ATTENUATION:
      return value.set_all(state.point.attenuation);
    case GL_LINE_STIPPLE_PATTERN:
      return value.set(state.line_stipple.pattern);
    case GL_LINE_STIPPLE_REPEAT:
      return value.set(state.line_stipple.factor);
    case GL_ZOOM_X:
      return value.set(state.pixel_zoom[0]);
    case GL_ZOOM_Y:
      return value.set(state.pixel_zoom[1]);
    case GL_FOG_MODE:
      return value.set(state.fog.mode);
    case GL_FOG_COORD_SRC:
      return value.set(state.fog.source);
    case GL_FOG_COLOR:
      return value.set_normalized(fragment_color_constant(ctx, state.fog.color));
    case GL_FOG_DENSITY:
      return value.set(state.fog.density);
    case GL_FOG_START:
      return value.set(state.fog.start);
    case GL_FOG_END:
      return value.set(state.fog.end);
    case GL_FOG_INDEX:
      return value.set(state.fog.index);
    case GL_ALPHA_TEST_FUNC:
      return value.set(state.color.alpha_function);
    case GL_ALPHA_TEST_REF:
      return value.set_normalized({fragment_color_constant(ctx, {state.color.alpha_reference})[0]});
    case GL_INDEX_WRITEMASK:
      return value.set(state.color.index_mask);
    case GL_INDEX_CLEAR_VALUE:
      return value.set(state.color.clear_index);
    case GL_ACCUM_CLEAR_VALUE:
      return value.set_normalized(state.clear_accum);
    case GL_ACCUM_RED_BITS:
    case GL_ACCUM_GREEN_BITS:
    case GL_ACCUM_BLUE_BITS:
    case GL_ACCUM_ALPHA_BITS:
      return value.set(has_accumulation_buffer(ctx) ? kAccumulationBits : 0);
    default:
      return false;
  }
}

bool get_special_state(const LegacyState& state, GLenum pname, StateValue& value) {
  const GridAxis& curve = state.evaluators.curve_grid;
  const auto& [u, v] = state.evaluators.surface_grid;
  const RenderModeState& mode = state.render_mode;
  switch (pname) {
    case GL_MAP1_GRID_DOMAIN:
      return value.set(curve.from, curve.to);
    case GL_MAP1_GRID_SEGMENTS:
      return value.set(curve.segments);
    case GL_MAP2_GRID_DOMAIN:
      return value.set(u.from, u.to, v.from, v.to);
    case GL_MAP2_GRID_SEGMENTS:
      return value.set(u.segments, v.segments);
    case GL_RENDER_MODE:
      return value.set(mode.mode);
    case GL_NAME_STACK_DEPTH:
      return value.set(mode.names.size());
    case GL_SELECTION_BUFFER_SIZE:
      return value.set(mode.selection.size);
    case GL_FEEDBACK_BUFFER_SIZE:
      return value.set(mode.feedback.size);
    case GL_FEEDBACK_BUFFER_TYPE:
      return value.set(mode.feedback_type);
    case GL_LIST_BASE:
      return value.set(state.list_base);
    case GL_LIST_INDEX:
      return value.set(state.compiler ? state.compiler->name() : 0);
    case GL_LIST_MODE:
      return value.set(state.compiler ? state.compiler->mode() : 0);
    case GL_ATTRIB_STACK_DEPTH:
      return value.set(state.attribute_stack.size());
    case GL_CLIENT_ATTRIB_STACK_DEPTH:
      return value.set(state.client_attribute_stack.size());
    default:
      return false;
  }
}

}  // namespace

bool get_state(Context& ctx, GLenum pname, StateValue& value) {
  if (get_vertex_state(ctx, pname, value) || get_fragment_state(ctx, pname, value) ||
      get_special_state(state_of(ctx), pname, value) || get_unit_state(ctx, pname, value) ||
      get_assembly_state(ctx, pname, value) || get_array_state(ctx, pname, value)) {
    return true;
  }
  const std::optional<bool> enabled = is_enabled(ctx, pname);
  return enabled && value.set(*enabled);
}

bool get_pointer(Context& ctx, GLenum pname, void** pointer) {
  if (pname == GL_SELECTION_BUFFER_POINTER || pname == GL_FEEDBACK_BUFFER_POINTER) {
    const RenderModeState& mode = state_of(ctx).render_mode;
    *pointer = pname == GL_FEEDBACK_BUFFER_POINTER ? static_cast<void*>(mode.feedback.values) : mode.selection.values;
    return true;
  }
  for (const ArrayNames& names : kArrayNames) {
    if (pname != names.pointer) continue;
    *pointer = const_cast<void*>(ctx.vertices().bound->arrays[client_array(ctx, names.capability)].pointer);
    return true;
  }
  return false;
}

}  // namespace penumbra::legacy
