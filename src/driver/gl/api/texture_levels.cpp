// Targets, sizes and boxes of texture levels (GL 3.3, sections 3.8.3 and 3.8.4).
#include "api/texture_levels.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "format/compressed.hpp"
#include "state/compressed_surface.hpp"
#include "state/mipmaps.hpp"
#include "state/share_group.hpp"
#include "state/shared_images.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

bool check_format_suits_target(Context& ctx, TextureTarget target, const InternalFormat& format, GLint border) {
  if (target == TextureTarget::k3D && !format.suits_volumes())
    return ctx.fail(GL_INVALID_OPERATION, "a 3D texture cannot have that format");
  if (!format.is_compressed()) return true;
  if (target_info(target).axes == 1 || target_info(target).max_levels == 1)
    return ctx.fail(GL_INVALID_ENUM, "a texture of that target cannot be compressed");
  return border == 0 || ctx.fail(GL_INVALID_OPERATION, "a compressed texture has no border");
}

bool check_level_shape(Context& ctx, const LevelRequest& request) {
  const Extent& extent = request.extent;
  if (extent.width < 0 || extent.height < 0 || extent.depth < 0)
    return ctx.fail(GL_INVALID_VALUE, "a size is negative");
  const bool may_have_border = ctx.is_compat() && request.at.target != TextureTarget::kRectangle;
  return request.border == 0 || (request.border == 1 && may_have_border) ||
         ctx.fail(GL_INVALID_VALUE, "the texture cannot have that border");
}

// Null if a level may have that size.
const char* level_size_fault(const ImageTarget& at, GLint level, const Extent& extent) {
  const TextureTargetInfo& info = at.info();
  const int limit = info.max_size >> level;
  if (extent.width < 0 || extent.height < 0 || extent.depth < 0) return "a size is less than the border's";
  if (extent.width > limit || extent.height > limit) return "a size exceeds the limit for that target and level";
  if (extent.depth > (info.is_array ? kMaxArrayTextureLayers : limit)) return "there are too many layers or slices";
  if (at.target == TextureTarget::kCubeArray && extent.depth % kCubeFaces != 0)
    return "an array of cubes has six layers for each";
  return has_cube_faces(at.target) && extent.width != extent.height ? "a cube's face must be square" : nullptr;
}

// Cuts the stated range [start, start + size) to the `whole` texels inside the border. False if it leaves the border.
bool cut_to_interior(int& start, int& size, int& skipped, int whole, int border) {
  if (start < -border || int64_t{start} + size > whole + border) return false;
  skipped = std::min(std::max(-start, 0), size);
  start = std::max(start, 0);
  size = std::max(std::min(size - skipped, whole - start), 0);
  return true;
}

}  // namespace

Texture& ImageTarget::texture(Context& ctx) const {
  if (named) return *named;
  return is_proxy ? *ctx.textures().proxies[static_cast<size_t>(target)] : ctx.textures().bound(target);
}

Surface ImageTarget::surface(Context& ctx, GLint level) const {
  return named ? named->whole_level(level) : texture(ctx).surface(level, face);
}

std::optional<ImageTarget> find_image_target(Api api, GLenum name) {
  if (const GLenum face = name - GL_TEXTURE_CUBE_MAP_POSITIVE_X; face < kCubeFaces) {
    return ImageTarget{TextureTarget::kCube, static_cast<int>(face)};
  }
  if (const std::optional<TextureTarget> target = parse_texture_target(api, name)) {
    return *target == TextureTarget::kCube ? std::nullopt : std::optional(ImageTarget{*target});
  }
  for (int index = 0; index < kTextureTargetCount && api != Api::kEs && name != GL_NONE; ++index) {
    const auto target = static_cast<TextureTarget>(index);
    if (target_info(target).proxy == name) return ImageTarget{target, 0, true};
  }
  return std::nullopt;
}

std::nullopt_t refuse_target(Context& ctx, Selector which) {
  ctx.error(which.is_name ? GL_INVALID_OPERATION : GL_INVALID_ENUM, "the target is not one that this function takes");
  return std::nullopt;
}

std::optional<ImageTarget> find_image_target(Context& ctx, Selector which) {
  if (!which.is_name) {
    std::optional<ImageTarget> at = find_image_target(ctx.api(), which.value);
    return at ? at : refuse_target(ctx, which);
  }
  std::shared_ptr<Texture> texture = find_named(ctx, ctx.shared().textures, which.value, "no texture has that name");
  if (!texture) return std::nullopt;
  return ImageTarget{.target = texture->target(), .named = std::move(texture)};
}

std::optional<ImageTarget> parse_image_target(Context& ctx, Selector which, int dimensions, Proxies proxies) {
  std::optional<ImageTarget> at = find_image_target(ctx, which);
  const bool is_refused = at && (at->dimensions() != dimensions || at->info().is_multisample ||
                                 (at->is_proxy && proxies == Proxies::kRefused));
  return is_refused ? refuse_target(ctx, which) : at;
}

Texture* find_texture(Context& ctx, Selector which) {
  if (which.is_name) return find_named(ctx, ctx.shared().textures, which.value, "no texture has that name").get();
  if (const std::optional<TextureTarget> target = parse_texture_target(ctx.api(), which.value))
    return &ctx.textures().bound(*target);
  refuse_target(ctx, which);
  return nullptr;
}

