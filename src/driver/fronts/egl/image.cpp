// Images, made from textures and renderbuffers. EGL 1.5, section 3.9.
#include "dispatch/front.hpp"
#include "egl/commands.hpp"
#include "egl/objects.hpp"
#include "state/framebuffer.hpp"
#include "state/share_group.hpp"

namespace penumbra::egl {
namespace {

using state::TextureTarget;

struct ImageRequest {
  EGLenum target;
  GLuint name;
  EGLAttrib level = 0;
  EGLAttrib slice = 0;
};

bool is_cube_face(EGLenum target) { return target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X < state::kCubeFaces; }

state::Surface share_once(state::Surface& source, int layer) {
  if (source.is_shared(layer)) fail(EGL_BAD_ACCESS, "that image is already shared with an EGL image or a pbuffer");
  return state::share_layer(source, layer);
}

state::Surface share_renderbuffer(state::Context& gl, GLuint name) {
  const std::shared_ptr<state::Renderbuffer> renderbuffer = gl.shared().renderbuffers.find(name);
  if (!renderbuffer) fail(EGL_BAD_PARAMETER, "no renderbuffer has that name");
  state::Surface& surface = renderbuffer->surface;
  if (!surface.has_texels() || surface.samples > 0)
    fail(EGL_BAD_PARAMETER, "the renderbuffer is empty or multisampled");
  return share_once(surface, 0);
}

// A texture that lacks the mipmaps for its filter will do, if it has level 0 and nothing else.
bool has_only_level_zero(const state::Texture& texture) {
  for (int level = 0; level < state::target_info(texture.target()).max_levels; ++level)
    for (int face = 0; face < texture.faces(); ++face)
      if (texture.surface(level, face).has_texels() != (level == 0)) return false;
  return true;
}

state::Surface share_texture_level(state::Context& gl, const ImageRequest& request) {
  const bool is_face = is_cube_face(request.target);
  const bool is_volume = request.target == EGL_GL_TEXTURE_3D;
  const TextureTarget target = is_face ? TextureTarget::kCube : is_volume ? TextureTarget::k3D : TextureTarget::k2D;
  const std::shared_ptr<state::Texture> texture = gl.shared().textures.find(request.name);
  if (!texture || texture->target() != target) fail(EGL_BAD_PARAMETER, "no texture of that target has that name");
  const bool has_its_levels =
      texture->parameters.sampler.uses_mipmaps() ? texture->is_mipmap_complete() : texture->is_base_complete();
  if (!has_its_levels && (request.level != 0 || !has_only_level_zero(*texture)))
    fail(EGL_BAD_PARAMETER, "the texture is incomplete");

  const int face = is_face ? static_cast<int>(request.target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
  const auto level = static_cast<int>(request.level);
  if (request.level < 0 || request.level >= state::target_info(target).max_levels ||
      !texture->surface(level, face).has_texels())
    fail(EGL_BAD_MATCH, "the texture has no such level");
  state::Surface& surface = texture->defined_surface(level, face);
  const EGLAttrib slice = is_volume ? request.slice : 0;
  if (slice < 0 || slice >= surface.extent.depth) fail(EGL_BAD_PARAMETER, "the level has no such slice");
  texture->may_share_images = true;
  return share_once(surface, static_cast<int>(slice));
}

}  // namespace

// The texels are always preserved.
template <class Value>
EGLImage create_image(EGLDisplay handle, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                      const Value* attributes) {
  Display& display = find_display(handle);
  const std::shared_ptr<Context> owner = context == EGL_NO_CONTEXT ? nullptr : find_context(display, context);
  set_subject(display.label);
  if (target != EGL_GL_TEXTURE_2D && target != EGL_GL_TEXTURE_3D && target != EGL_GL_RENDERBUFFER &&
      !is_cube_face(target))
    fail(EGL_BAD_PARAMETER, "the target is not that of a texture or a renderbuffer");
  if (!owner) fail(EGL_BAD_CONTEXT, "an image of a texture or a renderbuffer needs its context");
  const auto name = reinterpret_cast<uintptr_t>(buffer);
  ImageRequest request{target, name <= UINT32_MAX ? static_cast<GLuint>(name) : 0};
  for_each_attribute(attributes, [&](Value attribute, Value value) {
    if (attribute == EGL_GL_TEXTURE_LEVEL)
      request.level = value;
    else if (attribute == EGL_GL_TEXTURE_ZOFFSET)
      request.slice = value;
    else if (attribute != EGL_IMAGE_PRESERVED || (value != EGL_TRUE && value != EGL_FALSE))
      fail(EGL_BAD_PARAMETER, "an image has no such attribute, or it cannot have that value");
  });
  // Programs hand an image to another context without a flush, and other drivers let them.
  if (owner.get() == current_context()) dispatch::flush_context(owner->gl());
  const auto image =
      std::make_shared<Image>(target == EGL_GL_RENDERBUFFER ? share_renderbuffer(owner->gl(), request.name)
                                                            : share_texture_level(owner->gl(), request));
  state::SharedImage* const image_handle = image.get();
  display.images.add(image_handle, image);
  return image_handle;
}
template EGLImage create_image(EGLDisplay, EGLContext, EGLenum, EGLClientBuffer, const EGLint*);
template EGLImage create_image(EGLDisplay, EGLContext, EGLenum, EGLClientBuffer, const EGLAttrib*);

EGLBoolean destroy_image(EGLDisplay handle, EGLImage image) {
  Display& display = find_display(handle);
  find_object(display.images, image, EGL_BAD_PARAMETER, "the display has no such image");
  display.images.remove(image);
  return EGL_TRUE;
}

}  // namespace penumbra::egl
