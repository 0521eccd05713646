// Texture objects: their names and bindings, and the commands that take a whole texture.
#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "api/texture_levels.hpp"
#include "format/channel.hpp"
#include "state/framebuffer_state.hpp"
#include "state/mipmaps.hpp"
#include "state/share_group.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

bool check_mipmap_format(Context& ctx, const Surface& base) {
  const InternalFormat& format = *base.format;
  if (format.is_integer() || format.has_stencil()) {
    return ctx.fail(GL_INVALID_OPERATION, "integers and stencil indices cannot be filtered");
  }
  const bool is_unsized = base.internal_format != format.name;
  if (ctx.is_es() && (!format.is_color() || !(is_unsized || format.is_renderable(Api::kEs)))) {
    return ctx.fail(GL_INVALID_OPERATION, "OpenGL ES makes mipmaps only of renderable colour formats");
  }
  return check_encodable(ctx, format);
}

void generate_levels(Context& ctx, Selector which) {
  Texture* texture = find_texture(ctx, which);
  if (!texture) return;
  if (target_info(texture->target()).max_levels == 1) {
    refuse_target(ctx, which);
    return;
  }
  if (texture->parameters.base_level >= texture->parameters.max_level) return;
  if (has_cube_faces(texture->target()) && !texture->is_base_complete())
    return ctx.error(GL_INVALID_OPERATION, "the cube map's faces are missing or differ");
  const Surface& base = texture->base_surface();
  if (base.format && check_mipmap_format(ctx, base) && base.has_texels()) generate_mipmaps(ctx, *texture);
}

// Null after an error.
std::shared_ptr<Texture> find_invalidated_texture(Context& ctx, GLuint name, GLint level) {
  std::shared_ptr<Texture> texture =
      find_named(ctx, ctx.shared().textures, name, "no texture has that name", GL_INVALID_VALUE);
  return texture && check_level(ctx, texture->target(), level) ? texture : nullptr;
}

}  // namespace

void gen_textures(Context& ctx, GLsizei count, GLuint* names) {
  generate_names(ctx, ctx.shared().textures, count, names);
}

void create_textures(Context& ctx, GLenum target, GLsizei count, GLuint* names) {
  const std::optional<TextureTarget> shape = parse_texture_target(ctx.api(), target);
  if (!shape) return ctx.error(GL_INVALID_ENUM, "target is not a texture target");
  create_objects(ctx, ctx.shared().textures, count, names, *shape, ctx.api());
}

void delete_textures(Context& ctx, GLsizei count, const GLuint* names) {
  TextureState& state = ctx.textures();
  delete_names(ctx, ctx.shared().textures, count, names, [&](const std::shared_ptr<Texture>& texture) {
    const auto target = static_cast<size_t>(texture->target());
    for (TextureUnit& unit : state.used_units()) {
      if (unit.textures[target] == texture) unit.textures[target] = state.defaults[target];
    }
    for (ImageUnit& unit : state.image_units) {
      if (unit.texture == texture) unit = {};
    }
    detach_from_bound_framebuffers(ctx, *texture);
    ctx.touch(kDirtyTextures);
  });
}

GLboolean is_texture(Context& ctx, GLuint name) { return to_boolean(ctx.shared().textures.find(name) != nullptr); }

void bind_texture(Context& ctx, GLenum target, GLuint name) {
  const std::optional<TextureTarget> shape = parse_texture_target(ctx.api(), target);
  if (!shape) return ctx.error(GL_INVALID_ENUM, "target is not a texture target");
  NameTable<Texture>& names = ctx.shared().textures;
  if (ctx.is_core() && name != 0 && !names.is_reserved(name)) {
    return ctx.error(GL_INVALID_OPERATION, "the name does not come from glGenTextures");
  }
  TextureState& state = ctx.textures();
  const auto index = static_cast<size_t>(*shape);
  std::shared_ptr<Texture> texture = name == 0 ? state.defaults[index] : names.find_or_create(name, *shape, ctx.api());
  if (texture->target() != *shape) return ctx.error(GL_INVALID_OPERATION, "the texture was made for another target");
  state.units[state.active_unit].textures[index] = std::move(texture);
  // Even for the same texture: binding it again shows what another context has changed.
  ctx.touch(kDirtyTextures);
}

