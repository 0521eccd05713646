// Attaches images to framebuffer objects (GL 3.3, section 4.4.2).
#include <utility>

#include "api/framebuffers.hpp"
#include "api/texture_levels.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

struct AttachmentSite {
  Framebuffer& framebuffer;
  AttachmentPoints points;

  void attach(Context& ctx, const Attachment& attachment) const {
    for (int point = points.first; point <= points.last; ++point) framebuffer.attachments[point] = attachment;
    ctx.touch(kDirtyFramebuffer);
  }
};

std::optional<AttachmentSite> find_attachment_site(Context& ctx, Selector target, GLenum attachment) {
  const std::shared_ptr<Framebuffer> framebuffer = find_framebuffer(ctx, target);
  if (!framebuffer) return std::nullopt;
  if (framebuffer->is_default()) {
    ctx.error(GL_INVALID_OPERATION, "the default framebuffer is bound");
    return std::nullopt;
  }
  const std::optional<AttachmentPoints> points = parse_attachment(ctx, attachment);
  return points ? std::optional(AttachmentSite{*framebuffer, *points}) : std::nullopt;
}

bool has_layers(TextureTarget target) { return target == TextureTarget::k3D || target_info(target).is_array; }

bool check_layer(Context& ctx, TextureTarget target, GLint layer) {
  return (layer >= 0 && layer < (target == TextureTarget::k3D ? kMax3DTextureSize : kMaxArrayTextureLayers)) ||
         ctx.fail(GL_INVALID_VALUE, "a texture of that target has no such layer");
}

// Name 0 detaches. Otherwise `select` checks the texture's target and says which of its images is meant.
template <typename Select>
void attach_texture(Context& ctx, Selector target, GLenum attachment, GLuint name, GLint level,
                    GLenum unknown_name_error, Select select) {
  const std::optional<AttachmentSite> site = find_attachment_site(ctx, target, attachment);
  if (!site) return;
  Attachment image;
  if (name != 0) {
    image = {.texture = ctx.shared().textures.find(name), .level = level};
    if (!image.texture) return ctx.error(unknown_name_error, "no texture has that name");
    if (!select(image.texture->target(), image) || !check_level(ctx, image.texture->target(), level)) return;
  }
  site->attach(ctx, image);
}

void attach_by_image_target(Context& ctx, int dimensions, GLenum target, GLenum attachment, GLenum image_target,
                            GLuint name, GLint level, GLint layer) {
  attach_texture(ctx, {target}, attachment, name, level, GL_INVALID_OPERATION,
                 [&](TextureTarget shape, Attachment& image) {
                   const std::optional<ImageTarget> at = find_image_target(ctx.api(), image_target);
                   const bool is_cube = image_target == GL_TEXTURE_CUBE_MAP && !ctx.is_es();
                   if ((!at && !is_cube) || (at && at->is_proxy))
                     return ctx.fail(GL_INVALID_ENUM, "textarget is not a texture target");
                   // Mesa takes an array's first layer here, and programs have come to rely on it.
                   const bool is_first_layer =
                       image_target == GL_TEXTURE_2D_ARRAY && shape == TextureTarget::k2DArray && dimensions == 2;
                   if (!at || (!is_first_layer && (at->info().call_dimensions != dimensions || at->info().is_array))) {
                     return ctx.fail(ctx.is_es() ? GL_INVALID_ENUM : GL_INVALID_OPERATION,
                                     "textarget does not suit this function");
                   }
                   if (at->target != shape)
                     return ctx.fail(GL_INVALID_OPERATION, "textarget is not the texture's target");
                   image.face = at->face;
                   image.layer = layer;
                   return check_layer(ctx, shape, layer);
                 });
}

}  // namespace

void framebuffer_renderbuffer(Context& ctx, Selector target, GLenum attachment, GLenum renderbuffer_target,
                              GLuint name) {
  if (renderbuffer_target != GL_RENDERBUFFER && name != 0) {
    return ctx.error(GL_INVALID_ENUM, "renderbuffertarget is not GL_RENDERBUFFER");
  }
  const std::optional<AttachmentSite> site = find_attachment_site(ctx, target, attachment);
  if (!site) return;
  std::shared_ptr<Renderbuffer> renderbuffer = ctx.shared().renderbuffers.find(name);
  if (name != 0 && !renderbuffer) return ctx.error(GL_INVALID_OPERATION, "no renderbuffer has that name");
  site->attach(ctx, {std::move(renderbuffer)});
}

void framebuffer_texture_1d(Context& ctx, GLenum target, GLenum attachment, GLenum image_target, GLuint name,
                            GLint level) {
  attach_by_image_target(ctx, 1, target, attachment, image_target, name, level, 0);
}

void framebuffer_texture_2d(Context& ctx, GLenum target, GLenum attachment, GLenum image_target, GLuint name,
                            GLint level) {
  attach_by_image_target(ctx, 2, target, attachment, image_target, name, level, 0);
}

void framebuffer_texture_3d(Context& ctx, GLenum target, GLenum attachment, GLenum image_target, GLuint name,
                            GLint level, GLint layer) {
  attach_by_image_target(ctx, 3, target, attachment, image_target, name, level, layer);
}

void framebuffer_texture_layer(Context& ctx, Selector target, GLenum attachment, GLuint name, GLint level,
                               GLint layer) {
  attach_texture(ctx, target, attachment, name, level, GL_INVALID_OPERATION,
                 [&](TextureTarget shape, Attachment& image) {
                   if (shape == TextureTarget::kCube && !ctx.is_es()) {
                     image.face = layer;
                     return (layer >= 0 && layer < kCubeFaces) || ctx.fail(GL_INVALID_VALUE, "a cube has six faces");
                   }
                   if (!has_layers(shape))
                     return ctx.fail(GL_INVALID_OPERATION, "the texture is neither 3D nor an array");
                   image.layer = layer;
                   return check_layer(ctx, shape, layer);
                 });
}

void framebuffer_texture(Context& ctx, Selector target, GLenum attachment, GLuint name, GLint level) {
  attach_texture(ctx, target, attachment, name, level, GL_INVALID_VALUE, [&](TextureTarget shape, Attachment& image) {
    image.layered = has_layers(shape) || shape == TextureTarget::kCube;
    return shape != TextureTarget::kBuffer || ctx.fail(GL_INVALID_OPERATION, "a buffer texture cannot be attached");
  });
}

}  // namespace penumbra::api
