// Commands for what no config or client API of ours offers. Each gives the error that EGL 1.5 prescribes then.
#pragma once

#include "egl/objects.hpp"

namespace penumbra::egl {

template <class Pixmap, class Value>
EGLSurface create_pixmap_surface(EGLDisplay handle, EGLConfig config, Pixmap /*pixmap*/, const Value* /*attributes*/) {
  const Display& display = find_display(handle);
  find_config(display, config);
  const bool headless =
      display.platform == EGL_PLATFORM_SURFACELESS_MESA || display.platform == EGL_PLATFORM_DEVICE_EXT;
  fail(headless ? EGL_BAD_NATIVE_PIXMAP : EGL_BAD_MATCH, "no config draws to pixmaps");
}

inline EGLBoolean copy_buffers(EGLDisplay handle, EGLSurface surface, EGLNativePixmapType /*pixmap*/) {
  find_surface(find_display(handle), surface);
  fail(EGL_BAD_NATIVE_PIXMAP, "native pixmaps are not supported");
}

inline EGLSurface create_pbuffer_from_client_buffer(EGLDisplay handle, EGLenum /*type*/, EGLClientBuffer /*buffer*/,
                                                    EGLConfig config, const EGLint* /*attributes*/) {
  find_config(find_display(handle), config);
  fail(EGL_BAD_PARAMETER, "only OpenVG has such buffers");
}

// eglBindTexImage and eglReleaseTexImage.
inline EGLBoolean use_as_texture(EGLDisplay handle, EGLSurface surface, EGLint buffer) {
  const bool is_window = find_surface(find_display(handle), surface)->output() != nullptr;
  if (buffer != EGL_BACK_BUFFER) fail(EGL_BAD_PARAMETER, "the buffer is not EGL_BACK_BUFFER");
  fail(is_window ? EGL_BAD_SURFACE : EGL_BAD_MATCH, "no config can be bound to a texture");
}

inline EGLImage create_image(EGLDisplay handle, EGLContext /*context*/, EGLenum /*target*/, EGLClientBuffer /*buffer*/,
                             const EGLAttrib* /*attributes*/) {
  find_display(handle);
  fail(EGL_BAD_PARAMETER, "EGL images are not supported: no context has GL_OES_EGL_image");
}

inline EGLBoolean destroy_image(EGLDisplay handle, EGLImage /*image*/) {
  find_display(handle);
  fail(EGL_BAD_PARAMETER, "there is no such image");
}

}  // namespace penumbra::egl
