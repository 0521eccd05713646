// A context on Penumbra's own driver. It comes through OSMesa, because libglvnd chooses its EGL drivers once in a
// process, and that choice is the program's.
#include <dlfcn.h>

#include <array>
#include <cstdint>

#include "render/context.hpp"
#include "scene/error.hpp"
#include "scene/paths.hpp"

// glcorearb.h has declared all that osmesa.h wants of gl.h, and the two cannot stand together.
#define __gl_h_
#include <GL/osmesa.h>

namespace penumbra::render {
namespace {

class PenumbraContext final : public Context {
 public:
  PenumbraContext() {
    void* library = dlopen(scene::find_runtime_file("libEGL_penumbra.so.0").c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library) scene::fail("cannot load the driver: ", dlerror());
    find_ = reinterpret_cast<decltype(find_)>(dlsym(library, "eglGetProcAddressPENUMBRA"));
    load_functions(find_);
    constexpr std::array kAttributes{
        OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 3, OSMESA_CONTEXT_MINOR_VERSION, 3, 0};
    context_ =
        function<decltype(OSMesaCreateContextAttribs)>("OSMesaCreateContextAttribs")(kAttributes.data(), nullptr);
    if (!context_) scene::fail("out of memory while making an OpenGL context");
  }
  ~PenumbraContext() override { function<decltype(OSMesaDestroyContext)>("OSMesaDestroyContext")(context_); }

 private:
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(find_(name));
  }

  [[nodiscard]] bool thread_has_context() const override {
    return function<decltype(::glGetString)>("glGetString")(GL_VENDOR) != nullptr;
  }
  bool make_current() override {
    return function<decltype(OSMesaMakeCurrent)>("OSMesaMakeCurrent")(context_, &unused_pixel_, GL_UNSIGNED_BYTE, 1, 1);
  }
  void release() override { function<decltype(OSMesaMakeCurrent)>("OSMesaMakeCurrent")(nullptr, nullptr, 0, 0, 0); }

  void* (*find_)(const char*) = nullptr;
  OSMesaContext context_ = nullptr;
  uint32_t unused_pixel_ = 0;
};

}  // namespace

std::unique_ptr<Context> make_penumbra_context() { return std::make_unique<PenumbraContext>(); }

}  // namespace penumbra::render
