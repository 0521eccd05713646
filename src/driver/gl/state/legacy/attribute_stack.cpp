// Lists the variables of each attribute group. A context's variables never move, so they are saved by address.
#include "state/legacy/attribute_stack.hpp"

#include <algorithm>
#include <utility>

#include "state/buffer.hpp"
#include "state/buffer_bindings.hpp"
#include "state/framebuffer_state.hpp"
#include "state/pixel_store.hpp"
#include "state/render_state.hpp"
#include "state/share_group.hpp"
#include "state/texture_state.hpp"

namespace penumbra::state::legacy {
namespace {

template <typename Value>
void save_variable(SavedAttributes& saved, Value& variable) {
  saved.emplace_back([&variable, value = variable](Context&) { variable = value; });
}

template <typename... Values>
void save(SavedAttributes& saved, Values&... variables) {
  (save_variable(saved, variables), ...);
}

// For a variable of an object, which may be deleted before it is restored. One that has not changed is not written,
// because another thread's context may be using the object.
template <typename Owner, typename Value>
void save_member(SavedAttributes& saved, const std::shared_ptr<Owner>& owner, Value Owner::* member) {
  saved.emplace_back([owner, member, value = (*owner).*member](Context&) {
    if ((*owner).*member != value) (*owner).*member = value;
  });
}

void save_enables(Context& ctx, SavedAttributes& saved) {
  RenderState& render = ctx.render();
  LegacyState& state = ctx.legacy();
  MultisampleState& multisample = render.multisample;
  PolygonState& polygon = render.polygon;
  save(saved, render.scissor.enabled, render.clip.distances, render.clip.depth_clamp, render.point.program_size,
       render.line.smooth, polygon.cull, polygon.smooth, polygon.offset_point, polygon.offset_line, polygon.offset_fill,
       multisample.enabled, multisample.alpha_to_coverage, multisample.alpha_to_one, multisample.coverage_enabled,
       multisample.mask_enabled, render.depth.test, render.depth.bounds_test, render.stencil.test, render.color.blend,
       render.color.dither, render.color.logic_op_enabled, render.color.framebuffer_srgb, render.seamless_cube_maps);
  save(saved, state.color.alpha_test, state.color.index_logic_op, state.evaluators.enabled,
       state.evaluators.auto_normal, state.lighting.enabled, state.lighting.color_material, state.fog.enabled,
       state.fog.color_sum, state.line_stipple.enabled, state.polygon_stipple, state.transform.normalize,
       state.transform.rescale_normal, state.point.smooth, state.point.sprite, state.vertex_program_two_side);
  for (Light& light : state.lighting.lights) save(saved, light.enabled);
  for (FixedTextureUnit& unit : state.units) save(saved, unit.targets, unit.generates);
}

// A texture that has been deleted gives way to the default one. Sampler objects belong to no group.
void save_texture_unit(Context& ctx, SavedAttributes& saved, TextureUnit& unit) {
  for (const std::shared_ptr<Texture>& texture : unit.textures) {
    if (texture->name != 0) save_member(saved, texture, &Texture::parameters);
  }
  saved.emplace_back([&ctx, &unit, before = unit](Context&) {
    unit.lod_bias = before.lod_bias;
    for (size_t target = 0; target < unit.textures.size(); ++target) {
      const std::shared_ptr<Texture>& texture = before.textures[target];
      const bool exists = texture->name != 0 && ctx.shared().textures.find(texture->name) == texture;
      unit.textures[target] = exists ? texture : ctx.textures().defaults[target];
    }
  });
}

void save_textures(Context& ctx, SavedAttributes& saved) {
  TextureState& textures = ctx.textures();
  save(saved, ctx.legacy().units, textures.active_unit);
  for (const std::shared_ptr<Texture>& texture : textures.defaults) save_member(saved, texture, &Texture::parameters);
  for (TextureUnit& unit : textures.units) save_texture_unit(ctx, saved, unit);
}

std::shared_ptr<Buffer> unless_deleted(Context& ctx, const std::shared_ptr<Buffer>& buffer) {
  return buffer && ctx.shared().buffers.find(buffer->name) == buffer ? buffer : nullptr;
}

void save_binding(SavedAttributes& saved, std::shared_ptr<Buffer>& binding) {
  saved.emplace_back([&binding, buffer = binding](Context& ctx) { binding = unless_deleted(ctx, buffer); });
}

void save_vertex_array(Context& ctx, SavedAttributes& saved) {
  const std::shared_ptr<VertexArray>& bound = ctx.vertices().bound;
  saved.emplace_back([object = bound, contents = *bound](Context& later) {
    VertexState& vertices = later.vertices();
    if (object->name != 0 && vertices.names.find(object->name) != object) return;
    vertices.bound = object;
    object->arrays = contents.arrays;
    object->enabled = contents.enabled;
    object->element_buffer = unless_deleted(later, contents.element_buffer);
  });
}

}  // namespace

SavedAttributes save_attributes(Context& ctx, GLbitfield groups) {
  RenderState& render = ctx.render();
  LegacyState& state = ctx.legacy();
  FramebufferState& framebuffers = ctx.framebuffers();
  ColorClamping& clamping = framebuffers.clamping;
  SavedAttributes saved;
  const auto group = [&](GLbitfield bit, auto&... variables) {
    if ((groups & bit) != 0) save(saved, variables...);
    return (groups & bit) != 0;
  };
  group(GL_ACCUM_BUFFER_BIT, state.clear_accum);
  if (group(GL_COLOR_BUFFER_BIT, state.color, render.color, framebuffers.clear.color, clamping.fragment,
            clamping.read)) {
    save_member(saved, framebuffers.draw, &Framebuffer::draw_buffers);
  }
  group(GL_CURRENT_BIT, ctx.vertices().current, state.current_index, state.raster);
  group(GL_DEPTH_BUFFER_BIT, render.depth, framebuffers.clear.depth);
  if ((groups & GL_ENABLE_BIT) != 0) save_enables(ctx, saved);
  group(GL_EVAL_BIT, state.evaluators);
  group(GL_FOG_BIT, state.fog);
  group(GL_HINT_BIT, render.hints);
  group(GL_LIGHTING_BIT, state.lighting, render.provoking_vertex, clamping.vertex);
  group(GL_LINE_BIT, render.line, state.line_stipple);
  group(GL_LIST_BIT, state.list_base);
  group(GL_MULTISAMPLE_BIT, render.multisample);
  if (group(GL_PIXEL_MODE_BIT, ctx.pixel_store().transfer, state.pixel_zoom)) {
    save_member(saved, framebuffers.read, &Framebuffer::read_buffer);
  }
  group(GL_POINT_BIT, render.point.size, render.point.fade_threshold, render.point.sprite_origin, state.point);
  group(GL_POLYGON_BIT, render.polygon, state.polygon_stipple);
  group(GL_POLYGON_STIPPLE_BIT, state.polygon_stipple_pattern);
  group(GL_SCISSOR_BIT, render.scissor);
  group(GL_STENCIL_BUFFER_BIT, render.stencil, framebuffers.clear.stencil);
  if ((groups & GL_TEXTURE_BIT) != 0) save_textures(ctx, saved);
  group(GL_TRANSFORM_BIT, state.transform, render.clip);
  group(GL_VIEWPORT_BIT, render.viewport);
  return saved;
}

SavedAttributes save_client_attributes(Context& ctx, GLbitfield groups) {
  SavedAttributes saved;
  BufferBindings& buffers = ctx.buffers();
  if ((groups & GL_CLIENT_PIXEL_STORE_BIT) != 0) {
    save(saved, ctx.pixel_store().pack, ctx.pixel_store().unpack);
    save_binding(saved, buffers.pixel_pack);
    save_binding(saved, buffers.pixel_unpack);
  }
  if ((groups & GL_CLIENT_VERTEX_ARRAY_BIT) != 0) {
    save(saved, ctx.legacy().client_active_unit, ctx.vertices().restart);
    save_binding(saved, buffers.array);
    save_vertex_array(ctx, saved);
  }
  return saved;
}

}  // namespace penumbra::state::legacy
