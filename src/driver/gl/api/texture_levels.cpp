// Targets, sizes and boxes of texture levels (GL 3.3, sections 3.8.3 and 3.8.4).
#include "api/texture_levels.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "format/compressed.hpp"
#include "state/compressed_surface.hpp"
#include "state/mipmaps.hpp"
#include "state/shared_images.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

bool check_format_suits_target(Context& ctx, TextureTarget target, const InternalFormat& format, GLint border) {
  if (format.has_depth() && target == TextureTarget::k3D) {
    return ctx.fail(GL_INVALID_OPERATION, "a 3D texture cannot hold depth");
  }
  if (!format.is_compressed()) return true;
  if (target == TextureTarget::k3D) return ctx.fail(GL_INVALID_OPERATION, "a 3D texture cannot be compressed");
  if (target != TextureTarget::k2D && target != TextureTarget::kCube && target != TextureTarget::k2DArray) {
    return ctx.fail(GL_INVALID_ENUM, "only 2D textures, their arrays and cube maps can be compressed");
  }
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
  return at.target == TextureTarget::kCube && extent.width != extent.height ? "a cube's face must be square" : nullptr;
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
  return is_proxy ? *ctx.textures().proxies[static_cast<size_t>(target)] : ctx.textures().bound(target);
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

std::optional<ImageTarget> parse_image_target(Context& ctx, GLenum name, int dimensions, Proxies proxies) {
  const std::optional<ImageTarget> at = find_image_target(ctx.api(), name);
  if (at && at->info().call_dimensions == dimensions && !at->info().is_multisample &&
      (!at->is_proxy || proxies == Proxies::kAllowed)) {
    return at;
  }
  ctx.error(GL_INVALID_ENUM, "target is not one that this function takes");
  return std::nullopt;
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

std::optional<LevelBox> find_level_box(Context& ctx, const ImageTarget& at, GLint level, Offset offset, Extent extent) {
  const auto refuse = [&](GLenum code, const char* cause) {
    ctx.error(code, cause);
    return std::nullopt;
  };
  if (!check_level(ctx, at.target, level)) return std::nullopt;
  if (extent.width < 0 || extent.height < 0 || extent.depth < 0) return refuse(GL_INVALID_VALUE, "a size is negative");
  Texture& texture = at.texture(ctx);
  if (!texture.surface(level, at.face).format) return refuse(GL_INVALID_OPERATION, "that level is not defined");
  if (at.target == TextureTarget::k1DArray) {
    std::swap(offset.y, offset.z);
    std::swap(extent.height, extent.depth);
  }
  Surface& surface = texture.defined_surface(level, at.face);
  const Offset border = border_thickness(at.target, surface.border);
  Offset skipped;
  if (!cut_to_interior(offset.x, extent.width, skipped.x, surface.extent.width, border.x) ||
      !cut_to_interior(offset.y, extent.height, skipped.y, surface.extent.height, border.y) ||
      !cut_to_interior(offset.z, extent.depth, skipped.z, surface.extent.depth, border.z)) {
    return refuse(GL_INVALID_VALUE, "the region reaches outside the level");
  }
  if (surface.format->is_compressed() && !is_block_aligned(surface, offset, extent)) {
    return refuse(GL_INVALID_OPERATION, "the region of a compressed texture must consist of whole 4x4 blocks");
  }
  return LevelBox{surface, offset, extent, skipped};
}

LevelBox whole_level(TextureTarget target, Surface& surface) {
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
