#include "window/x11_library.hpp"

#include <dlfcn.h>

#include <array>

namespace penumbra::window {

void* find_x11_function(const char* name) {
  static const std::array libraries = {dlopen("libxcb.so.1", RTLD_LAZY), dlopen("libxcb-shm.so.0", RTLD_LAZY),
                                       dlopen("libX11.so.6", RTLD_LAZY), dlopen("libX11-xcb.so.1", RTLD_LAZY)};
  for (void* library : libraries)
    if (void* function = library ? dlsym(library, name) : nullptr) return function;
  return nullptr;
}

}  // namespace penumbra::window
