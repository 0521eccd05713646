// A pbuffer on EGL's surfaceless platform, which needs no display server.
#include "support/offscreen.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stb/stb_image_write.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

namespace {

int surface_size(EGLint dimension) {
  EGLint size = 0;
  eglQuerySurface(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_READ), dimension, &size);
  return size;
}

}  // namespace

void open_context(Profile profile, int width, int height) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) fail("no EGL driver offers OpenGL");

  // clang-format off
  const std::array<EGLint, 9> wanted_config{
      EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
      EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
      EGL_ALPHA_SIZE, 8,
      EGL_DEPTH_SIZE, 24,
      EGL_NONE};
  const std::array<EGLint, 7> wanted_context{
      EGL_CONTEXT_MAJOR_VERSION, 3,
      EGL_CONTEXT_MINOR_VERSION, 3,
      EGL_CONTEXT_OPENGL_PROFILE_MASK,
      profile == Profile::kCore ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
      EGL_NONE};
  // clang-format on
  const std::array<EGLint, 5> wanted_surface{EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};

  EGLConfig config = nullptr;
  EGLint found = 0;
  eglChooseConfig(display, wanted_config.data(), &config, 1, &found);
  if (found == 0) fail("the driver has no pbuffer with colour and depth");
  EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, wanted_context.data());
  EGLSurface surface = eglCreatePbufferSurface(display, config, wanted_surface.data());
  if (!context || !surface || !eglMakeCurrent(display, surface, surface, context)) fail("the driver lacks OpenGL 3.3");
  std::cout << glGetString(GL_RENDERER) << '\n';
}

void save_picture(const char* path) {
  const int width = surface_size(EGL_WIDTH);
  const int height = surface_size(EGL_HEIGHT);
  std::vector<GLubyte> pixels(size_t{3} * width * height);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  if (const GLenum error = glGetError()) fail("GL reported error " + std::to_string(error));

  stbi_flip_vertically_on_write(1);  // GL's first row is the bottom one.
  if (!stbi_write_png(path, width, height, 3, pixels.data(), 0)) fail(std::string("cannot write ") + path);
}

void fail(std::string_view message) {
  std::cerr << message << '\n';
  std::exit(EXIT_FAILURE);  // NOLINT(concurrency-mt-unsafe): the examples have one thread.
}
