// Lists the variables of each attribute group. A context's variables never move, so they are saved by address.
#include "legacy/attribute_stack.hpp"

#include <algorithm>
#include <utility>

#include "state/buffer.hpp"
#include "state/buffer_bindings.hpp"
#include "state/framebuffer_state.hpp"
#include "state/pixel_store.hpp"
#include "state/render_state.hpp"
#include "state/share_group.hpp"
#include "state/texture_state.hpp"

namespace penumbra::legacy {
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

template <typename Visit>
void visit_enables(Context& ctx, LegacyState& state, const Visit& visit) {
  RenderState& render = ctx.render();
  MultisampleState& multisample = render.multisample;
  PolygonState& polygon = render.polygon;
  visit(render.scissor.enabled, render.clip.distances, render.clip.depth_clamp, render.point.program_size,
        render.line.smooth, polygon.cull, polygon.smooth, polygon.offset_point, polygon.offset_line,
        polygon.offset_fill, multisample.enabled, multisample.alpha_to_coverage, multisample.alpha_to_one,
        multisample.coverage_enabled, multisample.mask_enabled, render.depth.test, render.depth.bounds_test,
        render.stencil.test, render.color.blend, render.color.dither, render.color.logic_op_enabled,
        render.color.framebuffer_srgb, render.seamless_cube_maps);
  visit(state.color.alpha_test, state.color.index_logic_op, state.evaluators.enabled, state.evaluators.auto_normal,
        state.lighting.enabled, state.lighting.color_material, state.fog.enabled, state.fog.color_sum,
        state.line_stipple.enabled, state.polygon_stipple, state.transform.normalize, state.transform.rescale_normal,
        state.point.smooth, state.point.sprite, state.vertex_program, state.fragment_program,
        state.vertex_program_two_side);
  for (Light& light : state.lighting.lights) visit(light.enabled);
  for (FixedTextureUnit& unit : state.units) visit(unit.targets, unit.generates);
}

// Calls visit(variables...) for those of the context itself, always in the same order. Objects have the rest.
template <typename Visit>
void visit_groups(Context& ctx, LegacyState& state, GLbitfield groups, const Visit& visit) {
  RenderState& render = ctx.render();
  FramebufferState& framebuffers = ctx.framebuffers();
  ColorClamping& clamping = framebuffers.clamping;
  const auto group = [&](GLbitfield bit, auto&... variables) {
    if ((groups & bit) != 0) visit(variables...);
  };
  group(GL_ACCUM_BUFFER_BIT, state.clear_accum);
  group(GL_COLOR_BUFFER_BIT, state.color, render.color, framebuffers.clear.color, clamping.fragment, clamping.read);
  group(GL_CURRENT_BIT, ctx.vertices().current, state.current_index, state.raster);
  group(GL_DEPTH_BUFFER_BIT, render.depth, framebuffers.clear.depth);
  if ((groups & GL_ENABLE_BIT) != 0) visit_enables(ctx, state, visit);
  group(GL_EVAL_BIT, state.evaluators);
  group(GL_FOG_BIT, state.fog);
  group(GL_HINT_BIT, render.hints);
  group(GL_LIGHTING_BIT, state.lighting, render.provoking_vertex, clamping.vertex);
  group(GL_LINE_BIT, render.line, state.line_stipple);
  group(GL_LIST_BIT, state.list_base);
  group(GL_MULTISAMPLE_BIT, render.multisample);
  group(GL_PIXEL_MODE_BIT, ctx.pixel_store().transfer, state.pixel_zoom);
  group(GL_POINT_BIT, render.point.size, render.point.fade_threshold, render.point.sprite_origin, state.point);
  group(GL_POLYGON_BIT, render.polygon, state.polygon_stipple);
  group(GL_POLYGON_STIPPLE_BIT, state.polygon_stipple_pattern);
  group(GL_SCISSOR_BIT, render.scissor);
  group(GL_STENCIL_BUFFER_BIT, render.stencil, framebuffers.clear.stencil);
  group(GL_TEXTURE_BIT, state.units, ctx.textures().active_unit);
  group(GL_TRANSFORM_BIT, state.transform, render.clip);
  group(GL_VIEWPORT_BIT, render.viewports);
}

// A texture that has been deleted gives way to the default one. Sampler objects belong to no group.
void save_textures(Context& ctx, SavedAttributes& saved) {
  TextureState& textures = ctx.textures();
  for (const std::shared_ptr<Texture>& texture : textures.defaults) save_member(saved, texture, &Texture::parameters);
  const std::span<const TextureUnit> used = textures.used_units();
  for (const TextureUnit& unit : used) {
    for (const std::shared_ptr<Texture>& texture : unit.textures) {
      if (texture->name != 0) save_member(saved, texture, &Texture::parameters);
    }
  }
  saved.emplace_back([before = std::vector(used.begin(), used.end())](Context& later) {
    TextureState& now = later.textures();
    const TextureUnit unused{now.defaults};
    for (size_t index = 0; index < now.used_units().size(); ++index) {
      const TextureUnit& old = index < before.size() ? before[index] : unused;
      now.units[index].lod_bias = old.lod_bias;
      for (size_t target = 0; target < old.textures.size(); ++target) {
        const std::shared_ptr<Texture>& texture = old.textures[target];
        const bool exists = texture->name != 0 && later.shared().textures.find(texture->name) == texture;
        now.units[index].textures[target] = exists ? texture : now.defaults[target];
      }
    }
  });
}

void copy_textures(Context& from, Context& to) {
  const TextureState& source = from.textures();
  TextureState& destination = to.textures();
  destination.unit_to_change(static_cast<int>(source.used_units().size()) - 1);
  for (size_t target = 0; target < source.defaults.size(); ++target) {
    destination.defaults[target]->parameters = source.defaults[target]->parameters;
    for (size_t unit = 0; unit < source.units.size(); ++unit) {
      const std::shared_ptr<Texture>& texture = source.units[unit].textures[target];
      const bool is_shared = texture->name != 0 && from.share_group() == to.share_group();
      destination.units[unit].textures[target] = is_shared ? texture : destination.defaults[target];
      destination.units[unit].lod_bias = source.units[unit].lod_bias;
    }
  }
}

// Framebuffer objects are never shared, so these are the default framebuffer's.
void copy_buffer_choices(const FramebufferState& from, FramebufferState& to, GLbitfield groups) {
  if (groups & GL_COLOR_BUFFER_BIT) {
    to.default_draw->draw_buffers = from.default_draw->draw_buffers;
    to.has_draw_buffer = from.has_draw_buffer;
  }
  if (groups & GL_PIXEL_MODE_BIT) {
    to.default_read->read_buffer = from.default_read->read_buffer;
    to.has_read_buffer = from.has_read_buffer;
  }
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
    object->choices = contents.choices;
    object->bindings = contents.bindings;
    object->enabled = contents.enabled;
    object->element_buffer = unless_deleted(later, contents.element_buffer);
  });
}

}  // namespace

