// glTexParameter and glGetTexParameter (GL 3.3, section 3.8.8).
#include "api/sampler_parameters.hpp"
#include "api/texture_levels.hpp"
#include "format/channel.hpp"
#include "state/enumerants.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

// Null after an error.
Texture* texture_with_parameters(Context& ctx, Selector which) {
  Texture* texture = find_texture(ctx, which);
  if (!texture || texture->target() != TextureTarget::kBuffer) return texture;
  refuse_target(ctx, which);
  return nullptr;
}

void set_texture_sampling(Context& ctx, Selector which, Texture& texture, const Parameter& parameter) {
  if (target_info(texture.target()).is_multisample)
    return ctx.error(which.is_name ? GL_INVALID_OPERATION : GL_INVALID_ENUM,
                     "a multisample texture has no sampling parameters");
  SamplerParameters sampler = texture.parameters.sampler;
  if (!set_sampling(ctx, sampler, parameter)) return;
  const auto repeats = [](GLenum wrap) {
    return is_among(wrap, {GL_REPEAT, GL_MIRRORED_REPEAT, GL_MIRROR_CLAMP_TO_EDGE});
  };
  if (texture.target() == TextureTarget::kRectangle &&
      (sampler.uses_mipmaps() || std::ranges::any_of(sampler.wrap, repeats))) {
    return ctx.error(GL_INVALID_ENUM, "a rectangle texture neither repeats nor has mipmaps");
  }
  texture.parameters.sampler = sampler;
}

void set_level_limit(Context& ctx, Texture& texture, GLenum pname, GLint level) {
  if (level < 0) return ctx.error(GL_INVALID_VALUE, "the level is negative");
  if (pname == GL_TEXTURE_BASE_LEVEL && level > 0 && target_info(texture.target()).max_levels == 1) {
    return ctx.error(GL_INVALID_OPERATION, "a texture of that target has only level 0");
  }
  if (texture.immutable_levels() > 0) level = std::min<GLint>(level, texture.immutable_levels() - 1);
  (pname == GL_TEXTURE_BASE_LEVEL ? texture.parameters.base_level : texture.parameters.max_level) = level;
}

void set_swizzle(Context& ctx, TextureParameters& parameters, GLenum first, int count, const Parameter& parameter) {
  std::array<GLenum, 4> swizzle = parameters.swizzle;
  for (int index = 0; index < count; ++index) {
    const GLenum source = swizzle[first + index] = parameter.enumerant(index);
    if (!is_among(source, {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE})) {
      return ctx.error(GL_INVALID_ENUM, "a swizzle takes a colour channel, GL_ZERO or GL_ONE");
    }
  }
  parameters.swizzle = swizzle;
}

// False if the name is not one of the compatibility profile's own.
bool set_legacy_texture_parameter(Context& ctx, TextureParameters& parameters, const Parameter& parameter) {
  switch (parameter.name) {
    case GL_GENERATE_MIPMAP:
      parameters.generate_mipmap = parameter.scalar() != 0;
      return true;
    case GL_TEXTURE_PRIORITY:
      parameters.priority = format::saturate(parameter.scalar());
      return true;
    case GL_DEPTH_TEXTURE_MODE:
      if (is_among(parameter.enumerant(), {GL_LUMINANCE, GL_INTENSITY, GL_ALPHA, GL_RED})) {
        parameters.depth_mode = parameter.enumerant();
      } else {
        ctx.error(GL_INVALID_ENUM, "the value is not a depth texture mode");
      }
      return true;
    default:
      return false;
  }
}