// Name 0 empties every target of the unit.
void bind_texture_unit(Context& ctx, GLuint index, GLuint name) {
  if (index >= kMaxCombinedTextureImageUnits) return ctx.error(GL_INVALID_VALUE, "there is no such texture unit");
  TextureUnit& unit = ctx.textures().unit_to_change(static_cast<int>(index));
  if (name == 0) {
    unit.textures = ctx.textures().defaults;
  } else if (const std::shared_ptr<Texture> texture =
                 find_named(ctx, ctx.shared().textures, name, "no texture has that name")) {
    unit.textures[static_cast<size_t>(texture->target())] = texture;
  }
  ctx.touch(kDirtyTextures);
}

void bind_textures(Context& ctx, GLuint first, GLsizei count, const GLuint* names) {
  if (!check_binding_run(ctx, first, count, kMaxCombinedTextureImageUnits)) return;
  for (GLsizei i = 0; i < count; ++i) bind_texture_unit(ctx, first + i, names ? names[i] : 0);
}

void active_texture(Context& ctx, GLenum unit) {
  if (unit - GL_TEXTURE0 >= kMaxCombinedTextureImageUnits)
    return ctx.error(GL_INVALID_ENUM, "there is no such texture unit");
  ctx.textures().active_unit = static_cast<int>(unit - GL_TEXTURE0);
  ctx.textures().unit_to_change(ctx.textures().active_unit);
}

void generate_mipmap(Context& ctx, GLenum target) { generate_levels(ctx, {target}); }
void generate_texture_mipmap(Context& ctx, GLuint name) { generate_levels(ctx, {name, true}); }

// All textures are in the same memory, so all are resident and priorities are only kept.
GLboolean are_textures_resident(Context& ctx, GLsizei count, const GLuint* names, GLboolean* /*residences*/) {
  if (count < 0) return to_boolean(ctx.fail(GL_INVALID_VALUE, "n is negative"));
  const auto exists = [&](GLuint name) { return ctx.shared().textures.is_reserved(name); };
  return to_boolean(std::ranges::all_of(std::span(names, count), exists) ||
                    ctx.fail(GL_INVALID_VALUE, "a name is not that of a texture"));
}

void prioritize_textures(Context& ctx, GLsizei count, const GLuint* names, const GLfloat* priorities) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "n is negative");
  for (GLsizei index = 0; index < count; ++index) {
    if (const std::shared_ptr<Texture> texture = ctx.shared().textures.find(names[index])) {
      texture->parameters.priority = format::saturate(priorities[index]);
    }
  }
}

// Invalidation allows texels to be lost, and keeping them costs nothing: only its errors remain.
void invalidate_tex_image(Context& ctx, GLuint name, GLint level) { find_invalidated_texture(ctx, name, level); }

void invalidate_tex_sub_image(Context& ctx, GLuint name, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                              GLsizei height, GLsizei depth) {
  const std::shared_ptr<Texture> texture = find_invalidated_texture(ctx, name, level);
  if (!texture || texture->target() == TextureTarget::kBuffer) return;
  const Surface& surface = texture->surface(level);
  const Extent whole = stated_extent(texture->target(), surface);
  const Offset border = border_thickness(texture->target(), surface.border);
  const auto fits = [](int64_t start, int size, int limit) { return size >= 0 && start >= 0 && start + size <= limit; };
  if (!fits(int64_t{x} + border.x, width, whole.width) || !fits(int64_t{y} + border.y, height, whole.height) ||
      !fits(int64_t{z} + border.z, depth, whole.depth * texture->faces())) {
    ctx.error(GL_INVALID_VALUE, "the region reaches outside the level");
  }
}

}  // namespace penumbra::api