SavedAttributes save_attributes(Context& ctx, GLbitfield groups) {
  SavedAttributes saved;
  visit_groups(ctx, state_of(ctx), groups, [&](auto&... variables) { save(saved, variables...); });
  if (groups & GL_COLOR_BUFFER_BIT) save_member(saved, ctx.framebuffers().draw, &Framebuffer::draw_buffers);
  if (groups & GL_PIXEL_MODE_BIT) save_member(saved, ctx.framebuffers().read, &Framebuffer::read_buffer);
  if (groups & GL_TEXTURE_BIT) save_textures(ctx, saved);
  return saved;
}

void copy_attributes(Context& from, Context& to, GLbitfield groups) {
  const auto stand_in = std::make_unique<LegacyState>();  // For a context that has none.
  std::vector<const void*> sources;
  visit_groups(from, from.is_compat() ? state_of(from) : *stand_in, groups,
               [&](auto&... variables) { (sources.push_back(&variables), ...); });
  auto source = sources.begin();
  visit_groups(to, to.is_compat() ? state_of(to) : *stand_in, groups, [&]<typename... Values>(Values&... variables) {
    ((variables = *static_cast<const Values*>(*source++)), ...);
  });
  copy_buffer_choices(from.framebuffers(), to.framebuffers(), groups);
  if (groups & GL_TEXTURE_BIT) copy_textures(from, to);
  if (groups & (GL_VIEWPORT_BIT | GL_SCISSOR_BIT)) to.render().has_had_drawable |= from.render().has_had_drawable;
  if (to.is_compat()) track_color(to);
  to.touch(kDirtyAll);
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
    save(saved, state_of(ctx).client_active_unit, ctx.vertices().restart);
    save_binding(saved, buffers.array);
    save_vertex_array(ctx, saved);
  }
  return saved;
}

}  // namespace penumbra::legacy
