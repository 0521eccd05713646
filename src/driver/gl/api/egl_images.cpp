// Gives a texture or a renderbuffer the storage of an EGL image: OES_EGL_image.
#include "api/common.hpp"
#include "state/framebuffer_state.hpp"
#include "state/shared_images.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

// Nothing after an error.
std::optional<Surface> find_egl_image(Context& ctx, GLeglImageOES handle) {
  std::optional<Surface> sibling = SharedImage::find(handle);
  if (!sibling) ctx.error(GL_INVALID_VALUE, "image is not an EGL image");
  return sibling;
}

}  // namespace

void egl_image_target_texture_2d_oes(Context& ctx, GLenum target, GLeglImageOES handle) {
  if (target != GL_TEXTURE_2D) return ctx.error(GL_INVALID_ENUM, "target is not GL_TEXTURE_2D");
  const std::optional<Surface> sibling = find_egl_image(ctx, handle);
  if (!sibling) return;
  Texture& texture = ctx.textures().bound(TextureTarget::k2D);
  if (texture.immutable_levels() > 0) return ctx.error(GL_INVALID_OPERATION, "the texture's storage is immutable");
  adopt_levels(ctx, texture, {&*sibling, 1});
}

void egl_image_target_renderbuffer_storage_oes(Context& ctx, GLenum target, GLeglImageOES handle) {
  if (target != GL_RENDERBUFFER) return ctx.error(GL_INVALID_ENUM, "target is not GL_RENDERBUFFER");
  std::optional<Surface> sibling = find_egl_image(ctx, handle);
  if (!sibling) return;
  Renderbuffer* renderbuffer = ctx.framebuffers().renderbuffer.get();
  if (!renderbuffer) return ctx.error(GL_INVALID_OPERATION, "no renderbuffer is bound");
  if (!sibling->format->is_renderable(ctx.api()))
    return ctx.error(GL_INVALID_OPERATION, "the image's format is not renderable");
  renderbuffer->surface = std::move(*sibling);
  ctx.touch(kDirtyFramebuffer);
}

}  // namespace penumbra::api
