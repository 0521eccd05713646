// Pbuffers as textures. EGL 1.5, section 3.6.
#include <algorithm>

#include "dispatch/front.hpp"
#include "egl/commands.hpp"
#include "egl/objects.hpp"
#include "state/mipmaps.hpp"
#include "state/texture_state.hpp"

namespace penumbra::egl {
namespace {

std::shared_ptr<Surface> find_texture_pbuffer(EGLDisplay handle, EGLSurface surface, EGLint buffer) {
  std::shared_ptr<Surface> found = find_surface(find_display(handle), surface);
  if (buffer != EGL_BACK_BUFFER) fail(EGL_BAD_PARAMETER, "the buffer is not EGL_BACK_BUFFER");
  if (found->output()) fail(EGL_BAD_SURFACE, "the surface is not a pbuffer");
  if (found->levels.empty()) fail(EGL_BAD_MATCH, "the pbuffer's texture format is EGL_NO_TEXTURE");
  return found;
}

}  // namespace

void Surface::make_texture_levels() {
  if (attributes.at(EGL_TEXTURE_FORMAT) == EGL_NO_TEXTURE) return;
  constexpr state::TextureTarget k2D = state::TextureTarget::k2D;
  const state::Extent base{drawable()->width, drawable()->height};
  const int count = attributes.at(EGL_MIPMAP_TEXTURE) ? state::full_level_count(k2D, base) : 1;
  for (int level = 0; level < count; ++level) {
    const state::Extent extent = state::shrink(k2D, base, level);
    level_drawables.push_back(level == 0 ? drawable() : make_drawable({extent.width, extent.height}));
    levels.push_back(state::describe_surface(state::internal_format_of_storage(format().color), extent));
    levels.back().image = level_drawables.back()->back;
  }
}

void Surface::select_texture_level(int level) {
  if (!levels.empty()) set_drawable(level_drawables[std::clamp(level, 0, static_cast<int>(levels.size()) - 1)]);
}

EGLBoolean bind_tex_image(EGLDisplay handle, EGLSurface surface, EGLint buffer) {
  const std::shared_ptr<Surface> pbuffer = find_texture_pbuffer(handle, surface, buffer);
  if (pbuffer->levels[0].is_shared()) fail(EGL_BAD_ACCESS, "the pbuffer is already bound to a texture");
  const Context* context = current_context();
  if (!context) return EGL_TRUE;
  state::Context& gl = context->gl();
  const state::TextureState& textures = gl.textures();
  const std::shared_ptr<state::Texture>& texture =
      textures.units[textures.active_unit].bound(state::TextureTarget::k2D);
  if (texture->immutable_levels() > 0) fail(EGL_BAD_MATCH, "the bound texture's storage is immutable");
  dispatch::flush_context(gl);
  std::vector<state::Surface> siblings;
  for (state::Surface& level : pbuffer->levels) siblings.push_back(state::share_layer(level, 0));
  state::adopt_levels(gl, *texture, siblings);
  pbuffer->texture = texture;
  if (siblings.size() > 1) state::refresh_automatic_mipmaps(gl, *texture, pbuffer->attributes.at(EGL_MIPMAP_LEVEL));
  return EGL_TRUE;
}

// Deleting the texture, or giving it other storage, has released the pbuffer already.
EGLBoolean release_tex_image(EGLDisplay handle, EGLSurface surface, EGLint buffer) {
  const std::shared_ptr<Surface> pbuffer = find_texture_pbuffer(handle, surface, buffer);
  const std::shared_ptr<state::Texture> texture = std::exchange(pbuffer->texture, {}).lock();
  if (!texture || texture->surface(0).image != pbuffer->levels[0].image) return EGL_TRUE;
  if (const Context* context = current_context()) {
    dispatch::flush_context(context->gl());
    context->gl().touch(state::kDirtyTextures | state::kDirtyFramebuffer);
  }
  texture->clear_levels();
  return EGL_TRUE;
}

}  // namespace penumbra::egl