bool is_proxy_target(Context& ctx, GLenum name) {
  const std::optional<ImageTarget> at = find_image_target(ctx.api(), name);
  return at && at->is_proxy;
}

bool check_level(Context& ctx, TextureTarget target, GLint level) {
  return (level >= 0 && level < target_info(target).max_levels) ||
         ctx.fail(GL_INVALID_VALUE, "a texture of that target has no such level");
}

Offset border_thickness(TextureTarget target, int border) {
  const int axes = target_info(target).axes;
  return {border, axes > 1 ? border : 0, axes > 2 ? border : 0};
}

Extent stated_extent(TextureTarget target, const Surface& surface) {
  const Offset border = border_thickness(target, surface.border);
  const Extent& inner = surface.extent;
  Extent extent{inner.width + 2 * border.x, inner.height + 2 * border.y, inner.depth + 2 * border.z};
  if (target == TextureTarget::k1DArray) std::swap(extent.height, extent.depth);
  return extent;
}

std::optional<Surface> plan_level(Context& ctx, const LevelRequest& request) {
  const ImageTarget& at = request.at;
  if (!check_level(ctx, at.target, request.level) || !check_level_shape(ctx, request) ||
      !check_format_suits_target(ctx, at.target, request.format, request.border)) {
    return std::nullopt;
  }
  Extent extent = request.extent;
  if (at.target == TextureTarget::k1DArray) std::swap(extent.height, extent.depth);
  const Offset border = border_thickness(at.target, request.border);
  extent = {extent.width - 2 * border.x, extent.height - 2 * border.y, extent.depth - 2 * border.z};
  Surface surface = describe_surface(request.format, extent, request.samples);
  surface.border = request.border;

  Texture& texture = at.texture(ctx);
  const char* fault = level_size_fault(at, request.level, extent);
  const bool fits =
      !fault &&
      fits_in_memory(request.format, {extent.width, extent.height, extent.depth * texture.faces()}, request.samples);
  if (at.is_proxy) {
    texture.describe(request.level, 0, fits ? std::move(surface) : Surface{});
  } else if (fault) {
    ctx.error(GL_INVALID_VALUE, fault);
  } else if (texture.immutable_levels() > 0) {
    ctx.error(GL_INVALID_OPERATION, "the texture's storage is immutable");
  } else if (!fits) {
    ctx.error(GL_OUT_OF_MEMORY, "the level would take more than 8 GiB, or one of its layers 2 GiB");
  } else {
    return surface;
  }
  return std::nullopt;
}

Surface& define_level(Context& ctx, const ImageTarget& at, GLint level, Surface description) {
  Texture& texture = at.texture(ctx);
  leave_siblings(ctx, texture, level);
  texture.define(level, at.face, std::move(description));
  ctx.touch(kDirtyTextures | kDirtyFramebuffer);
  return texture.defined_surface(level, at.face);
}

std::optional<LevelBox> find_level_box(Context& ctx, const ImageTarget& at, GLint level, Offset offset, Extent extent,
                                       GLenum error_if_outside) {
  const auto refuse = [&](GLenum code, const char* cause) {
    ctx.error(code, cause);
    return std::nullopt;
  };
  if (!check_level(ctx, at.target, level)) return std::nullopt;
  if (extent.width < 0 || extent.height < 0 || extent.depth < 0) return refuse(GL_INVALID_VALUE, "a size is negative");
  Surface surface = at.surface(ctx, level);
  if (!surface.format) return refuse(GL_INVALID_OPERATION, "that level is not defined, or its faces differ");
  if (at.target == TextureTarget::k1DArray) {
    std::swap(offset.y, offset.z);
    std::swap(extent.height, extent.depth);
  }
  const Offset border = border_thickness(at.target, surface.border);
  Offset skipped;
  if (!cut_to_interior(offset.x, extent.width, skipped.x, surface.extent.width, border.x) ||
      !cut_to_interior(offset.y, extent.height, skipped.y, surface.extent.height, border.y) ||
      !cut_to_interior(offset.z, extent.depth, skipped.z, surface.extent.depth, border.z)) {
    return refuse(error_if_outside, "the region reaches outside the level");
  }
  return LevelBox{std::move(surface), offset, extent, skipped};
}

bool check_whole_blocks(Context& ctx, const LevelBox& box, GLenum error) {
  return !box.surface.format->is_compressed() || is_block_aligned(box.surface, box.offset, box.extent) ||
         ctx.fail(error, "the region of a compressed texture must consist of whole blocks");
}

LevelBox whole_level(TextureTarget target, const Surface& surface) {
  return {surface, {}, surface.extent, border_thickness(target, surface.border)};
}

bool check_encodable(Context& ctx, const InternalFormat& format) {
  return !format.is_compressed() || format::can_encode(format.compression) ||
         ctx.fail(GL_INVALID_OPERATION, "textures of that format take only compressed data");
}

void finish_level_write(Context& ctx, const ImageTarget& at, GLint level, const LevelBox& box) {
  recompress(ctx, box.surface, box.offset, box.extent);
  refresh_automatic_mipmaps(ctx, at.texture(ctx), level);
}

}  // namespace penumbra::api
