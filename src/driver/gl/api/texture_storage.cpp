// Storage that comes without texels: immutable, multisampled, or a buffer's.
#include <utility>

#include "api/buffers.hpp"
#include "api/texture_levels.hpp"
#include "state/buffer.hpp"
#include "state/share_group.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

// Storage is given to a whole cube map, not to a face.
std::optional<ImageTarget> parse_storage_target(Context& ctx, Selector which, int dimensions, bool multisampled) {
  if (which.target() - GL_TEXTURE_CUBE_MAP_POSITIVE_X < kCubeFaces) return refuse_target(ctx, which);
  std::optional<ImageTarget> at =
      which.target() == GL_TEXTURE_CUBE_MAP ? ImageTarget{TextureTarget::kCube} : find_image_target(ctx, which);
  const bool is_refused = at && (at->info().call_dimensions != dimensions || at->info().is_multisample != multisampled);
  return is_refused ? refuse_target(ctx, which) : at;
}

bool check_not_default(Context& ctx, const ImageTarget& at) {
  return at.is_proxy || at.texture(ctx).name != 0 || ctx.fail(GL_INVALID_OPERATION, "the default texture is bound");
}

void describe_proxy_levels(Texture& proxy, int levels) {
  const Surface base = proxy.surface(0);
  proxy.clear_levels();
  for (int level = 0; level < levels && base.format; ++level) {
    proxy.describe(level, 0, describe_surface(*base.format, shrink(proxy.target(), base.extent, level)));
  }
}

void define_storage(Context& ctx, int dimensions, Selector target, GLsizei levels, GLenum internal_format,
                    const Extent& extent) {
  const std::optional<ImageTarget> at = parse_storage_target(ctx, target, dimensions, false);
  if (!at) return;
  const InternalFormat* format = find_internal_format(ctx.api(), internal_format);
  if (!format || format->has(InternalFormat::kUnsized)) {
    return ctx.error(GL_INVALID_ENUM, "internalformat is not a sized format of textures");
  }
  if (levels < 1 || extent.empty()) return ctx.error(GL_INVALID_VALUE, "levels and the sizes must be at least 1");
  if (levels > full_level_count(at->target, at->target == TextureTarget::k1DArray ? Extent{extent.width} : extent)) {
    return ctx.error(GL_INVALID_OPERATION, "a texture of that size has fewer levels");
  }
  Texture& texture = at->texture(ctx);
  if (!check_not_default(ctx, *at)) return;
  const std::optional<Surface> base = plan_level(ctx, {*at, 0, *format, extent});
  if (at->is_proxy) return describe_proxy_levels(texture, levels);
  if (!base) return;
  texture.define_immutable(levels, *base);
  ctx.touch(kDirtyTextures | kDirtyFramebuffer);
}

enum class Lasting : bool { kMutable, kImmutable };

void define_multisampled(Context& ctx, Lasting lasting, int dimensions, Selector target, GLsizei samples,
                         GLenum internal_format, const Extent& extent, GLboolean fixed_sample_locations) {
  const std::optional<ImageTarget> at = parse_storage_target(ctx, target, dimensions, true);
  const bool is_immutable = lasting == Lasting::kImmutable;
  if (!at || (is_immutable && !check_not_default(ctx, *at))) return;
  if (samples < 1 || (is_immutable && extent.empty()))
    return ctx.error(GL_INVALID_VALUE, "samples and the sizes must be at least 1");
  const InternalFormat* format = find_internal_format(ctx.api(), internal_format);
  if (!format || !format->is_renderable(ctx.api()) || (is_immutable && format->has(InternalFormat::kUnsized)))
    return ctx.error(GL_INVALID_ENUM, "internalformat is not renderable");
  if (samples > kMaxSamples) {
    return at->is_proxy ? at->texture(ctx).clear_levels()
                        : ctx.error(GL_INVALID_OPERATION, "samples exceeds GL_MAX_SAMPLES");
  }
  std::optional<Surface> description = plan_level(ctx, {*at, 0, *format, extent, 0, round_up_samples(samples)});
  if (!description) return;
  description->fixed_sample_locations = fixed_sample_locations != GL_FALSE;
  if (!is_immutable) {
    define_level(ctx, *at, 0, std::move(*description));
    return;
  }
  at->texture(ctx).define_immutable(1, *description);
  ctx.touch(kDirtyTextures | kDirtyFramebuffer);
}

