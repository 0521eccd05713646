// The initial state of the compatibility profile, and its capabilities.
#include "legacy/legacy_state.hpp"

#include <algorithm>

#include "legacy/display_list.hpp"
#include "legacy/plug_in.hpp"
#include "state/texture_state.hpp"

namespace penumbra::legacy {
namespace {

bool* unit_flag(FixedTextureUnit& unit, GLenum capability) {
  if (capability - GL_TEXTURE_GEN_S < unit.generates.size()) return &unit.generates[capability - GL_TEXTURE_GEN_S];
  const auto* target = std::find(kFixedTextureTargets.begin(), kFixedTextureTargets.end(), capability);
  return target == kFixedTextureTargets.end() ? nullptr : &unit.targets[target - kFixedTextureTargets.begin()];
}

}  // namespace

LegacyState::LegacyState() {
  texture_matrices.fill({kIdentity});
  for (int kind = 0; kind < kMapKinds; ++kind) maps[0][kind] = maps[1][kind] = initial_map(static_cast<MapKind>(kind));
}

LegacyState::~LegacyState() = default;

int active_fixed_unit(Context& ctx) {
  const int unit = ctx.textures().active_unit;
  if (unit < kMaxTextureUnits) return unit;
  ctx.error(GL_INVALID_OPERATION, "the active texture unit is beyond GL_MAX_TEXTURE_COORDS");
  return -1;
}

int client_array(Context& ctx, GLenum capability) {
  switch (capability) {
    case GL_VERTEX_ARRAY:
      return kPositionArray;
    case GL_NORMAL_ARRAY:
      return ir::kNormalAttribute;
    case GL_COLOR_ARRAY:
      return ir::kColorAttribute;
    case GL_SECONDARY_COLOR_ARRAY:
      return ir::kSecondaryColorAttribute;
    case GL_FOG_COORD_ARRAY:
      return ir::kFogCoordAttribute;
    case GL_EDGE_FLAG_ARRAY:
      return ir::kEdgeFlagAttribute;
    case GL_INDEX_ARRAY:
      return kColorIndexArray;
    case GL_TEXTURE_COORD_ARRAY:
      return ir::kTexCoordAttribute + state_of(ctx).client_active_unit;
    default:
      return -1;
  }
}

bool* capability_flag(FixedState& state, GLenum capability, int unit) {
  if (capability - GL_LIGHT0 < kMaxLights) return &state.lighting.lights[capability - GL_LIGHT0].enabled;
  if (capability - GL_MAP1_COLOR_4 < kMapKinds) return &state.evaluators.enabled[0][capability - GL_MAP1_COLOR_4];
  if (capability - GL_MAP2_COLOR_4 < kMapKinds) return &state.evaluators.enabled[1][capability - GL_MAP2_COLOR_4];
  switch (capability) {
    case GL_ALPHA_TEST:
      return &state.color.alpha_test;
    case GL_AUTO_NORMAL:
      return &state.evaluators.auto_normal;
    case GL_COLOR_MATERIAL:
      return &state.lighting.color_material;
    case GL_COLOR_SUM:
      return &state.fog.color_sum;
    case GL_FOG:
      return &state.fog.enabled;
    case GL_FRAGMENT_PROGRAM_ARB:
      return &state.fragment_program;
    case GL_INDEX_LOGIC_OP:
      return &state.color.index_logic_op;
    case GL_LIGHTING:
      return &state.lighting.enabled;
    case GL_LINE_STIPPLE:
      return &state.line_stipple.enabled;
    case GL_NORMALIZE:
      return &state.transform.normalize;
    case GL_POINT_SMOOTH:
      return &state.point.smooth;
    case GL_POINT_SPRITE:
      return &state.point.sprite;
    case GL_POLYGON_STIPPLE:
      return &state.polygon_stipple;
    case GL_RESCALE_NORMAL:
      return &state.transform.rescale_normal;
    case GL_VERTEX_PROGRAM_ARB:
      return &state.vertex_program;
    case GL_VERTEX_PROGRAM_TWO_SIDE:
      return &state.vertex_program_two_side;
    default:
      return unit_flag(unit < kMaxTextureUnits ? state.units[unit] : state.absent_unit, capability);
  }
}

bool set_enabled(Context& ctx, GLenum capability, bool on) {
  LegacyState& state = state_of(ctx);
  bool* flag = capability_flag(state, capability, ctx.textures().active_unit);
  if (!flag) {
    // EXT_vertex_array switches arrays by glEnable.
    const int array = client_array(ctx, capability);
    if (array < 0) return false;
    ctx.vertices().bound->set_enabled(array, on);
    ctx.touch(kDirtyVertexArray);
    return true;
  }
  if (*flag == on) return true;
  if (flag == unit_flag(state.absent_unit, capability)) {
    ctx.error(GL_INVALID_OPERATION, "the active texture unit is beyond GL_MAX_TEXTURE_UNITS");
    return true;
  }
  *flag = on;
  const bool rasterizes = flag == &state.line_stipple.enabled || flag == &state.polygon_stipple ||
                          flag == &state.point.smooth || flag == &state.point.sprite;
  ctx.touch(rasterizes ? kDirtyFixedFunction | kDirtyRaster : kDirtyFixedFunction);
  if (flag == &state.vertex_program || flag == &state.fragment_program) ctx.touch(kDirtyProgram);
  if (capability == GL_COLOR_MATERIAL) track_color(ctx);
  return true;
}

std::optional<bool> is_enabled(Context& ctx, GLenum capability) {
  if (const bool* flag = capability_flag(state_of(ctx), capability, ctx.textures().active_unit)) return *flag;
  const int array = client_array(ctx, capability);
  if (array < 0) return std::nullopt;
  return ctx.vertices().bound->is_enabled(array);
}

void track_color(Context& ctx) {
  LightingState& lighting = state_of(ctx).lighting;
  if (!lighting.color_material) return;
  const Float4& color = ctx.vertices().current[ir::kColorAttribute];
  for_each_bit(lighting.tracked_materials(), [&](int index) { lighting.materials[index] = color; });
  ctx.touch(kDirtyBuiltinUniforms);
}

}  // namespace penumbra::legacy