void set_texture_parameter(Context& ctx, Selector which, Texture& texture, const Parameter& parameter) {
  TextureParameters& parameters = texture.parameters;
  const GLenum pname = parameter.name;
  if (pname == GL_TEXTURE_BASE_LEVEL || pname == GL_TEXTURE_MAX_LEVEL) {
    set_level_limit(ctx, texture, pname, parameter.integers[0]);
  } else if (pname == GL_DEPTH_STENCIL_TEXTURE_MODE) {
    if (!is_among(parameter.enumerant(), {GL_DEPTH_COMPONENT, GL_STENCIL_INDEX}))
      return ctx.error(GL_INVALID_ENUM, "the value is not GL_DEPTH_COMPONENT or GL_STENCIL_INDEX");
    parameters.depth_stencil_mode = parameter.enumerant();
  } else if (pname - GL_TEXTURE_SWIZZLE_R < 4) {
    set_swizzle(ctx, parameters, pname - GL_TEXTURE_SWIZZLE_R, 1, parameter);
  } else if (pname == GL_TEXTURE_SWIZZLE_RGBA && !ctx.is_es()) {
    set_swizzle(ctx, parameters, 0, 4, parameter);
  } else if (!ctx.is_compat() || !set_legacy_texture_parameter(ctx, parameters, parameter)) {
    set_texture_sampling(ctx, which, texture, parameter);
  }
  ctx.touch(kDirtyTextures);
}

bool get_own_texture_parameter(Context& ctx, const Texture& texture, GLenum pname, StateValue& value) {
  const TextureParameters& parameters = texture.parameters;
  if (pname - GL_TEXTURE_SWIZZLE_R < 4) return value.set(parameters.swizzle[pname - GL_TEXTURE_SWIZZLE_R]);
  switch (pname) {
    case GL_TEXTURE_BASE_LEVEL:
      return value.set(parameters.base_level);
    case GL_TEXTURE_MAX_LEVEL:
      return value.set(parameters.max_level);
    case GL_TEXTURE_IMMUTABLE_FORMAT:
      return value.set(texture.immutable_levels() > 0);
    case GL_TEXTURE_IMMUTABLE_LEVELS:
      return value.set(texture.storage_levels());
    case GL_TEXTURE_VIEW_MIN_LEVEL:
      return value.set(texture.view_range().first_level);
    case GL_TEXTURE_VIEW_NUM_LEVELS:
      return value.set(texture.view_range().levels);
    case GL_TEXTURE_VIEW_MIN_LAYER:
      return value.set(texture.view_range().first_layer);
    case GL_TEXTURE_VIEW_NUM_LAYERS:
      return value.set(texture.view_range().layers);
    case GL_DEPTH_STENCIL_TEXTURE_MODE:
      return value.set(parameters.depth_stencil_mode);
    case GL_IMAGE_FORMAT_COMPATIBILITY_TYPE:
      return value.set(GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE);
    case GL_TEXTURE_TARGET:
      return !ctx.is_es() && value.set(target_info(texture.target()).name);
    case GL_TEXTURE_SWIZZLE_RGBA:
      return !ctx.is_es() && value.set_all(parameters.swizzle);
    case GL_GENERATE_MIPMAP:
      return ctx.is_compat() && value.set(parameters.generate_mipmap);
    case GL_TEXTURE_PRIORITY:
      return ctx.is_compat() && value.set_normalized({parameters.priority});
    case GL_TEXTURE_RESIDENT:
      return ctx.is_compat() && value.set(true);
    case GL_DEPTH_TEXTURE_MODE:
      return ctx.is_compat() && value.set(parameters.depth_mode);
    default:
      return false;
  }
}

}  // namespace

void tex_parameter(Context& ctx, Selector target, Parameter parameter) {
  if (Texture* texture = texture_with_parameters(ctx, target)) set_texture_parameter(ctx, target, *texture, parameter);
}

void get_tex_parameter(Context& ctx, Selector target, GLenum pname, Answer answer) {
  const Texture* texture = texture_with_parameters(ctx, target);
  StateValue value;
  if (texture && (get_own_texture_parameter(ctx, *texture, pname, value) ||
                  get_sampling(ctx, texture->parameters.sampler, pname, answer.is_raw, value))) {
    answer.give(value);
  }
}

}  // namespace penumbra::api
