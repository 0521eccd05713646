#include "api/capabilities.hpp"

#include <span>
#include <utility>

#include "api/setters.hpp"
#include "state/compatibility.hpp"
#include "state/debug_state.hpp"
#include "state/render_state.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {
namespace {

struct Capability {
  Capability() = default;
  Capability(bool& flag, Dirty dirty) : flags(&flag, 1), changes(dirty) {}
  Capability(std::span<bool> each, Dirty dirty) : flags(each), changes(dirty) {}

  std::span<bool> flags;  // Empty if there is no such capability.
  Dirty changes = 0;
};

Capability find_desktop_capability(Context& ctx, GLenum name) {
  RenderState& render = ctx.render();
  switch (name) {
    case GL_COLOR_LOGIC_OP:
      return {render.color.logic_op_enabled, kDirtyFragment};
    case GL_DEPTH_BOUNDS_TEST_EXT:
      return {render.depth.bounds_test, kDirtyFragment};
    case GL_FRAMEBUFFER_SRGB:
      return {render.color.framebuffer_srgb, kDirtyFragment};
    case GL_LINE_SMOOTH:
      return {render.line.smooth, kDirtyRaster};
    case GL_MULTISAMPLE:
      return {render.multisample.enabled, kDirtyFragment};
    case GL_POLYGON_OFFSET_LINE:
      return {render.polygon.offset_line, kDirtyRaster};
    case GL_POLYGON_OFFSET_POINT:
      return {render.polygon.offset_point, kDirtyRaster};
    case GL_POLYGON_SMOOTH:
      return {render.polygon.smooth, kDirtyRaster};
    case GL_PRIMITIVE_RESTART:
      return {ctx.vertices().restart.enabled, 0};
    case GL_PROGRAM_POINT_SIZE:
      return {render.point.program_size, kDirtyRaster};
    case GL_SAMPLE_ALPHA_TO_ONE:
      return {render.multisample.alpha_to_one, kDirtyFragment};
    case GL_TEXTURE_CUBE_MAP_SEAMLESS:
      return {render.seamless_cube_maps, kDirtyTextures};
    default:
      return {};
  }
}

Capability find_capability(Context& ctx, GLenum name) {
  RenderState& render = ctx.render();
  if (name - GL_CLIP_DISTANCE0 < kMaxClipDistances)
    return {render.clip.distances[name - GL_CLIP_DISTANCE0], kDirtyRaster};
  switch (name) {
    case GL_BLEND:
      return {render.color.blend, kDirtyFragment};
    case GL_CULL_FACE:
      return {render.polygon.cull, kDirtyRaster};
    case GL_DEBUG_OUTPUT:
      return {ctx.debug().output_enabled, 0};
    case GL_DEBUG_OUTPUT_SYNCHRONOUS:
      return {ctx.debug().synchronous, 0};
    case GL_DEPTH_CLAMP:
      return {render.clip.depth_clamp, kDirtyRaster};
    case GL_DEPTH_TEST:
      return {render.depth.test, kDirtyFragment};
    case GL_DITHER:
      return {render.color.dither, 0};
    case GL_POLYGON_OFFSET_FILL:
      return {render.polygon.offset_fill, kDirtyRaster};
    case GL_PRIMITIVE_RESTART_FIXED_INDEX:
      return {ctx.vertices().restart.fixed_index, 0};
    case GL_RASTERIZER_DISCARD:
      return {render.rasterizer_discard, kDirtyRaster};
    case GL_SAMPLE_ALPHA_TO_COVERAGE:
      return {render.multisample.alpha_to_coverage, kDirtyFragment};
    case GL_SAMPLE_COVERAGE:
      return {render.multisample.coverage_enabled, kDirtyFragment};
    case GL_SAMPLE_MASK:
      return {render.multisample.mask_enabled, kDirtyFragment};
    case GL_SAMPLE_SHADING:
      return ctx.has(Feature::kSampleShading) ? Capability{render.multisample.sample_shading, kDirtyFragment}
                                              : Capability{};
    case GL_SCISSOR_TEST:
      return {render.scissor.enabled, kDirtyRaster};
    case GL_STENCIL_TEST:
      return {render.stencil.test, kDirtyFragment};
    default:
      return ctx.is_es() ? Capability{} : find_desktop_capability(ctx, name);
  }
}

void write_flags(Context& ctx, const Capability& capability, bool on) {
  for (bool& flag : capability.flags) {
    if (std::exchange(flag, on) != on) ctx.touch(capability.changes);
  }
}

void write_capability(Context& ctx, GLenum name, bool on) {
  const Capability capability = find_capability(ctx, name);
  if (!capability.flags.empty()) return write_flags(ctx, capability, on);
  if (!ctx.is_compat() || !ctx.compatibility().set_enabled(ctx, name, on))
    ctx.error(GL_INVALID_ENUM, "cap is not a capability");
}

Capability find_indexed_capability(Context& ctx, GLenum name, GLuint index) {
  if (name == GL_BLEND) return {select_index(ctx, ctx.render().color.blend, index), kDirtyFragment};
  if (name == GL_SCISSOR_TEST && ctx.has(Feature::kViewportArray))
    return {select_index(ctx, ctx.render().scissor.enabled, index), kDirtyRaster};
  ctx.error(GL_INVALID_ENUM, "that capability has no index");
  return {};
}

}  // namespace

std::optional<bool> read_capability(Context& ctx, GLenum capability) {
  const std::span<const bool> flags = find_capability(ctx, capability).flags;
  if (!flags.empty()) return flags.front();
  return ctx.is_compat() ? ctx.compatibility().is_enabled(ctx, capability) : std::nullopt;
}

void enable(Context& ctx, GLenum cap) { write_capability(ctx, cap, true); }
void disable(Context& ctx, GLenum cap) { write_capability(ctx, cap, false); }

GLboolean is_enabled(Context& ctx, GLenum cap) {
  const std::optional<bool> enabled = read_capability(ctx, cap);
  if (!enabled) ctx.error(GL_INVALID_ENUM, "cap is not a capability");
  return to_boolean(enabled.value_or(false));
}

void enablei(Context& ctx, GLenum cap, GLuint index) {
  write_flags(ctx, find_indexed_capability(ctx, cap, index), true);
}
void disablei(Context& ctx, GLenum cap, GLuint index) {
  write_flags(ctx, find_indexed_capability(ctx, cap, index), false);
}

GLboolean is_enabledi(Context& ctx, GLenum cap, GLuint index) {
  const std::span<const bool> flags = find_indexed_capability(ctx, cap, index).flags;
  return to_boolean(!flags.empty() && flags.front());
}

}  // namespace penumbra::api
