// glTexImage and glTexSubImage (GL 3.3, sections 3.8.3 and 3.8.4).
#include <utility>

#include "api/recording.hpp"
#include "api/texture_levels.hpp"
#include "state/client_pixels.hpp"
#include "state/unpack.hpp"

namespace penumbra::api {
namespace {

// The pixels that a command brings.
struct PixelArguments {
  int dimensions;
  Extent extent;
  GLenum format;
  GLenum type;
  const void* pixels;
};

// Null after an error.
const InternalFormat* choose_texture_format(Context& ctx, GLenum name, const ClientFormat& client) {
  const InternalFormat* format = find_internal_format(ctx.api(), name);
  if (!format) {
    ctx.error(GL_INVALID_VALUE, "internalformat is not a format of textures");
    return nullptr;
  }
  if (ctx.is_es() && !format->is_compressed()) {
    format = es_effective_format(name, client);
    if (!format)
      ctx.error(GL_INVALID_OPERATION, "OpenGL ES does not store that format and type in that internalformat");
    return format;
  }
  return check_formats_agree(ctx, *format, client) && check_encodable(ctx, *format) ? format : nullptr;
}

bool check_pixels_suit_level(Context& ctx, const Surface& surface, const ClientFormat& client) {
  if (!ctx.is_es() || surface.format->is_compressed()) {
    return check_formats_agree(ctx, *surface.format, client) && check_encodable(ctx, *surface.format);
  }
  return es_effective_format(surface.format->name, client) || es_effective_format(surface.internal_format, client) ||
         ctx.fail(GL_INVALID_OPERATION, "format and type do not suit the level's internal format");
}

void write_level_box(Context& ctx, const ImageTarget& at, GLint level, const LevelBox& box, const PixelSource& source) {
  if (box.extent.empty()) return;
  const PixelSource layers = at.target == TextureTarget::k1DArray ? source.rows_as_layers() : source;
  unpack_pixels(ctx, layers.part(box.skipped, box.extent), box.surface, box.offset);
  finish_level_write(ctx, at, level, box);
}

void define_from_pixels(Context& ctx, GLenum target, GLint level, GLint internal_format, GLint border,
                        const PixelArguments& given) {
  const std::optional<ImageTarget> at = parse_image_target(ctx, {target}, given.dimensions, Proxies::kAllowed);
  if (!at) return;
  const std::optional<ClientFormat> client = parse_client_format(ctx, given.format, given.type);
  if (!client) return;
  const InternalFormat* format = choose_texture_format(ctx, internal_format, *client);
  if (!format) return;
  std::optional<Surface> description = plan_level(ctx, {*at, level, *format, given.extent, border});
  if (!description) return;
  const std::optional<PixelSource> source = open_source(ctx, *client, given.extent, given.dimensions, given.pixels);
  if (!source) return;
  if (ctx.is_es()) description->internal_format = internal_format;
  Surface& surface = define_level(ctx, *at, level, std::move(*description));
  write_level_box(ctx, *at, level, whole_level(at->target, surface), *source);
}

void update_from_pixels(Context& ctx, Selector target, GLint level, const Offset& offset, const PixelArguments& given) {
  const std::optional<ImageTarget> at = parse_image_target(ctx, target, given.dimensions, Proxies::kRefused);
  if (!at) return;
  const std::optional<ClientFormat> client = parse_client_format(ctx, given.format, given.type);
  if (!client) return;
  const std::optional<LevelBox> box = find_level_box(ctx, *at, level, offset, given.extent);
  if (!box || !check_whole_blocks(ctx, *box) || !check_pixels_suit_level(ctx, box->surface, *client)) return;
  const std::optional<PixelSource> source = open_source(ctx, *client, given.extent, given.dimensions, given.pixels);
  if (source) write_level_box(ctx, *at, level, *box, *source);
}

template <typename Action>
void record_with_pixels(Context& ctx, const PixelArguments& given, Action action) {
  KeptPixels kept(ctx, given.format, given.type, given.extent, given.dimensions, given.pixels);
  record_action(ctx, Gating::kOutsidePrimitives, [given, action, kept = std::move(kept)](Context& later) {
    const TightUnpacking tight(later);
    action(later, PixelArguments{given.dimensions, given.extent, given.format, given.type, kept.data()});
  });
}

// A proxy's command is not compiled, but runs at once.
void record_definition(Context& ctx, GLenum target, GLint level, GLint internal_format, GLint border,
                       const PixelArguments& given) {
  const auto define = [=](Context& when, const PixelArguments& pixels) {
    define_from_pixels(when, target, level, internal_format, border, pixels);
  };
  if (!is_proxy_target(ctx, target)) return record_with_pixels(ctx, given, define);
  if (ctx.gates() & kCompileOnly) define(ctx, given);
}

void record_update(Context& ctx, Selector target, GLint level, const Offset& offset, const PixelArguments& given) {
  record_with_pixels(ctx, given, [=](Context& later, const PixelArguments& pixels) {
    update_from_pixels(later, target, level, offset, pixels);
  });
}

}  // namespace

void tex_image_1d(Context& ctx, GLenum target, GLint level, GLint internal_format, GLsizei width, GLint border,
                  GLenum format, GLenum type, const void* pixels) {
  define_from_pixels(ctx, target, level, internal_format, border, {1, {width}, format, type, pixels});
}

void tex_image_2d(Context& ctx, GLenum target, GLint level, GLint internal_format, GLsizei width, GLsizei height,
                  GLint border, GLenum format, GLenum type, const void* pixels) {
  define_from_pixels(ctx, target, level, internal_format, border, {2, {width, height}, format, type, pixels});
}

void tex_image_3d(Context& ctx, GLenum target, GLint level, GLint internal_format, GLsizei width, GLsizei height,
                  GLsizei depth, GLint border, GLenum format, GLenum type, const void* pixels) {
  define_from_pixels(ctx, target, level, internal_format, border, {3, {width, height, depth}, format, type, pixels});
}

void tex_sub_image_1d(Context& ctx, Selector target, GLint level, GLint x, GLsizei width, GLenum format, GLenum type,
                      const void* pixels) {
  update_from_pixels(ctx, target, level, {x}, {1, {width}, format, type, pixels});
}

void tex_sub_image_2d(Context& ctx, Selector target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                      GLenum format, GLenum type, const void* pixels) {
  update_from_pixels(ctx, target, level, {x, y}, {2, {width, height}, format, type, pixels});
}

void tex_sub_image_3d(Context& ctx, Selector target, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                      GLsizei height, GLsizei depth, GLenum format, GLenum type, const void* pixels) {
  update_from_pixels(ctx, target, level, {x, y, z}, {3, {width, height, depth}, format, type, pixels});
}

void record_tex_image_1d(Context& ctx, GLenum target, GLint level, GLint internal_format, GLsizei width, GLint border,
                         GLenum format, GLenum type, const void* pixels) {
  record_definition(ctx, target, level, internal_format, border, {1, {width}, format, type, pixels});
}

void record_tex_image_2d(Context& ctx, GLenum target, GLint level, GLint internal_format, GLsizei width, GLsizei height,
                         GLint border, GLenum format, GLenum type, const void* pixels) {
  record_definition(ctx, target, level, internal_format, border, {2, {width, height}, format, type, pixels});
}

void record_tex_image_3d(Context& ctx, GLenum target, GLint level, GLint internal_format, GLsizei width, GLsizei height,
                         GLsizei depth, GLint border, GLenum format, GLenum type, const void* pixels) {
  record_definition(ctx, target, level, internal_format, border, {3, {width, height, depth}, format, type, pixels});
}

void record_tex_sub_image_1d(Context& ctx, Selector target, GLint level, GLint x, GLsizei width, GLenum format,
                             GLenum type, const void* pixels) {
  record_update(ctx, target, level, {x}, {1, {width}, format, type, pixels});
}

void record_tex_sub_image_2d(Context& ctx, Selector target, GLint level, GLint x, GLint y, GLsizei width,
                             GLsizei height, GLenum format, GLenum type, const void* pixels) {
  record_update(ctx, target, level, {x, y}, {2, {width, height}, format, type, pixels});
}

void record_tex_sub_image_3d(Context& ctx, Selector target, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                             GLsizei height, GLsizei depth, GLenum format, GLenum type, const void* pixels) {
  record_update(ctx, target, level, {x, y, z}, {3, {width, height, depth}, format, type, pixels});
}

}  // namespace penumbra::api
