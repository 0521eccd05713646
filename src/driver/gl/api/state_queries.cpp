// glGet: GL 3.3, section 6.1.1.
#include <algorithm>
#include <array>

#include "api/buffers.hpp"
#include "api/capabilities.hpp"
#include "api/hints.hpp"
#include "api/implementation_limits.hpp"
#include "api/setters.hpp"
#include "api/shader_memory.hpp"
#include "api/variants.hpp"
#include "api/vertex_arrays.hpp"
#include "base/stats.hpp"
#include "state/buffer.hpp"
#include "state/buffer_bindings.hpp"
#include "state/compatibility.hpp"
#include "state/debug_state.hpp"
#include "state/enumerants.hpp"
#include "state/feedback_state.hpp"
#include "state/framebuffer_state.hpp"
#include "state/image_hooks.hpp"
#include "state/program.hpp"
#include "state/texture_state.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {
namespace {

bool get_binding_state(Context& ctx, GLenum pname, StateValue& value) {
  const Feedback& feedback = *ctx.feedback().bound;
  switch (pname) {
    case GL_CURRENT_PROGRAM:
      return value.set(name_of(ctx.programs().current));
    case GL_PROGRAM_PIPELINE_BINDING:
      return value.set(name_of(ctx.programs().pipeline));
    case GL_TRANSFORM_FEEDBACK_ACTIVE:
      return value.set(feedback.is_active());
    case GL_TRANSFORM_FEEDBACK_BINDING:
      return value.set(feedback.name);
    case GL_TRANSFORM_FEEDBACK_PAUSED:
      return value.set(feedback.paused);
    case GL_VERTEX_ARRAY_BINDING:
      return value.set(name_of(ctx.vertices().bound));
    default: {
      const std::optional<GLuint> buffer = bound_buffer_name(ctx, pname);
      return buffer && value.set(*buffer);
    }
  }
}

bool get_viewport_state(const RenderState& render, GLenum pname, GLuint index, StateValue& value) {
  const ViewportState& viewport = render.viewports[index];
  const WindowRect& scissor = render.scissor.rects[index];
  switch (pname) {
    case GL_DEPTH_RANGE:
      return value.set_normalized({viewport.near_depth, viewport.far_depth});
    case GL_SCISSOR_BOX:
      return value.set(scissor.x, scissor.y, scissor.width, scissor.height);
    case GL_SCISSOR_TEST:
      return value.set(render.scissor.enabled[index]);
    case GL_VIEWPORT:
      return value.set_all(viewport.box);
    default:
      return false;
  }
}

bool get_draw_buffer_state(const Context& ctx, const ColorState& color, GLenum pname, GLuint index, StateValue& value) {
  const BlendFactors& factors = color.factors[index];
  const uint8_t mask = color.write_masks[index];
  switch (pname) {
    case GL_BLEND:
      return value.set(color.blend[index]);
    case GL_BLEND_DST:
      return !ctx.is_es() && value.set(factors.destination_rgb);
    case GL_BLEND_DST_ALPHA:
      return value.set(factors.destination_alpha);
    case GL_BLEND_DST_RGB:
      return value.set(factors.destination_rgb);
    case GL_BLEND_EQUATION_ALPHA:
      return value.set(color.equations[index].alpha);
    case GL_BLEND_EQUATION_RGB:
      return value.set(color.equations[index].rgb);
    case GL_BLEND_SRC:
      return !ctx.is_es() && value.set(factors.source_rgb);
    case GL_BLEND_SRC_ALPHA:
      return value.set(factors.source_alpha);
    case GL_BLEND_SRC_RGB:
      return value.set(factors.source_rgb);
    case GL_COLOR_WRITEMASK:
      return value.set(mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3 & 1);
    default:
      return false;
  }
}

bool get_desktop_render_state(Context& ctx, GLenum pname, StateValue& value) {
  const RenderState& render = ctx.render();
  switch (pname) {
    case GL_DEPTH_BOUNDS_EXT:
      return value.set_normalized(render.depth.bounds);
    case GL_LOGIC_OP_MODE:
      return value.set(render.color.logic_op);
    case GL_POINT_FADE_THRESHOLD_SIZE:
      return value.set(render.point.fade_threshold);
    case GL_POINT_SIZE:
      return value.set(render.point.size);
    case GL_POINT_SPRITE_COORD_ORIGIN:
      return value.set(render.point.sprite_origin);
    case GL_POLYGON_MODE:
      return value.set_all(render.polygon.mode);
    case GL_PRIMITIVE_RESTART_INDEX:
      return value.set(ctx.vertices().restart.index);
    case GL_PROVOKING_VERTEX:
      return value.set(render.provoking_vertex);
    case GL_TIMESTAMP:
      return value.set(monotonic_nanoseconds());
    default:
      return false;
  }
}

bool get_raster_state(const RenderState& render, GLenum pname, StateValue& value) {
  switch (pname) {
    case GL_CLIP_DEPTH_MODE:
      return value.set(render.clip.depth_mode);
    case GL_CLIP_ORIGIN:
      return value.set(render.clip.origin);
    case GL_PRIMITIVE_BOUNDING_BOX:
      return value.set_all(render.bounding_box);
    case GL_CULL_FACE_MODE:
      return value.set(render.polygon.cull_face);
    case GL_FRONT_FACE:
      return value.set(render.polygon.front_face);
    case GL_LINE_WIDTH:
      return value.set(render.line.width);
    case GL_POLYGON_OFFSET_CLAMP:
      return value.set(render.polygon.offset_clamp);
    case GL_POLYGON_OFFSET_FACTOR:
      return value.set(render.polygon.offset_factor);
    case GL_POLYGON_OFFSET_UNITS:
      return value.set(render.polygon.offset_units);
    case GL_SAMPLE_COVERAGE_INVERT:
      return value.set(render.multisample.coverage_invert);
    case GL_SAMPLE_COVERAGE_VALUE:
      return value.set(render.multisample.coverage);
    default:
      return get_viewport_state(render, pname, 0, value);
  }
}

bool get_stage_state(Context& ctx, GLenum pname, StateValue& value) {
  RenderState& render = ctx.render();
  switch (pname) {
    case GL_MIN_SAMPLE_SHADING_VALUE:
      return ctx.has(Feature::kSampleShading) && value.set(render.multisample.min_sample_shading);
    case GL_PATCH_DEFAULT_INNER_LEVEL:
    case GL_PATCH_DEFAULT_OUTER_LEVEL:
      return !ctx.is_es() && value.set_all(render.patch.levels_named(pname));
    case GL_PATCH_VERTICES:
      return ctx.has(Feature::kTessellationShader) && value.set(render.patch.vertices);
    default:
      return false;
  }
}

// A query clamps the reference to the range of the stencil buffer.
GLint visible_stencil_reference(Context& ctx, const StencilFace& face) {
  return ctx.framebuffers().draw->plane(kStencilAttachment) ? std::clamp(face.reference, 0, int{UINT8_MAX}) : 0;
}

bool get_depth_stencil_state(Context& ctx, GLenum pname, StateValue& value) {
  const auto& [front, back] = ctx.render().stencil.faces;
  switch (pname) {
    case GL_DEPTH_FUNC:
      return value.set(ctx.render().depth.function);
    case GL_DEPTH_WRITEMASK:
      return value.set(ctx.render().depth.write);
    case GL_STENCIL_BACK_FAIL:
      return value.set(back.fail);
    case GL_STENCIL_BACK_FUNC:
      return value.set(back.function);
    case GL_STENCIL_BACK_PASS_DEPTH_FAIL:
      return value.set(back.depth_fail);
    case GL_STENCIL_BACK_PASS_DEPTH_PASS:
      return value.set(back.pass);
    case GL_STENCIL_BACK_REF:
      return value.set(visible_stencil_reference(ctx, back));
    case GL_STENCIL_BACK_VALUE_MASK:
      return value.set(back.value_mask);
    case GL_STENCIL_BACK_WRITEMASK:
      return value.set(back.write_mask);
    case GL_STENCIL_FAIL:
      return value.set(front.fail);
    case GL_STENCIL_FUNC:
      return value.set(front.function);
    case GL_STENCIL_PASS_DEPTH_FAIL:
      return value.set(front.depth_fail);
    case GL_STENCIL_PASS_DEPTH_PASS:
      return value.set(front.pass);
    case GL_STENCIL_REF:
      return value.set(visible_stencil_reference(ctx, front));
    case GL_STENCIL_VALUE_MASK:
      return value.set(front.value_mask);
    case GL_STENCIL_WRITEMASK:
      return value.set(front.write_mask);
    default:
      return false;
  }
}

std::array<float, 4> visible_blend_color(Context& ctx) {
  std::array<float, 4> color = ctx.render().color.blend_color;
  if (ctx.is_compat() && clamps_color(ctx, ctx.framebuffers().clamping.fragment)) {
    std::ranges::transform(color, color.begin(), clamp_to_unit<float>);
  }
  return color;
}

bool get_color_state(Context& ctx, GLenum pname, StateValue& value) {
  if (pname == GL_BLEND_COLOR) return value.set_normalized(visible_blend_color(ctx));
  return get_draw_buffer_state(ctx, ctx.render().color, pname, 0, value);
}

bool get_debug_state(const DebugState& debug, GLenum pname, StateValue& value) {
  switch (pname) {
    case GL_DEBUG_GROUP_STACK_DEPTH:
      return value.set(debug.group_depth());
    case GL_DEBUG_LOGGED_MESSAGES:
      return value.set(debug.log.size());
    case GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH:
      return value.set(debug.log.empty() ? 0 : debug.log.front().text.size() + 1);
    default:
      return false;
  }
}

bool find_state(Context& ctx, GLenum pname, StateValue& value) {
  if (get_binding_state(ctx, pname, value) || get_raster_state(ctx.render(), pname, value) ||
      get_depth_stencil_state(ctx, pname, value) || get_color_state(ctx, pname, value) ||
      get_debug_state(ctx.debug(), pname, value) || get_stage_state(ctx, pname, value) ||
      (!ctx.is_es() && get_desktop_render_state(ctx, pname, value))) {
    return true;
  }
  if (const std::optional<bool> enabled = read_capability(ctx, pname)) return value.set(*enabled);
  if (const GLenum* hint = find_hint(ctx, pname)) return value.set(*hint);
  return get_image_state(ctx, pname, value) || get_implementation_limit(ctx, pname, value) ||
         (ctx.is_compat() && ctx.compatibility().get_state(ctx, pname, value)) ||
         ctx.fail(GL_INVALID_ENUM, "pname is not a piece of this context's state");
}

bool check_state_index(Context& ctx, GLuint index, size_t count) {
  return index < count || ctx.fail(GL_INVALID_VALUE, "index is out of range");
}

bool find_indexed_state(Context& ctx, GLenum pname, GLuint index, StateValue& value) {
  for (const auto get :
       {get_buffer_range_state, get_vertex_binding_state, get_image_unit_state, get_work_group_limit}) {
    if (const std::optional<bool> found = get(ctx, pname, index, value)) return *found;
  }
  const RenderState& render = ctx.render();
  if (get_draw_buffer_state(ctx, render.color, pname, index % kMaxDrawBuffers, value))
    return check_state_index(ctx, index, kMaxDrawBuffers);
  if (ctx.has(Feature::kViewportArray) && get_viewport_state(render, pname, index % kMaxViewports, value))
    return check_state_index(ctx, index, kMaxViewports);
  if (pname == GL_SAMPLE_MASK_VALUE)  // Its type is a signed integer, which a 64-bit query extends.
    return check_state_index(ctx, index, 1) && value.set(static_cast<GLint>(render.multisample.mask));
  for (const std::shared_ptr<Texture>& texture : ctx.textures().units[index % kMaxCombinedTextureImageUnits].textures) {
    if (target_info(texture->target()).binding == pname && !ctx.is_es())
      return check_state_index(ctx, index, kMaxCombinedTextureImageUnits) && value.set(texture->name);
  }
  if (pname == GL_SAMPLER_BINDING && !ctx.is_es())
    return check_state_index(ctx, index, kMaxCombinedTextureImageUnits) &&
           value.set(name_of(ctx.textures().units[index].sampler));
  return ctx.fail(GL_INVALID_ENUM, "target is not a piece of indexed state");
}

}  // namespace

void get(Context& ctx, GLenum pname, Answer answer) {
  if (StateValue value; find_state(ctx, pname, value)) answer.give(value);
}

void get_indexed(Context& ctx, GLenum pname, GLuint index, Answer answer) {
  if (StateValue value; find_indexed_state(ctx, pname, index, value)) answer.give(value);
}

void get_pointerv(Context& ctx, GLenum pname, void** pointer) {
  if (pname == GL_DEBUG_CALLBACK_FUNCTION) {
    *pointer = reinterpret_cast<void*>(ctx.debug().callback);
  } else if (pname == GL_DEBUG_CALLBACK_USER_PARAM) {
    *pointer = const_cast<void*>(ctx.debug().callback_argument);
  } else if (!ctx.is_compat() || !ctx.compatibility().get_pointer(ctx, pname, pointer)) {
    ctx.error(GL_INVALID_ENUM, "pname is not that of a pointer");
  }
}

}  // namespace penumbra::api
