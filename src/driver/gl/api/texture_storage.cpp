// Storage that comes without texels: immutable, multisampled, or a buffer's.
#include <utility>

#include "api/texture_levels.hpp"
#include "state/buffer.hpp"
#include "state/share_group.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

std::optional<ImageTarget> parse_storage_target(Context& ctx, GLenum name, int dimensions) {
  if (name == GL_TEXTURE_CUBE_MAP && dimensions == 2) return ImageTarget{TextureTarget::kCube};
  if (name - GL_TEXTURE_CUBE_MAP_POSITIVE_X >= kCubeFaces) {
    return parse_image_target(ctx, name, dimensions, Proxies::kAllowed);
  }
  ctx.error(GL_INVALID_ENUM, "storage is given to a whole cube map, not to a face");
  return std::nullopt;
}

void describe_proxy_levels(Texture& proxy, int levels) {
  const Surface base = proxy.surface(0);
  proxy.clear_levels();
  for (int level = 0; level < levels && base.format; ++level) {
    proxy.describe(level, 0, describe_surface(*base.format, shrink(proxy.target(), base.extent, level)));
  }
}

void define_storage(Context& ctx, int dimensions, GLenum target, GLsizei levels, GLenum internal_format,
                    const Extent& extent) {
  const std::optional<ImageTarget> at = parse_storage_target(ctx, target, dimensions);
  if (!at) return;
  const InternalFormat* format = find_internal_format(ctx.api(), internal_format);
  if (!format || format->has(InternalFormat::kUnsized) || format->base == GL_STENCIL_INDEX) {
    return ctx.error(GL_INVALID_ENUM, "internalformat is not a sized format of textures");
  }
  if (levels < 1 || extent.empty()) return ctx.error(GL_INVALID_VALUE, "levels and the sizes must be at least 1");
  if (levels > full_level_count(at->target, at->target == TextureTarget::k1DArray ? Extent{extent.width} : extent)) {
    return ctx.error(GL_INVALID_OPERATION, "a texture of that size has fewer levels");
  }
  Texture& texture = at->texture(ctx);
  if (!at->is_proxy && texture.name == 0) return ctx.error(GL_INVALID_OPERATION, "the default texture is bound");
  const std::optional<Surface> base = plan_level(ctx, {*at, 0, *format, extent});
  if (at->is_proxy) return describe_proxy_levels(texture, levels);
  if (!base) return;
  texture.define_immutable(levels, *base);
  ctx.touch(kDirtyTextures | kDirtyFramebuffer);
}

void define_multisampled(Context& ctx, int dimensions, GLenum target, GLsizei samples, GLenum internal_format,
                         const Extent& extent, GLboolean fixed_sample_locations) {
  const std::optional<ImageTarget> at = find_image_target(ctx.api(), target);
  if (!at || !at->info().is_multisample || at->info().call_dimensions != dimensions) {
    return ctx.error(GL_INVALID_ENUM, "target is not one that this function takes");
  }
  if (samples < 1) return ctx.error(GL_INVALID_VALUE, "samples must be at least 1");
  const InternalFormat* format = find_internal_format(ctx.api(), internal_format);
  if (!format || !format->is_renderable(ctx.api()))
    return ctx.error(GL_INVALID_ENUM, "internalformat is not renderable");
  if (samples > kMaxSamples) {
    return at->is_proxy ? at->texture(ctx).clear_levels()
                        : ctx.error(GL_INVALID_OPERATION, "samples exceeds GL_MAX_SAMPLES");
  }
  std::optional<Surface> description = plan_level(ctx, {*at, 0, *format, extent, 0, round_up_samples(samples)});
  if (!description) return;
  description->fixed_sample_locations = fixed_sample_locations != GL_FALSE;
  define_level(ctx, *at, 0, std::move(*description));
}

}  // namespace

void tex_storage_1d(Context& ctx, GLenum target, GLsizei levels, GLenum internal_format, GLsizei width) {
  define_storage(ctx, 1, target, levels, internal_format, {width});
}

void tex_storage_2d(Context& ctx, GLenum target, GLsizei levels, GLenum internal_format, GLsizei width,
                    GLsizei height) {
  define_storage(ctx, 2, target, levels, internal_format, {width, height});
}

void tex_storage_3d(Context& ctx, GLenum target, GLsizei levels, GLenum internal_format, GLsizei width, GLsizei height,
                    GLsizei depth) {
  define_storage(ctx, 3, target, levels, internal_format, {width, height, depth});
}

void tex_image_2d_multisample(Context& ctx, GLenum target, GLsizei samples, GLenum internal_format, GLsizei width,
                              GLsizei height, GLboolean fixed_sample_locations) {
  define_multisampled(ctx, 2, target, samples, internal_format, {width, height}, fixed_sample_locations);
}

void tex_image_3d_multisample(Context& ctx, GLenum target, GLsizei samples, GLenum internal_format, GLsizei width,
                              GLsizei height, GLsizei depth, GLboolean fixed_sample_locations) {
  define_multisampled(ctx, 3, target, samples, internal_format, {width, height, depth}, fixed_sample_locations);
}

void tex_buffer(Context& ctx, GLenum target, GLenum internal_format, GLuint buffer) {
  if (target != GL_TEXTURE_BUFFER) return ctx.error(GL_INVALID_ENUM, "target is not GL_TEXTURE_BUFFER");
  const InternalFormat* format = find_internal_format(ctx.api(), internal_format);
  if (!format || !suits_buffer_texture(*format)) {
    return ctx.error(GL_INVALID_ENUM, "internalformat is not a format of buffer textures");
  }
  std::shared_ptr<Buffer> object = ctx.shared().buffers.find(buffer);
  if (buffer != 0 && !object) return ctx.error(GL_INVALID_OPERATION, "no buffer has that name");
  ctx.textures().bound(TextureTarget::kBuffer).attach_buffer(std::move(object), *format);
  ctx.touch(kDirtyTextures);
}

}  // namespace penumbra::api
