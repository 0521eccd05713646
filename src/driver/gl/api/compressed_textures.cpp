// Compressed data, into textures: GL 4.6, section 8.7.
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

bool has_stated_size(const InternalFormat& format, const BlockArguments& given) {
  return given.size >= 0 && static_cast<size_t>(given.size) == compressed_size(format, given.extent);
}

std::optional<BlockRows<const std::byte>> open_blocks(Context& ctx, const InternalFormat& format,
                                                      const BlockArguments& given) {
  if (has_stated_size(format, given))
    return open_source_blocks(ctx, format, given.extent, given.dimensions, given.data);
  ctx.error(GL_INVALID_VALUE, "imageSize is not what that format takes at that size");
  return std::nullopt;
}

void write_level_blocks(Context& ctx, const ImageTarget& at, GLint level, const LevelBox& box,
                        const BlockRows<const std::byte>& blocks) {
  if (!blocks.data || box.extent.empty()) return;
  store_blocks(ctx, box.surface, box.offset, box.extent, blocks);
  refresh_automatic_mipmaps(ctx, at.texture(ctx), level);
}

void define_from_blocks(Context& ctx, GLenum target, GLint level, GLint border, const BlockArguments& given) {
  const std::optional<ImageTarget> at = parse_image_target(ctx, {target}, given.dimensions, Proxies::kAllowed);
  if (!at) return;
  const InternalFormat* format = parse_compressed_format(ctx, given.format);
  if (!format) return;
  if (border != 0 && !ctx.is_es()) return ctx.error(GL_INVALID_OPERATION, "a compressed texture has no border");
  std::optional<Surface> description = plan_level(ctx, {*at, level, *format, given.extent, border});
  if (!description) return;
  const auto blocks = open_blocks(ctx, *format, given);
  if (!blocks) return;
  Surface& surface = define_level(ctx, *at, level, std::move(*description));
  write_level_blocks(ctx, *at, level, whole_level(at->target, surface), *blocks);
}

void update_from_blocks(Context& ctx, Selector target, GLint level, const Offset& offset, const BlockArguments& given) {
  const std::optional<ImageTarget> at = parse_image_target(ctx, target, given.dimensions, Proxies::kRefused);
  if (!at) return;
  const InternalFormat* format = parse_compressed_format(ctx, given.format);
  if (!format) return;
  if (at->target == TextureTarget::k3D && !format->suits_volumes())
    return ctx.error(GL_INVALID_OPERATION, "a 3D texture cannot have that format");
  const std::optional<LevelBox> box = find_level_box(ctx, *at, level, offset, given.extent);
  if (!box || !check_whole_blocks(ctx, *box)) return;
  if (box->surface.format != format) return ctx.error(GL_INVALID_OPERATION, "format is not the level's own");
  if (format->name == GL_ETC1_RGB8_OES) return ctx.error(GL_INVALID_OPERATION, "an ETC1 level is only replaced whole");
  if (const auto blocks = open_blocks(ctx, *format, given)) write_level_blocks(ctx, *at, level, *box, *blocks);
}

template <typename Action>
void record_with_blocks(Context& ctx, const BlockArguments& given, Action action) {
  const InternalFormat* format = find_internal_format(ctx.api(), given.format);
  const bool is_legal = format && format->is_compressed() &&
                        lies_within({}, given.extent, {kMaxTextureSize, kMaxTextureSize, kMaxTextureSize}) &&
                        has_stated_size(*format, given);
  KeptPixels kept = is_legal ? KeptPixels(ctx, *format, given.extent, given.dimensions, given.data) : KeptPixels();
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

void record_block_update(Context& ctx, Selector target, GLint level, const Offset& offset,
                         const BlockArguments& given) {
  record_with_blocks(ctx, given, [=](Context& later, const BlockArguments& blocks) {
    update_from_blocks(later, target, level, offset, blocks);
  });
}

}  // namespace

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

void compressed_tex_sub_image_1d(Context& ctx, Selector target, GLint level, GLint x, GLsizei width, GLenum format,
                                 GLsizei size, const void* data) {
  update_from_blocks(ctx, target, level, {x}, {1, {width}, format, size, data});
}

void compressed_tex_sub_image_2d(Context& ctx, Selector target, GLint level, GLint x, GLint y, GLsizei width,
                                 GLsizei height, GLenum format, GLsizei size, const void* data) {
  update_from_blocks(ctx, target, level, {x, y}, {2, {width, height}, format, size, data});
}

void compressed_tex_sub_image_3d(Context& ctx, Selector target, GLint level, GLint x, GLint y, GLint z, GLsizei width,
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

void record_compressed_tex_sub_image_1d(Context& ctx, Selector target, GLint level, GLint x, GLsizei width,
                                        GLenum format, GLsizei size, const void* data) {
  record_block_update(ctx, target, level, {x}, {1, {width}, format, size, data});
}

void record_compressed_tex_sub_image_2d(Context& ctx, Selector target, GLint level, GLint x, GLint y, GLsizei width,
                                        GLsizei height, GLenum format, GLsizei size, const void* data) {
  record_block_update(ctx, target, level, {x, y}, {2, {width, height}, format, size, data});
}

void record_compressed_tex_sub_image_3d(Context& ctx, Selector target, GLint level, GLint x, GLint y, GLint z,
                                        GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLsizei size,
                                        const void* data) {
  record_block_update(ctx, target, level, {x, y, z}, {3, {width, height, depth}, format, size, data});
}

}  // namespace penumbra::api
