// glCopyTexImage and glCopyTexSubImage (GL 3.3, section 3.8.4; ES 3.0, section 3.8.5).
#include <utility>

#include "api/texture_levels.hpp"
#include "state/client_format.hpp"
#include "state/framebuffer_state.hpp"
#include "state/pack.hpp"
#include "state/unpack.hpp"

namespace penumbra::api {
namespace {

enum class CopiedSizes : bool { kAny, kMustMatch };

// ES converts less than desktop GL does.
bool check_es_copy(Context& ctx, const InternalFormat& source, const InternalFormat& destination, CopiedSizes sizes) {
  const format::Info& from = source.info();
  const format::Info& to = destination.info();
  if (from.kind != to.kind || from.srgb != to.srgb || destination.is_compressed() ||
      destination.storage == format::Format::kRgb9E5) {
    return ctx.fail(GL_INVALID_OPERATION, "the read buffer and the texture differ in their type or encoding");
  }
  for (size_t channel = 0; channel < to.bits.size(); ++channel) {
    if (to.bits[channel] == 0) continue;
    if (from.bits[channel] == 0)
      return ctx.fail(GL_INVALID_OPERATION, "the read buffer lacks a component of the texture");
    if (sizes == CopiedSizes::kMustMatch && from.bits[channel] != to.bits[channel]) {
      return ctx.fail(GL_INVALID_OPERATION, "the read buffer and internalformat differ in the size of a component");
    }
  }
  return true;
}

bool check_copy_source(Context& ctx, const InternalFormat& destination, CopiedSizes es_sizes) {
  if (!check_readable(ctx) || !check_encodable(ctx, destination) ||
      !check_read_buffers(ctx, destination.is_color(), destination.has_depth(), destination.has_stencil())) {
    return false;
  }
  if (!destination.is_color()) return !ctx.is_es() || ctx.fail(GL_INVALID_OPERATION, "OpenGL ES copies only colours");
  const Framebuffer& framebuffer = *ctx.framebuffers().read;
  const InternalFormat& source = *framebuffer.plane(framebuffer.read_attachment()).format;
  if (ctx.is_es()) return check_es_copy(ctx, source, destination, es_sizes);
  return source.is_integer() == destination.is_integer() ||
         ctx.fail(GL_INVALID_OPERATION, "only one of the read buffer and the texture holds integers");
}

// The source of the box's texels, when that of the stated box starts at (x, y).
Rect copied_rect(TextureTarget target, const LevelBox& box, GLint x, GLint y) {
  const Rect corner = saturated_rect(x, y, 0, 0).moved(box.skipped.x, box.skipped.y);
  return saturated_rect(corner.x0, corner.y0, box.extent.width,
                        target == TextureTarget::k1DArray ? box.extent.depth : box.extent.height);
}

void copy_into_box(Context& ctx, const ImageTarget& at, GLint level, const LevelBox& box, const CopySource& source) {
  if (box.extent.empty()) return;
  copy_from_framebuffer(ctx, source, box.surface, box.offset, at.target == TextureTarget::k1DArray);
  finish_level_write(ctx, at, level, box);
}

// The sized format that ES takes for `format`, which may be unsized.
const InternalFormat& es_copy_format(const InternalFormat& format) {
  const std::optional<ClientFormat> bytes = find_client_format(Api::kEs, format.name, GL_UNSIGNED_BYTE);
  const InternalFormat* sized = bytes ? es_effective_format(format.name, *bytes) : nullptr;
  return sized ? *sized : format;
}

void define_by_copy(Context& ctx, int dimensions, GLenum target, GLint level, GLenum internal_format, GLint x, GLint y,
                    const Extent& extent, GLint border) {
  const std::optional<ImageTarget> at = parse_image_target(ctx, {target}, dimensions, Proxies::kRefused);
  if (!at) return;
  const InternalFormat* named = find_internal_format(ctx.api(), internal_format);
  if (!named || internal_format <= 4) {
    return ctx.error(GL_INVALID_ENUM, "internalformat is not a format that can be copied to");
  }
  const InternalFormat& format = ctx.is_es() ? es_copy_format(*named) : *named;
  std::optional<Surface> description = plan_level(ctx, {*at, level, format, extent, border});
  const CopiedSizes sizes = named->has(InternalFormat::kUnsized) ? CopiedSizes::kAny : CopiedSizes::kMustMatch;
  if (!description || !check_copy_source(ctx, format, sizes)) return;
  if (ctx.is_es()) description->internal_format = internal_format;

  const CopySource source(ctx, format, copied_rect(at->target, whole_level(at->target, *description), x, y));
  // Programs that copy every frame keep one image.
  Texture& texture = at->texture(ctx);
  const Surface& old = texture.surface(level, at->face);
  const bool is_alike = old.format == &format && old.internal_format == description->internal_format &&
                        old.extent == description->extent && old.border == border &&
                        old.image != source.texels.texels.image && !texture.may_share_images;
  Surface& surface =
      is_alike ? texture.defined_surface(level, at->face) : define_level(ctx, *at, level, std::move(*description));
  copy_into_box(ctx, *at, level, whole_level(at->target, surface), source);
}

void update_by_copy(Context& ctx, int dimensions, Selector target, GLint level, const Offset& offset, GLint x, GLint y,
                    const Extent& extent) {
  const std::optional<ImageTarget> at = parse_image_target(ctx, target, dimensions, Proxies::kRefused);
  if (!at || !check_readable(ctx)) return;
  const std::optional<LevelBox> box = find_level_box(ctx, *at, level, offset, extent);
  if (!box || !check_whole_blocks(ctx, *box) || !check_copy_source(ctx, *box->surface.format, CopiedSizes::kAny))
    return;
  copy_into_box(ctx, *at, level, *box, {ctx, *box->surface.format, copied_rect(at->target, *box, x, y)});
}

}  // namespace

void copy_tex_image_1d(Context& ctx, GLenum target, GLint level, GLenum internal_format, GLint x, GLint y,
                       GLsizei width, GLint border) {
  define_by_copy(ctx, 1, target, level, internal_format, x, y, {width}, border);
}

void copy_tex_image_2d(Context& ctx, GLenum target, GLint level, GLenum internal_format, GLint x, GLint y,
                       GLsizei width, GLsizei height, GLint border) {
  define_by_copy(ctx, 2, target, level, internal_format, x, y, {width, height}, border);
}

void copy_tex_sub_image_1d(Context& ctx, Selector target, GLint level, GLint x_offset, GLint x, GLint y,
                           GLsizei width) {
  update_by_copy(ctx, 1, target, level, {x_offset}, x, y, {width});
}

void copy_tex_sub_image_2d(Context& ctx, Selector target, GLint level, GLint x_offset, GLint y_offset, GLint x, GLint y,
                           GLsizei width, GLsizei height) {
  update_by_copy(ctx, 2, target, level, {x_offset, y_offset}, x, y, {width, height});
}

void copy_tex_sub_image_3d(Context& ctx, Selector target, GLint level, GLint x_offset, GLint y_offset, GLint z_offset,
                           GLint x, GLint y, GLsizei width, GLsizei height) {
  update_by_copy(ctx, 3, target, level, {x_offset, y_offset, z_offset}, x, y, {width, height});
}

}  // namespace penumbra::api
