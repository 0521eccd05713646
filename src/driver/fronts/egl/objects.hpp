// What EGL's handles stand for. A function that finds an object fails with the error for a bad handle.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "egl/errors.hpp"
#include "exec/queue.hpp"
#include "state/shared_images.hpp"
#include "window/config_match.hpp"
#include "window/context.hpp"
#include "window/handles.hpp"
#include "window/surface.hpp"
#include "window/x11_connection.hpp"

namespace penumbra::egl {

struct Display;

struct Labelled {
  std::atomic<EGLLabelKHR> label = nullptr;
};

struct Config {
  window::BufferFormat format;
  window::Attributes attributes;
};

struct Surface final : window::Surface, Labelled {
  using window::Surface::Surface;

  // Makes a pbuffer's levels, if it is to be a texture.
  void make_texture_levels();
  // Draws go to that level from now on, or to the nearest that there is.
  void select_texture_level(int level);

  window::Attributes attributes;  // Those that a query just returns.
  uint32_t x_drawable = 0;        // 0 for a pbuffer.

  std::vector<std::shared_ptr<state::Drawable>> level_drawables;
  std::vector<state::Surface> levels;  // Their colour buffers, which are shared while they are bound to a texture.
  std::weak_ptr<state::Texture> texture;
};

struct Image final : state::SharedImage, Labelled {
  using SharedImage::SharedImage;
};

struct Context final : window::Context, Labelled {
  using window::Context::Context;

  const Display* display = nullptr;
  const Config* config = nullptr;  // May be null.
};

struct Sync : Labelled {
  exec::Fence fence;
};

// Never destroyed: a display's handle stays valid for the life of the process.
struct Display : Labelled {
  EGLenum platform = EGL_NONE;  // EGL_NONE is the default display: X11 if there is a server, else surfaceless.
  void* native = nullptr;
  int screen = -1;  // The connection's default if negative.

  std::atomic<bool> initialized = false;
  std::vector<Config> configs;                 // Made at the first initialisation, and then constant.
  std::shared_ptr<window::X11Connection> x11;  // Under front_mutex().

  window::Handles<Surface> surfaces;
  window::Handles<Context> contexts;
  window::Handles<Sync> syncs;
  window::Handles<Image> images;
  window::Handles<Surface, uint32_t> x_drawables;  // The same surfaces, by X window or pixmap.
};

Display& find_any_display(EGLDisplay handle);
Display& find_display(EGLDisplay handle);  // It must be initialised.
const Config& find_config(const Display& display, EGLConfig handle);
std::shared_ptr<Surface> find_surface(const Display& display, EGLSurface handle);
std::shared_ptr<Context> find_context(const Display& display, EGLContext handle);
std::shared_ptr<Sync> find_sync(const Display& display, EGLSync handle);

template <class Object>
std::shared_ptr<Object> find_object(const window::Handles<Object>& table, const void* handle, EGLint error,
                                    const char* cause) {
  std::shared_ptr<Object> object = table.find(handle);
  if (!object) fail(error, cause);
  set_subject(object->label);
  return object;
}

// Null unless this thread's context is EGL's.
inline Context* current_context() { return dynamic_cast<Context*>(window::Context::current()); }

// Fails unless it is a pixmap of the display's server. Null if we cannot make pixels of its depth.
std::unique_ptr<window::Output> open_pixmap(const Display& display, uint32_t pixmap);

// With an X visual, those that suit it can draw to windows and pixmaps.
std::vector<Config> make_configs(uint32_t x_visual);

}  // namespace penumbra::egl
