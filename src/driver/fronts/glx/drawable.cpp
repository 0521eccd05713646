// Windows, pixmaps and pbuffers. GLX 1.4, sections 3.3.4 to 3.3.6.
#include <xcb/xcb.h>

#include <algorithm>
#include <utility>

#include "exec/queue.hpp"
#include "glx/commands.hpp"
#include "resource/image.hpp"
#include "window/x11_output.hpp"

namespace penumbra::glx {
namespace {

const Config& drawable_config(GLXFBConfig handle) {
  const Config* config = find_config(handle);
  if (!config) fail(GlxError::kConfig);
  return *config;
}

// Null if X has no such drawable.
std::shared_ptr<Surface> open_surface(const Connection& connection, XID x_drawable, const Config& config,
                                      SurfaceKind kind) {
  std::unique_ptr<window::Output> output = window::open_x11_output(connection.x11, x_drawable);
  const std::optional<window::Size> size = output ? output->size() : std::nullopt;
  if (!size) return nullptr;
  window::BufferFormat format = config.format;
  if (kind == SurfaceKind::kPixmap) format.has_back = false;
  auto surface = std::make_shared<Surface>(format, *size, std::move(output));
  surface->config = &config;
  surface->kind = kind;
  surface->x_drawable = x_drawable;
  return surface;
}

// The server never learns of the XID, but gives it to nothing else.
XID name_surface(Connection& connection, const std::shared_ptr<Surface>& surface) {
  const XID id = PENUMBRA_X11(xcb_generate_id)(connection.x11->xcb());
  connection.surfaces.add(id, surface);
  return id;
}

// A `depth` of 0 stands for any that we can draw to.
GLXPixmap add_pixmap(Display* display, const Config& config, Pixmap pixmap, int depth) {
  const std::shared_ptr<Connection> connection = connection_of(display);
  const window::X11DrawableInfo info = window::describe_x11_drawable(*connection->x11, pixmap);
  if (info.kind != window::X11Drawable::kPixmap) fail(BadPixmap, pixmap);
  const std::shared_ptr<Surface> surface = open_surface(*connection, pixmap, config, SurfaceKind::kPixmap);
  if (!surface || (depth != 0 && depth != info.depth)) fail(BadMatch, pixmap);
  exec::Queue queue;
  surface->fetch_front(queue);
  return name_surface(*connection, surface);
}

void destroy_surface(Display* display, GLXDrawable drawable, SurfaceKind kind, GlxError error) {
  const std::shared_ptr<Connection> connection = connection_of(display);
  const std::shared_ptr<Surface> surface = connection->surfaces.find(drawable);
  if (!surface || surface->kind != kind) fail(error, drawable);
  connection->surfaces.remove(drawable);
  if (kind == SurfaceKind::kWindow && surface->is_window_gone()) fail(error, drawable);  // It went with its X window.
}

// Nobody tells us when an X window is destroyed, so each new one clears up after those that are gone.
void forget_closed_windows(Connection& connection) {
  for (const std::shared_ptr<Surface>& surface : connection.surfaces.all())
    if (surface->kind == SurfaceKind::kPlainWindow && !surface->output()->size())
      connection.surfaces.remove(surface->x_drawable);
}

// Null for an X window that has never been current.
std::shared_ptr<Surface> find_drawable(Display* display, GLXDrawable drawable) {
  const std::shared_ptr<Connection> connection = connection_of(display);
  std::shared_ptr<Surface> surface = connection->surfaces.find(drawable);
  if (!surface && !window::open_x11_output(connection->x11, drawable)) fail(GlxError::kDrawable, drawable);
  return surface;
}

window::Size drawable_size(Display* display, GLXDrawable drawable, const Surface* surface) {
  if (surface) return surface->output() ? surface->output()->size().value_or(surface->size()) : surface->size();
  const auto output = window::open_x11_output(connection_of(display)->x11, drawable);
  return output ? output->size().value_or(window::Size{}) : window::Size{};
}

}  // namespace

std::shared_ptr<Surface> surface_to_bind(Display* display, GLXDrawable drawable, const Config& config) {
  const std::shared_ptr<Connection> connection = connection_of(display);
  if (std::shared_ptr<Surface> known = connection->surfaces.find(drawable)) return known;
  forget_closed_windows(*connection);
  const std::shared_ptr<Surface> surface = open_surface(*connection, drawable, config, SurfaceKind::kPlainWindow);
  if (!surface) fail(GlxError::kDrawable, drawable);
  return connection->surfaces.add(drawable, surface);
}

GLXWindow create_window(Display* display, GLXFBConfig config, Window x_window, const int* /*attributes*/) {
  const std::shared_ptr<Connection> connection = connection_of(display);
  const Config& chosen = drawable_config(config);
  if (window::describe_x11_drawable(*connection->x11, x_window).kind != window::X11Drawable::kWindow)
    fail(BadWindow, x_window);
  const auto surface = open_surface(*connection, x_window, chosen, SurfaceKind::kWindow);
  if (!surface || (chosen.attributes.at(GLX_DRAWABLE_TYPE) & GLX_WINDOW_BIT) == 0) fail(BadMatch, x_window);
  for (const std::shared_ptr<Surface>& other : connection->surfaces.all())
    if (other->kind == SurfaceKind::kWindow && other->x_drawable == x_window) fail(BadAlloc, x_window);
  return name_surface(*connection, surface);
}

GLXPixmap create_pixmap(Display* display, GLXFBConfig config, Pixmap pixmap, const int* /*attributes*/) {
  return add_pixmap(display, drawable_config(config), pixmap, 0);
}

GLXPixmap create_glx_pixmap(Display* display, XVisualInfo* visual, Pixmap pixmap) {
  const Config* config = config_of_visual(display, visual);
  if (!config) fail(BadValue);
  return add_pixmap(display, *config, pixmap, visual->depth);
}

GLXPbuffer create_pbuffer(Display* display, GLXFBConfig config, const int* attributes) {
  const Config& chosen = drawable_config(config);
  window::Attributes given;
  for (; attributes && attributes[0] != None; attributes += 2) given[attributes[0]] = attributes[1];
  const window::Size asked{given[GLX_PBUFFER_WIDTH], given[GLX_PBUFFER_HEIGHT]};
  if (asked.width < 0 || asked.height < 0) fail(BadValue);
  const window::Size size{std::min(asked.width, resource::kMaxImageSize),
                          std::min(asked.height, resource::kMaxImageSize)};
  if (size != asked && !given[GLX_LARGEST_PBUFFER]) fail(BadAlloc);

  const auto surface = std::make_shared<Surface>(chosen.format, size);
  surface->config = &chosen;
  surface->kind = SurfaceKind::kPbuffer;
  surface->is_largest_pbuffer = given[GLX_LARGEST_PBUFFER] != 0;
  return name_surface(*connection_of(display), surface);
}

void destroy_window(Display* display, GLXWindow drawable) {
  destroy_surface(display, drawable, SurfaceKind::kWindow, GlxError::kWindow);
}

void destroy_pixmap(Display* display, GLXPixmap drawable) {
  destroy_surface(display, drawable, SurfaceKind::kPixmap, GlxError::kPixmap);
}

void destroy_pbuffer(Display* display, GLXPbuffer drawable) {
  destroy_surface(display, drawable, SurfaceKind::kPbuffer, GlxError::kPbuffer);
}

void query_drawable(Display* display, GLXDrawable drawable, int attribute, unsigned* value) {
  const std::shared_ptr<Surface> surface = find_drawable(display, drawable);
  switch (attribute) {
    case GLX_WIDTH:
      *value = drawable_size(display, drawable, surface.get()).width;
      break;
    case GLX_HEIGHT:
      *value = drawable_size(display, drawable, surface.get()).height;
      break;
    case GLX_FBCONFIG_ID:
      *value = (surface ? *surface->config : screen_configs(display, DefaultScreen(display)).front())
                   .attributes.at(GLX_FBCONFIG_ID);
      break;
    case GLX_PRESERVED_CONTENTS:
      *value = True;
      break;
    case GLX_LARGEST_PBUFFER:
      *value = surface && surface->is_largest_pbuffer;
      break;
    default:
      break;
  }
}

// The only event tells of a pbuffer that lost its contents, and ours never do.
void select_event(Display* display, GLXDrawable drawable, unsigned long mask) {
  if (const std::shared_ptr<Surface> surface = find_drawable(display, drawable)) surface->event_mask = mask;
}

void get_selected_event(Display* display, GLXDrawable drawable, unsigned long* mask) {
  const std::shared_ptr<Surface> surface = find_drawable(display, drawable);
  *mask = surface ? surface->event_mask.load() : 0;
}

void swap_buffers(Display* display, GLXDrawable drawable) {
  const std::shared_ptr<Surface> surface = find_drawable(display, drawable);
  Context* context = current_context();
  if (!surface) return;
  if (context && context->draw_surface() == surface) {
    context->swap_buffers();
  } else {
    exec::Queue queue;
    surface->swap(queue);
  }
}

}  // namespace penumbra::glx
