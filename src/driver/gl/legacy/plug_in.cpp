// What a draw asks of the compatibility profile: its state, and whether it is captured.
#include <algorithm>

#include "legacy/accumulation.hpp"
#include "legacy/legacy_state.hpp"
#include "legacy/plug_in.hpp"
#include "legacy/program_key.hpp"
#include "pipeline/state.hpp"
#include "state/program_variants.hpp"

namespace penumbra::legacy {

namespace {

// A rectangle of pixels is drawn in window coordinates, and no state of polygons applies to it.
void prepare_for_pixels(pipeline::State& state) {
  state.viewport = {.width = kMaxViewportSize, .height = kMaxViewportSize, .zero_to_one_depth = true};
  state.primitive = {.discard = state.primitive.discard, .depth_clamp = true};
}

void complete_state(Context& ctx, pipeline::State& state) {
  const LegacyState& legacy = state_of(ctx);
  if (fixedfn::draws_pixels(legacy.purpose)) return prepare_for_pixels(state);
  pipeline::PrimitiveState& primitive = state.primitive;
  if (legacy.purpose == fixedfn::Purpose::kCapture) primitive.discard = false;

  const FixedPointState& point = legacy.point;
  primitive.point_sprite = point.sprite;
  primitive.smooth_points = point.smooth && !point.sprite && !is_multisampling(ctx);
  primitive.shader_point_size = primitive.shader_point_size || point.attenuation != Float3{1, 0, 0};
  primitive.min_point_size = std::clamp(point.min_size, primitive.min_point_size, primitive.max_point_size);
  primitive.max_point_size = std::clamp(point.max_size, primitive.min_point_size, primitive.max_point_size);
  primitive.point_size = std::clamp(primitive.point_size, primitive.min_point_size, primitive.max_point_size);

  if (legacy.line_stipple.enabled) {
    primitive.line_stipple = true;
    primitive.line_stipple_pattern = legacy.line_stipple.pattern;
    primitive.line_stipple_factor = static_cast<uint16_t>(legacy.line_stipple.factor);
  }
  if (legacy.polygon_stipple) {
    state.coverage.polygon_stipple = true;
    state.coverage.stipple_rows = legacy.polygon_stipple_pattern;
  }
}

void take_primitives(Context& ctx, std::span<const pipeline::CapturedPrimitive> primitives) {
  LegacyState& state = state_of(ctx);
  if (state.purpose != fixedfn::Purpose::kCapture) return report_primitives(ctx, primitives);
  if (!primitives.empty()) state.raster = captured_vertex(primitives.front(), 0);
}

bool set_point_parameter(Context& ctx, GLenum pname, const float* values) {
  FixedPointState& point = state_of(ctx).point;
  if (pname == GL_POINT_DISTANCE_ATTENUATION) {
    std::copy_n(values, point.attenuation.size(), point.attenuation.begin());
  } else if (pname != GL_POINT_SIZE_MIN && pname != GL_POINT_SIZE_MAX) {
    return false;
  } else if (values[0] >= 0) {
    (pname == GL_POINT_SIZE_MIN ? point.min_size : point.max_size) = values[0];
  } else {
    ctx.error(GL_INVALID_VALUE, "the size is negative");
  }
  ctx.touch(kDirtyFixedFunction | kDirtyBuiltinUniforms | kDirtyRaster);
  return true;
}

}  // namespace

bool captures_primitives(Context& ctx) {
  const LegacyState& state = state_of(ctx);
  return state.render_mode.mode != GL_RENDER || state.purpose == fixedfn::Purpose::kCapture;
}

constinit const Compatibility kPlugIn{
    .make_state = []() -> std::unique_ptr<CompatibilityState> { return std::make_unique<LegacyState>(); },
    .flush_vertices = flush_vertices,
    .record = record,
    .set_generic_attribute = set_generic_attribute,
    .clear_accumulation = clear_accumulation,
    .get_state = get_state,
    .get_pointer = get_pointer,
    .set_enabled = set_enabled,
    .is_enabled = is_enabled,
    .set_point_parameter = set_point_parameter,
    .program_error = [](Context& ctx) { return state_of(ctx).assembly.error.c_str(); },
    .check_assembly_programs = check_assembly_programs,
    .add_assembly_stages = add_assembly_stages,
    .complete_key = complete_key,
    .write_builtin_uniforms = write_builtin_uniforms,
    .complete_state = complete_state,
    .captures_primitives = captures_primitives,
    .take_primitives = take_primitives,
};

}  // namespace penumbra::legacy
