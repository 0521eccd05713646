// Usage: loading_guest ROUNDS [before|after LIBRARY]
// Loads and unloads libOSMesa and libEGL, and draws through each, with another library in the process if one is named.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/osmesa.h>
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define FIND(library, name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))
#define FIND_GL(name) reinterpret_cast<decltype(&(name))>(find(#name))

namespace {

void* load(const char* name, int scope) {
  void* library = dlopen(name, RTLD_NOW | scope);
  if (library) return library;
  std::fprintf(stderr, "%s\n", dlerror());
  std::exit(1);
}

template <class Find>
bool draws_white(Find find) {
  unsigned pixel = 0;
  FIND_GL(glRectf)(-1, -1, 1, 1);
  FIND_GL(glReadPixels)(1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
  return pixel == ~0U && std::strcmp(reinterpret_cast<const char*>(FIND_GL(glGetString)(GL_VENDOR)), "Penumbra") == 0;
}

bool cycle_osmesa(const char* loaded_after) {
  void* library = load("libOSMesa.so.8", RTLD_LOCAL);
  if (loaded_after) load(loaded_after, RTLD_GLOBAL);
  std::array<unsigned, size_t{128} * 128> pixels{};
  OSMesaContext context = FIND(library, OSMesaCreateContext)(OSMESA_RGBA, nullptr);
  FIND(library, OSMesaMakeCurrent)(context, pixels.data(), GL_UNSIGNED_BYTE, 128, 128);
  const bool drew = draws_white(FIND(library, OSMesaGetProcAddress));
  FIND(library, OSMesaDestroyContext)(context);
  return dlclose(library) == 0 && drew;
}

bool cycle_egl() {
  void* library = load("libEGL.so.1", RTLD_LOCAL);
  EGLDisplay display = FIND(library, eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  FIND(library, eglInitialize)(display, nullptr, nullptr);
  FIND(library, eglBindAPI)(EGL_OPENGL_API);
  constexpr std::array kWishes{EGL_SURFACE_TYPE,    EGL_PBUFFER_BIT, EGL_ALPHA_SIZE, 8,
                               EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,  EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  FIND(library, eglChooseConfig)(display, kWishes.data(), &config, 1, &count);
  EGLSurface surface = FIND(library, eglCreatePbufferSurface)(
      display, config, std::array{EGL_WIDTH, 128, EGL_HEIGHT, 128, EGL_NONE}.data());
  FIND(library, eglMakeCurrent)(display, surface, surface,
                                FIND(library, eglCreateContext)(display, config, EGL_NO_CONTEXT, nullptr));
  const bool drew = draws_white(FIND(library, eglGetProcAddress));
  FIND(library, eglTerminate)(display);
  FIND(library, eglReleaseThread)();
  return dlclose(library) == 0 && drew;
}

}  // namespace

int main(int argc, char** argv) {
  const bool before = argc == 4 && std::strcmp(argv[2], "before") == 0;
  if (before) load(argv[3], RTLD_GLOBAL);
  for (int rounds = std::atoi(argv[1]); rounds > 0; --rounds) {
    if (!cycle_osmesa(argc == 4 && !before ? argv[3] : nullptr) || !cycle_egl()) return 1;
  }
}
