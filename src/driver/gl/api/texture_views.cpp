// glTextureView: GL 4.6, section 8.18.
#include <algorithm>

#include "api/texture_levels.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

// The targets that can view each other have the same one of these.
TextureTarget family_of(TextureTarget target) {
  using enum pipeline::TextureShape;
  if (target == k1DArray) return k1D;
  if (target == k2DMultisampleArray) return k2DMultisample;
  return target == k2DArray || has_cube_faces(target) ? k2D : target;
}

bool can_view_as(TextureTarget origin, TextureTarget view) {
  return family_of(origin) == family_of(view) && !(origin == TextureTarget::k2D && has_cube_faces(view));
}

bool check_view_layers(Context& ctx, TextureTarget target, GLuint stated, int layers, const Extent& extent) {
  if (!has_cube_faces(target)) {
    return (target_info(target).is_array ? layers > 0 : stated == 1) ||
           ctx.fail(GL_INVALID_VALUE, "a texture of that target cannot have so many layers");
  }
  if (layers == 0 || layers % kCubeFaces != 0 || (target == TextureTarget::kCube && layers != kCubeFaces))
    return ctx.fail(GL_INVALID_VALUE, "each cube takes six layers");
  return extent.width == extent.height || ctx.fail(GL_INVALID_OPERATION, "a cube's face must be square");
}

}  // namespace

void texture_view(Context& ctx, GLuint name, GLenum target_name, GLuint origin_name, GLenum internal_format,
                  GLuint first_level, GLuint levels, GLuint first_layer, GLuint layers) {
  NameTable<Texture>& names = ctx.shared().textures;
  if (name == 0) return ctx.error(GL_INVALID_VALUE, "texture is 0");
  const std::shared_ptr<Texture> origin =
      find_named(ctx, names, origin_name, "origtexture is not a texture", GL_INVALID_VALUE);
  if (!origin) return;
  if (!names.is_reserved(name) || names.find(name))
    return ctx.error(GL_INVALID_OPERATION, "texture is not a name from glGenTextures that has never been bound");
  if (origin->immutable_levels() == 0)
    return ctx.error(GL_INVALID_OPERATION, "the storage of origtexture is not immutable");
  const std::optional<TextureTarget> target = parse_texture_target(ctx.api(), target_name);
  if (!target || !can_view_as(origin->target(), *target))
    return ctx.error(GL_INVALID_OPERATION, "origtexture cannot be viewed with that target");
  const InternalFormat* format = find_internal_format(ctx.api(), internal_format);
  if (!format || !can_view_as(*origin->surface(0).format, *format))
    return ctx.error(GL_INVALID_OPERATION, "origtexture cannot be viewed in that format");
  const auto all_levels = static_cast<GLuint>(origin->view_range().levels),
             all_layers = static_cast<GLuint>(origin->view_range().layers);
  if (first_level >= all_levels || first_layer >= all_layers || levels == 0)
    return ctx.error(GL_INVALID_VALUE, "the view would have none of the levels or layers of origtexture");
  const ViewRange range{static_cast<int>(first_level), static_cast<int>(std::min(levels, all_levels - first_level)),
                        static_cast<int>(first_layer), static_cast<int>(std::min(layers, all_layers - first_layer))};
  if (!check_view_layers(ctx, *target, layers, range.layers, origin->surface(range.first_level).extent)) return;
  const auto view = std::make_shared<Texture>(name, *target, ctx.api());
  view->define_view(*origin, *format, range);
  names.replace(name, view);
}

}  // namespace penumbra::api
