// Reads a texture's texels or blocks: GL 4.6, section 8.11.4.
#include <algorithm>

#include "api/texture_levels.hpp"
#include "state/client_pixels.hpp"
#include "state/pack.hpp"

namespace penumbra::api {
namespace {

struct StatedBox {
  Offset offset;
  Extent extent;
};

// What a command reads. The surface has no format if the level is not defined.
struct ReadBox {
  ImageTarget at;
  LevelBox box;
  Extent stated_extent;
};

// Without `part` it is the whole level. Nothing after an error.
std::optional<ReadBox> find_read_box(Context& ctx, Selector which, GLint level, const std::optional<StatedBox>& part) {
  std::optional<ImageTarget> at = find_image_target(ctx, which);
  if (!at) return std::nullopt;
  if (!at->holds_pixels()) return refuse_target(ctx, which);
  if (!check_level(ctx, at->target, level)) return std::nullopt;
  const Surface surface = at->surface(ctx, level);
  if (at->has_all_faces() && !surface.format) {
    ctx.error(GL_INVALID_OPERATION, "the cube map's faces are missing or differ");
    return std::nullopt;
  }
  if (!part) return ReadBox{*at, whole_level(at->target, surface), stated_extent(at->target, surface)};
  if (!surface.format && !lies_within(part->offset, part->extent, {0, 1, 1})) {
    ctx.error(GL_INVALID_VALUE, "the region reaches outside the level");
    return std::nullopt;
  }
  const std::optional<LevelBox> box =
      surface.format ? find_level_box(ctx, *at, level, part->offset, part->extent) : LevelBox{};
  return box ? std::optional(ReadBox{*at, *box, part->extent}) : std::nullopt;
}

bool check_readable_as(Context& ctx, const InternalFormat& format, const ClientFormat& client) {
  if (client.has_stencil() && !format.has_stencil())
    return ctx.fail(GL_INVALID_OPERATION, "the texture holds no stencil");
  return client.format == GL_STENCIL_INDEX || check_formats_agree(ctx, format, client);
}

void read_texels(Context& ctx, const std::optional<ReadBox>& read, GLenum format, GLenum type, void* pixels,
                 size_t size_limit) {
  const std::optional<ClientFormat> client = read ? parse_client_format(ctx, format, type) : std::nullopt;
  if (!read || !client) return;
  if (format == GL_COLOR_INDEX) return ctx.error(GL_INVALID_ENUM, "a texture holds no colour indices");
  const LevelBox& box = read->box;
  if (!box.surface.format || !check_readable_as(ctx, *box.surface.format, *client)) return;
  const std::optional<PixelDestination> destination =
      open_destination(ctx, *client, read->stated_extent, read->at.dimensions(), pixels, size_limit);
  if (!destination) return;
  const ClientPixels<std::byte> layers = read->at.target == TextureTarget::k1DArray
                                             ? destination->rows_as_layers()
                                             : ClientPixels<std::byte>(*destination);
  pack_surface(ctx, box.surface, box.offset, {layers.part(box.skipped, box.extent), destination->buffer});
}

void read_blocks(Context& ctx, const std::optional<ReadBox>& read, void* data, size_t size_limit) {
  if (!read) return;
  const LevelBox& box = read->box;
  const InternalFormat* format = box.surface.format;
  if (!format || !format->is_compressed()) return ctx.error(GL_INVALID_OPERATION, "that level is not compressed");
  if (!check_whole_blocks(ctx, box, GL_INVALID_VALUE)) return;
  const auto blocks = open_destination_blocks(ctx, *format, box.extent, read->at.dimensions(), data, size_limit);
  if (blocks && blocks->data) load_blocks(box.surface, box.offset, box.extent, *blocks);
}

size_t size_limit_of(GLsizei size) { return std::max(size, 0); }

}  // namespace

void get_tex_image(Context& ctx, GLenum target, GLint level, GLenum format, GLenum type, void* pixels) {
  read_texels(ctx, find_read_box(ctx, {target}, level, {}), format, type, pixels, kNoSizeLimit);
}

void getn_tex_image(Context& ctx, GLenum target, GLint level, GLenum format, GLenum type, GLsizei size, void* pixels) {
  read_texels(ctx, find_read_box(ctx, {target}, level, {}), format, type, pixels, size_limit_of(size));
}

void get_texture_image(Context& ctx, GLuint name, GLint level, GLenum format, GLenum type, GLsizei size, void* pixels) {
  read_texels(ctx, find_read_box(ctx, {name, true}, level, {}), format, type, pixels, size_limit_of(size));
}

void get_texture_sub_image(Context& ctx, GLuint name, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                           GLsizei height, GLsizei depth, GLenum format, GLenum type, GLsizei size, void* pixels) {
  read_texels(ctx, find_read_box(ctx, {name, true}, level, StatedBox{{x, y, z}, {width, height, depth}}), format, type,
              pixels, size_limit_of(size));
}

void get_compressed_tex_image(Context& ctx, GLenum target, GLint level, void* data) {
  read_blocks(ctx, find_read_box(ctx, {target}, level, {}), data, kNoSizeLimit);
}

void getn_compressed_tex_image(Context& ctx, GLenum target, GLint level, GLsizei size, void* data) {
  read_blocks(ctx, find_read_box(ctx, {target}, level, {}), data, size_limit_of(size));
}

void get_compressed_texture_image(Context& ctx, GLuint name, GLint level, GLsizei size, void* data) {
  read_blocks(ctx, find_read_box(ctx, {name, true}, level, {}), data, size_limit_of(size));
}

void get_compressed_texture_sub_image(Context& ctx, GLuint name, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                                      GLsizei height, GLsizei depth, GLsizei size, void* data) {
  read_blocks(ctx, find_read_box(ctx, {name, true}, level, StatedBox{{x, y, z}, {width, height, depth}}), data,
              size_limit_of(size));
}

}  // namespace penumbra::api