// Without a size it is the whole buffer, whatever its size when it is used.
void attach_buffer(Context& ctx, Selector which, GLenum internal_format, GLuint name, GLintptr offset,
                   std::optional<GLsizeiptr> size) {
  Texture* texture = find_texture(ctx, which);
  if (!texture) return;
  if (texture->target() != TextureTarget::kBuffer) {
    refuse_target(ctx, which);
    return;
  }
  const InternalFormat* format = find_internal_format(ctx.api(), internal_format);
  if (!format || !suits_buffer_texture(*format))
    return ctx.error(GL_INVALID_ENUM, "internalformat is not a format of buffer textures");
  const std::optional<std::shared_ptr<Buffer>> buffer = existing_buffer(ctx, name);
  if (!buffer) return;
  if (*buffer && size &&
      (*size == 0 || !(*buffer)->contains(offset, *size) || offset % kTextureBufferOffsetAlignment != 0))
    return ctx.error(GL_INVALID_VALUE, "the range is empty, lies outside the buffer, or is not aligned");
  texture->attach_buffer(*buffer ? BufferRange{*buffer, offset, size.value_or(0)} : BufferRange{}, *format);
  ctx.touch(kDirtyTextures);
}

}  // namespace

void tex_storage_1d(Context& ctx, Selector target, GLsizei levels, GLenum internal_format, GLsizei width) {
  define_storage(ctx, 1, target, levels, internal_format, {width});
}

void tex_storage_2d(Context& ctx, Selector target, GLsizei levels, GLenum internal_format, GLsizei width,
                    GLsizei height) {
  define_storage(ctx, 2, target, levels, internal_format, {width, height});
}

void tex_storage_3d(Context& ctx, Selector target, GLsizei levels, GLenum internal_format, GLsizei width,
                    GLsizei height, GLsizei depth) {
  define_storage(ctx, 3, target, levels, internal_format, {width, height, depth});
}

void tex_image_2d_multisample(Context& ctx, GLenum target, GLsizei samples, GLenum internal_format, GLsizei width,
                              GLsizei height, GLboolean fixed_sample_locations) {
  define_multisampled(ctx, Lasting::kMutable, 2, {target}, samples, internal_format, {width, height},
                      fixed_sample_locations);
}

void tex_image_3d_multisample(Context& ctx, GLenum target, GLsizei samples, GLenum internal_format, GLsizei width,
                              GLsizei height, GLsizei depth, GLboolean fixed_sample_locations) {
  define_multisampled(ctx, Lasting::kMutable, 3, {target}, samples, internal_format, {width, height, depth},
                      fixed_sample_locations);
}

void tex_storage_2d_multisample(Context& ctx, Selector target, GLsizei samples, GLenum internal_format, GLsizei width,
                                GLsizei height, GLboolean fixed_sample_locations) {
  define_multisampled(ctx, Lasting::kImmutable, 2, target, samples, internal_format, {width, height},
                      fixed_sample_locations);
}

void tex_storage_3d_multisample(Context& ctx, Selector target, GLsizei samples, GLenum internal_format, GLsizei width,
                                GLsizei height, GLsizei depth, GLboolean fixed_sample_locations) {
  define_multisampled(ctx, Lasting::kImmutable, 3, target, samples, internal_format, {width, height, depth},
                      fixed_sample_locations);
}

void tex_buffer(Context& ctx, Selector target, GLenum internal_format, GLuint buffer) {
  attach_buffer(ctx, target, internal_format, buffer, 0, std::nullopt);
}

void tex_buffer_range(Context& ctx, Selector target, GLenum internal_format, GLuint buffer, GLintptr offset,
                      GLsizeiptr size) {
  attach_buffer(ctx, target, internal_format, buffer, offset, size);
}

}  // namespace penumbra::api
