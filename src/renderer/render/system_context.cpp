// A context on whichever driver the system's libEGL chooses. The library is loaded only when this is asked for.
#include <dlfcn.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

#include "render/context.hpp"
#include "scene/error.hpp"

#define PENUMBRA_EGL(name) reinterpret_cast<decltype(&(name))>(dlsym(library_, #name))

namespace penumbra::render {
namespace {

class SystemContext final : public Context {
 public:
  SystemContext() : library_(dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL)) {
    if (!library_) scene::fail("cannot load the system's EGL: ", dlerror());
    display_ = open_display();
    constexpr std::array<EGLint, 7> kAttributes{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    const EGLenum api = PENUMBRA_EGL(eglQueryAPI)();
    PENUMBRA_EGL(eglBindAPI)(EGL_OPENGL_API);
    context_ = PENUMBRA_EGL(eglCreateContext)(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kAttributes.data());
    PENUMBRA_EGL(eglBindAPI)(api);
    if (context_ == EGL_NO_CONTEXT) scene::fail("the system's driver cannot make an OpenGL 3.3 core context");
    load_functions([this](const char* name) { return reinterpret_cast<void*>(PENUMBRA_EGL(eglGetProcAddress)(name)); });
  }
  ~SystemContext() override { PENUMBRA_EGL(eglDestroyContext)(display_, context_); }

 private:
  EGLDisplay initialised(EGLenum platform, void* native) const {
    EGLDisplay display = PENUMBRA_EGL(eglGetPlatformDisplay)(platform, native, nullptr);
    return display != EGL_NO_DISPLAY && PENUMBRA_EGL(eglInitialize)(display, nullptr, nullptr) ? display
                                                                                               : EGL_NO_DISPLAY;
  }

  // Displays are shared by the whole process, so they are never terminated.
  [[nodiscard]] EGLDisplay open_display() const {
    if (EGLDisplay display = initialised(EGL_PLATFORM_SURFACELESS_MESA, nullptr)) return display;
    const auto query_devices =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(PENUMBRA_EGL(eglGetProcAddress)("eglQueryDevicesEXT"));
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    if (query_devices && query_devices(1, &device, &count) && count > 0) {
      if (EGLDisplay display = initialised(EGL_PLATFORM_DEVICE_EXT, device)) return display;
    }
    scene::fail("the system has no EGL driver that works without a display");
  }

  [[nodiscard]] bool thread_has_context() const override {
    return PENUMBRA_EGL(eglGetCurrentContext)() != EGL_NO_CONTEXT;
  }
  bool make_current() override {
    return PENUMBRA_EGL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
  }
  void release() override { PENUMBRA_EGL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }

  void* library_;
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;
};

}  // namespace

std::unique_ptr<Context> make_system_context() { return std::make_unique<SystemContext>(); }

}  // namespace penumbra::render

#undef PENUMBRA_EGL
