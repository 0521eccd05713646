// Compressed data, into and out of textures (GL 3.3, sections 3.8.5 and 6.1.4).
#include <algorithm>
#include <utility>

#include "api/recording.hpp"
#include "api/texture_levels.hpp"
#include "state/client_pixels.hpp"
#include "state/compressed_surface.hpp"
#include "state/mipmaps.hpp"

namespace penumbra::api {
namespace {

// The blocks that a command brings.
struct BlockArguments {
  int dimensions;
  Extent extent;
  GLenum format;
  GLsizei size;
  const void* data;
};

const InternalFormat* parse_compressed_format(Context& ctx, GLenum name) {
  const InternalFormat* format = find_internal_format(ctx.api(), name);
  if (format && format->is_compressed()) return format;
  ctx.error(GL_INVALID_ENUM, "the format is not a specific compressed format");
  return nullptr;
}

std::optional<const std::byte*> open_blocks(Context& ctx, const InternalFormat& format, const BlockArguments& given) {
  if (given.size < 0 || static_cast<size_t>(given.size) != compressed_size(format, given.extent)) {
    ctx.error(GL_INVALID_VALUE, "imageSize is not what that format takes at that size");
    return std::nullopt;
  }
  return open_source_bytes(ctx, given.data, given.size);
}

void write_level_blocks(Context& ctx, const ImageTarget& at, GLint level, const LevelBox& box,
                        const std::byte* blocks) {
  if (!blocks || box.extent.empty()) return;
  store_blocks(ctx, box.surface, box.offset, box.extent, blocks);
  refresh_automatic_mipmaps(ctx, at.texture(ctx), level);
}

void define_from_blocks(Context& ctx, GLenum target, GLint level, GLint border, const BlockArguments& given) {
  const std::optional<ImageTarget> at = parse_image_target(ctx, target, given.dimensions, Proxies::kAllowed);
  if (!at) return;
  const InternalFormat* format = parse_compressed_format(ctx, given.format);
  if (!format) return;
  if (border != 0 && !ctx.is_es()) return ctx.error(GL_INVALID_OPERATION, "a compressed texture has no border");
  std::optional<Surface> description = plan_level(ctx, {*at, level, *format, given.extent, border});
  if (!description) return;
  const std::optional<const std::byte*> blocks = open_blocks(ctx, *format, given);
  if (!blocks) return;
  Surface& surface = define_level(ctx, *at, level, std::move(*description));
  write_level_blocks(ctx, *at, level, whole_level(at->target, surface), *blocks);
}

void update_from_blocks(Context& ctx, GLenum target, GLint level, const Offset& offset, const BlockArguments& given) {
  const std::optional<ImageTarget> at = parse_image_target(ctx, target, given.dimensions, Proxies::kRefused);
  if (!at) return;
  const InternalFormat* format = parse_compressed_format(ctx, given.format);
  if (!format) return;
  if (at->target == TextureTarget::k3D) return ctx.error(GL_INVALID_OPERATION, "a 3D texture cannot be compressed");
  const std::optional<LevelBox> box = find_level_box(ctx, *at, level, offset, given.extent);
  if (!box) return;
  if (box->surface.format != format) return ctx.error(GL_INVALID_OPERATION, "format is not the level's own");
  if (format->name == GL_ETC1_RGB8_OES) return ctx.error(GL_INVALID_OPERATION, "an ETC1 level is only replaced whole");
  if (const auto blocks = open_blocks(ctx, *format, given)) write_level_blocks(ctx, *at, level, *box, *blocks);
}

template <typename Action>
void record_with_blocks(Context& ctx, const BlockArguments& given, Action action) {
  KeptPixels kept(ctx, given.data, given.size);
  record_action(ctx, Gating::kOutsidePrimitives, [given, action, kept = std::move(kept)](Context& later) {
    const TightUnpacking tight(later);
    action(later, BlockArguments{given.dimensions, given.extent, given.format, given.size, kept.data()});
  });
}

// A proxy's command is not compiled, but runs at once.
void record_block_definition(Context& ctx, GLenum target, GLint level, GLint border, const BlockArguments& given) {
  const auto define = [=](Context& when, const BlockArguments& blocks) {
    define_from_blocks(when, target, level, border, blocks);
  };
  if (!is_proxy_target(ctx, target)) return record_with_blocks(ctx, given, define);
  if (ctx.gates() & kCompileOnly) define(ctx, given);
}

void record_block_update(Context& ctx, GLenum target, GLint level, const Offset& offset, const BlockArguments& given) {
  record_with_blocks(ctx, given, [=](Context& later, const BlockArguments& blocks) {
    update_from_blocks(later, target, level, offset, blocks);
  });
}

void read_level_blocks(Context& ctx, GLenum target, GLint level, void* data, size_t size_limit) {
  const std::optional<ImageTarget> at = find_image_target(ctx.api(), target);
  if (!at || !at->holds_pixels()) return ctx.error(GL_INVALID_ENUM, "target is not one whose texels can be read");
  if (!check_level(ctx, at->target, level)) return;
  const Surface& surface = at->texture(ctx).surface(level, at->face);
  if (!surface.format || !surface.format->is_compressed()) {
    return ctx.error(GL_INVALID_OPERATION, "that level is not compressed");
  }
  std::byte* destination = open_destination_bytes(ctx, data, surface.blocks.size(), 1, size_limit).value_or(nullptr);
  if (destination) std::ranges::copy(surface.blocks, destination);
}

}  // namespace

void get_compressed_tex_image(Context& ctx, GLenum target, GLint level, void* data) {
  read_level_blocks(ctx, target, level, data, kNoSizeLimit);
}

void getn_compressed_tex_image(Context& ctx, GLenum target, GLint level, GLsizei size, void* data) {
  read_level_blocks(ctx, target, level, data, std::max(size, 0));
}

void compressed_tex_image_1d(Context& ctx, GLenum target, GLint level, GLenum format, GLsizei width, GLint border,
                             GLsizei size, const void* data) {
  define_from_blocks(ctx, target, level, border, {1, {width}, format, size, data});
}

void compressed_tex_image_2d(Context& ctx, GLenum target, GLint level, GLenum format, GLsizei width, GLsizei height,
                             GLint border, GLsizei size, const void* data) {
  define_from_blocks(ctx, target, level, border, {2, {width, height}, format, size, data});
}

void compressed_tex_image_3d(Context& ctx, GLenum target, GLint level, GLenum format, GLsizei width, GLsizei height,
                             GLsizei depth, GLint border, GLsizei size, const void* data) {
  define_from_blocks(ctx, target, level, border, {3, {width, height, depth}, format, size, data});
}

void compressed_tex_sub_image_1d(Context& ctx, GLenum target, GLint level, GLint x, GLsizei width, GLenum format,
                                 GLsizei size, const void* data) {
  update_from_blocks(ctx, target, level, {x}, {1, {width}, format, size, data});
}

void compressed_tex_sub_image_2d(Context& ctx, GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                                 GLsizei height, GLenum format, GLsizei size, const void* data) {
  update_from_blocks(ctx, target, level, {x, y}, {2, {width, height}, format, size, data});
}

void compressed_tex_sub_image_3d(Context& ctx, GLenum target, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                                 GLsizei height, GLsizei depth, GLenum format, GLsizei size, const void* data) {
  update_from_blocks(ctx, target, level, {x, y, z}, {3, {width, height, depth}, format, size, data});
}

void record_compressed_tex_image_1d(Context& ctx, GLenum target, GLint level, GLenum format, GLsizei width,
                                    GLint border, GLsizei size, const void* data) {
  record_block_definition(ctx, target, level, border, {1, {width}, format, size, data});
}

void record_compressed_tex_image_2d(Context& ctx, GLenum target, GLint level, GLenum format, GLsizei width,
                                    GLsizei height, GLint border, GLsizei size, const void* data) {
  record_block_definition(ctx, target, level, border, {2, {width, height}, format, size, data});
}

void record_compressed_tex_image_3d(Context& ctx, GLenum target, GLint level, GLenum format, GLsizei width,
                                    GLsizei height, GLsizei depth, GLint border, GLsizei size, const void* data) {
  record_block_definition(ctx, target, level, border, {3, {width, height, depth}, format, size, data});
}

void record_compressed_tex_sub_image_1d(Context& ctx, GLenum target, GLint level, GLint x, GLsizei width, GLenum format,
                                        GLsizei size, const void* data) {
  record_block_update(ctx, target, level, {x}, {1, {width}, format, size, data});
}

void record_compressed_tex_sub_image_2d(Context& ctx, GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                                        GLsizei height, GLenum format, GLsizei size, const void* data) {
  record_block_update(ctx, target, level, {x, y}, {2, {width, height}, format, size, data});
}

void record_compressed_tex_sub_image_3d(Context& ctx, GLenum target, GLint level, GLint x, GLint y, GLint z,
                                        GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLsizei size,
                                        const void* data) {
  record_block_update(ctx, target, level, {x, y, z}, {3, {width, height, depth}, format, size, data});
}

}  // namespace penumbra::api
