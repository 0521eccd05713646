// Reads a texture level's description: GL 4.6, section 8.11.3.
#include <algorithm>

#include "api/texture_levels.hpp"
#include "api/variants.hpp"
#include "state/buffer.hpp"
#include "state/compressed_surface.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {
namespace {

struct ComponentQuery {
  Component component;
  GLenum size;
  GLenum type;
};

constexpr ComponentQuery kComponentQueries[] = {
    {Component::kRed, GL_TEXTURE_RED_SIZE, GL_TEXTURE_RED_TYPE},
    {Component::kGreen, GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_GREEN_TYPE},
    {Component::kBlue, GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_BLUE_TYPE},
    {Component::kAlpha, GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_ALPHA_TYPE},
    {Component::kLuminance, GL_TEXTURE_LUMINANCE_SIZE, GL_TEXTURE_LUMINANCE_TYPE},
    {Component::kIntensity, GL_TEXTURE_INTENSITY_SIZE, GL_TEXTURE_INTENSITY_TYPE},
    {Component::kDepth, GL_TEXTURE_DEPTH_SIZE, GL_TEXTURE_DEPTH_TYPE},
    {Component::kStencil, GL_TEXTURE_STENCIL_SIZE, GL_TEXTURE_STENCIL_SIZE},
    {Component::kSharedExponent, GL_TEXTURE_SHARED_SIZE, GL_TEXTURE_SHARED_SIZE},
};

bool get_level_component(Context& ctx, const InternalFormat* format, GLenum pname, StateValue& value) {
  for (const ComponentQuery& query : kComponentQueries) {
    if (pname != query.size && pname != query.type) continue;
    const bool is_legacy = query.component == Component::kLuminance || query.component == Component::kIntensity;
    if (is_legacy && !ctx.is_compat()) break;
    const int bits = format ? component_bits(*format, query.component) : 0;
    return value.set(pname == query.size || bits == 0 ? bits : static_cast<int>(component_type(*format)));
  }
  return ctx.fail(GL_INVALID_ENUM, "pname is not a parameter of a texture's level");
}

Surface describe_buffer_texture(const Texture& texture) {
  const InternalFormat& format = texture.buffer_format();
  Surface surface;
  surface.internal_format = format.name;
  if (!texture.buffer_range().buffer) return surface;
  const GLsizeiptr texels =
      texture.buffer_range().available() / static_cast<GLsizeiptr>(buffer_texture_format(format).bytes);
  return describe_surface(format, {static_cast<int>(std::min<GLsizeiptr>(texels, kMaxTextureBufferSize))});
}

bool get_surface_parameter(Context& ctx, const ImageTarget& at, const Surface& surface, GLenum pname,
                           StateValue& value) {
  const Extent extent = stated_extent(at.target, surface);
  const BufferRange& range = at.texture(ctx).buffer_range();
  const bool is_compressed = surface.format && surface.format->is_compressed();
  switch (pname) {
    case GL_TEXTURE_WIDTH:
      return value.set(extent.width);
    case GL_TEXTURE_HEIGHT:
      return value.set(extent.height);
    case GL_TEXTURE_DEPTH:
      return value.set(extent.depth);
    case GL_TEXTURE_BORDER:
      return ctx.is_compat() ? value.set(surface.border)
                             : ctx.fail(GL_INVALID_ENUM, "only the compatibility profile has borders");
    case GL_TEXTURE_INTERNAL_FORMAT:
      return value.set(surface.internal_format);
    case GL_TEXTURE_SAMPLES:
      return value.set(surface.samples);
    case GL_TEXTURE_FIXED_SAMPLE_LOCATIONS:
      return value.set(surface.fixed_sample_locations);
    case GL_TEXTURE_COMPRESSED:
      return value.set(is_compressed);
    case GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
      return is_compressed && !at.is_proxy ? value.set(compressed_size(*surface.format, surface.extent))
                                           : ctx.fail(GL_INVALID_OPERATION, "that level holds no compressed data");
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING:
      return value.set(name_of(range.buffer));
    case GL_TEXTURE_BUFFER_OFFSET:
      return value.set(range.offset);
    case GL_TEXTURE_BUFFER_SIZE:
      return value.set(range.size != 0 ? range.size : range.available());
    default:
      return get_level_component(ctx, surface.format, pname, value);
  }
}

bool get_level_parameter(Context& ctx, Selector target, GLint level, GLenum pname, StateValue& value) {
  const std::optional<ImageTarget> at = find_image_target(ctx, target);
  if (!at || !check_level(ctx, at->target, level)) return false;
  const Texture& texture = at->texture(ctx);
  if (at->target == TextureTarget::kBuffer) {
    return get_surface_parameter(ctx, *at, describe_buffer_texture(texture), pname, value);
  }
  return get_surface_parameter(ctx, *at, texture.surface(level, at->face), pname, value);
}

}  // namespace

void get_tex_level_parameter(Context& ctx, Selector target, GLint level, GLenum pname, Answer answer) {
  if (StateValue value; get_level_parameter(ctx, target, level, pname, value)) answer.give(value);
}

}  // namespace penumbra::api
