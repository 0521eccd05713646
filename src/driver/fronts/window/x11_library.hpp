// Calls into X11's libraries, which are opened at first use so that the driver loads where they are not installed.
#pragma once

namespace penumbra::window {

// A function of libxcb, libxcb-shm, libX11 or libX11-xcb, or null.
void* find_x11_function(const char* name);

}  // namespace penumbra::window

// The function that an X11 header declares by this name, or null.
#define PENUMBRA_X11(name)                                                                                        \
  ([] {                                                                                                           \
    static auto* const found = reinterpret_cast<decltype(&::name)>(::penumbra::window::find_x11_function(#name)); \
    return found;                                                                                                 \
  }())
