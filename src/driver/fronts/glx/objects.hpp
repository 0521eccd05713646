// What GLX's handles and XIDs stand for.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "window/config_match.hpp"
#include "window/context.hpp"
#include "window/handles.hpp"
#include "window/surface.hpp"
#include "window/x11_connection.hpp"

// Xlib's macros come after our own headers.
#include "glx/xlib.hpp"

namespace penumbra::glx {

struct Config {
  window::BufferFormat format;
  window::Attributes attributes;
  bool owns_visual = false;  // Configs share visuals if the server has too few; the visual then stands for this one.
};

// Configs are never destroyed, and serve any connection to a screen with the same visuals.
const std::vector<Config>& screen_configs(Display* display, int screen);
const Config* find_config(GLXFBConfig handle);
const Config* config_of_visual(Display* display, const XVisualInfo* visual);

struct Context final : window::Context {
  using window::Context::Context;

  const Config* config = nullptr;  // May be null.
  int screen = 0;
  Display* display = nullptr;  // The one on which it was last made current.
};

// Null unless this thread's context is GLX's.
inline Context* current_context() { return dynamic_cast<Context*>(window::Context::current()); }

// Fails if the current context, which there is, draws to a window that has been destroyed.
void check_current_window();

// A plain window is an X window that the program made current without making a GLXWindow for it.
enum class SurfaceKind : uint8_t { kPlainWindow, kWindow, kPixmap, kPbuffer };

struct Surface final : window::Surface {
  using window::Surface::Surface;

  const Config* config = nullptr;
  SurfaceKind kind = SurfaceKind::kPlainWindow;
  XID x_drawable = 0;
  bool is_largest_pbuffer = false;
  std::atomic<unsigned long> event_mask = 0;
};

// What we keep for an open Display.
struct Connection {
  std::shared_ptr<window::X11Connection> x11;
  window::Handles<Surface, XID> surfaces;
};

std::shared_ptr<Connection> connection_of(Display* display);

// The surface to make current for an XID. A plain window gets one at first use, with `config`.
std::shared_ptr<Surface> surface_to_bind(Display* display, GLXDrawable drawable, const Config& config);

}  // namespace penumbra::glx
