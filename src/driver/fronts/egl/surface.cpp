// Pbuffers and windows. EGL 1.5, sections 3.5 and 3.10.
#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "egl/commands.hpp"
#include "egl/objects.hpp"
#include "resource/image.hpp"
#include "window/x11_output.hpp"

namespace penumbra::egl {
namespace {

window::Attributes common_surface_attributes(const Config& config) {
  return {{EGL_CONFIG_ID, config.attributes.at(EGL_CONFIG_ID)},
          {EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_LINEAR},
          {EGL_VG_COLORSPACE, EGL_VG_COLORSPACE_sRGB},
          {EGL_VG_ALPHA_FORMAT, EGL_VG_ALPHA_FORMAT_NONPRE},
          {EGL_HORIZONTAL_RESOLUTION, EGL_UNKNOWN},
          {EGL_VERTICAL_RESOLUTION, EGL_UNKNOWN},
          {EGL_PIXEL_ASPECT_RATIO, EGL_UNKNOWN},
          {EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_DEFAULT},
          {EGL_RENDER_BUFFER, EGL_BACK_BUFFER},
          {EGL_SWAP_BEHAVIOR, EGL_BUFFER_PRESERVED}};
}

const window::Attributes& pbuffer_attributes() {
  static const auto* const defaults = new window::Attributes{{EGL_WIDTH, 0},
                                                             {EGL_HEIGHT, 0},
                                                             {EGL_LARGEST_PBUFFER, EGL_FALSE},
                                                             {EGL_TEXTURE_FORMAT, EGL_NO_TEXTURE},
                                                             {EGL_TEXTURE_TARGET, EGL_NO_TEXTURE},
                                                             {EGL_MIPMAP_TEXTURE, EGL_FALSE},
                                                             {EGL_MIPMAP_LEVEL, 0}};
  return *defaults;
}

bool may_create_with(EGLAttrib name, EGLAttrib value, bool is_pbuffer) {
  switch (name) {
    case EGL_GL_COLORSPACE:
      return value == EGL_GL_COLORSPACE_LINEAR || value == EGL_GL_COLORSPACE_SRGB;
    case EGL_VG_COLORSPACE:
      return value == EGL_VG_COLORSPACE_sRGB;
    case EGL_VG_ALPHA_FORMAT:
      return value == EGL_VG_ALPHA_FORMAT_NONPRE;
    case EGL_RENDER_BUFFER:
      return !is_pbuffer && (value == EGL_BACK_BUFFER || value == EGL_SINGLE_BUFFER);
    case EGL_TEXTURE_FORMAT:
    case EGL_TEXTURE_TARGET:
      return is_pbuffer && value == EGL_NO_TEXTURE;
    case EGL_WIDTH:
    case EGL_HEIGHT:
    case EGL_LARGEST_PBUFFER:
    case EGL_MIPMAP_TEXTURE:
      return is_pbuffer;
    default:
      return false;
  }
}

template <class Value>
window::Attributes read_surface_attributes(const Config& config, const Value* list, bool is_pbuffer) {
  window::Attributes attributes = common_surface_attributes(config);
  if (is_pbuffer) attributes.insert(pbuffer_attributes().begin(), pbuffer_attributes().end());
  for_each_attribute(list, [&](Value name, Value value) {
    if (!may_create_with(name, value, is_pbuffer)) fail_attribute(name);
    attributes[static_cast<int>(name)] = static_cast<int>(value);
  });
  return attributes;
}

std::shared_ptr<Surface> make_surface(const Config& config, window::Attributes attributes, window::Size size,
                                      std::unique_ptr<window::Output> output) {
  window::BufferFormat format = config.format;
  if (attributes.at(EGL_GL_COLORSPACE) == EGL_GL_COLORSPACE_SRGB) format.color = window::with_srgb(format.color);
  if (format.color == format::Format::kNone) fail(EGL_BAD_MATCH, "only configs of 8-bit channels can be sRGB");
  auto surface = std::make_shared<Surface>(format, size, std::move(output));
  surface->attributes = std::move(attributes);
  return surface;
}

std::shared_ptr<window::X11Connection> x11_of(const Display& display) {
  const std::lock_guard lock(window::front_mutex());
  if (!display.x11) fail(EGL_BAD_NATIVE_WINDOW, "the display has no windows");
  return display.x11;
}

template <class Value>
EGLSurface open_window(EGLDisplay handle, EGLConfig config, uint32_t x_window, const Value* list) {
  Display& display = find_display(handle);
  const Config& chosen = find_config(display, config);
  const std::shared_ptr<window::X11Connection> x11 = x11_of(display);
  if ((chosen.attributes.at(EGL_SURFACE_TYPE) & EGL_WINDOW_BIT) == 0)
    fail(EGL_BAD_MATCH, "the config does not draw to windows");
  window::Attributes attributes = read_surface_attributes(chosen, list, false);
  if (display.windows.find(x_window)) fail(EGL_BAD_ALLOC, "the window already has a surface");
  std::unique_ptr<window::Output> output = window::open_x11_output(x11, x_window);
  const std::optional<window::Size> size = output ? output->size() : std::nullopt;
  if (!size) fail(EGL_BAD_NATIVE_WINDOW, "there is no such window, or its depth is not 16, 24, 30 or 32");

  const std::shared_ptr<Surface> surface = make_surface(chosen, std::move(attributes), *size, std::move(output));
  surface->x_window = x_window;
  display.windows.add(x_window, surface);
  return display.surfaces.add(surface);
}

Context& context_with_surface() {
  Context* context = current_context();
  if (!context) fail(EGL_BAD_CONTEXT, "no context is current");
  if (!context->draw_surface()) fail(EGL_BAD_SURFACE, "the current context has no surface");
  return *context;
}

}  // namespace

std::shared_ptr<Surface> find_surface(const Display& display, EGLSurface handle) {
  return find_object(display.surfaces, handle, EGL_BAD_SURFACE, "the display has no such surface");
}

EGLSurface create_pbuffer_surface(EGLDisplay handle, EGLConfig config, const EGLint* attributes) {
  Display& display = find_display(handle);
  const Config& chosen = find_config(display, config);
  window::Attributes given = read_surface_attributes(chosen, attributes, true);
  const window::Size asked{given.at(EGL_WIDTH), given.at(EGL_HEIGHT)};
  if (asked.width < 0 || asked.height < 0) fail(EGL_BAD_PARAMETER, "the width or height is negative");
  const window::Size size{std::min(asked.width, resource::kMaxImageSize),
                          std::min(asked.height, resource::kMaxImageSize)};
  if (size != asked && given.at(EGL_LARGEST_PBUFFER) == EGL_FALSE)
    fail(EGL_BAD_ALLOC, "a pbuffer has at most " + std::to_string(resource::kMaxImageSize) + " pixels a side");
  return display.surfaces.add(make_surface(chosen, std::move(given), size, nullptr));
}

EGLSurface create_window_surface(EGLDisplay handle, EGLConfig config, EGLNativeWindowType x_window,
                                 const EGLint* attributes) {
  return open_window(handle, config, static_cast<uint32_t>(x_window), attributes);
}

template <class Value>
EGLSurface create_platform_window_surface(EGLDisplay handle, EGLConfig config, void* x_window,
                                          const Value* attributes) {
  // It points to an xcb_window_t or to Xlib's wider Window, whose low half comes first.
  uint32_t id = 0;
  if (x_window && x11_of(find_display(handle))) std::memcpy(&id, x_window, sizeof id);
  return open_window(handle, config, id, attributes);
}
template EGLSurface create_platform_window_surface(EGLDisplay, EGLConfig, void*, const EGLint*);
template EGLSurface create_platform_window_surface(EGLDisplay, EGLConfig, void*, const EGLAttrib*);

EGLBoolean destroy_surface(EGLDisplay handle, EGLSurface surface) {
  Display& display = find_display(handle);
  display.windows.remove(find_surface(display, surface)->x_window);
  display.surfaces.remove(surface);
  return EGL_TRUE;
}

EGLBoolean query_surface(EGLDisplay handle, EGLSurface surface, EGLint attribute, EGLint* value) {
  const std::shared_ptr<Surface> found = find_surface(find_display(handle), surface);
  if (attribute == EGL_WIDTH || attribute == EGL_HEIGHT) {
    Context* context = current_context();
    if (context && context->draw_surface() == found) context->follow_windows();
    result(value) = attribute == EGL_WIDTH ? found->size().width : found->size().height;
  } else if (found->attributes.contains(attribute)) {
    result(value) = found->attributes.at(attribute);
  } else if (!pbuffer_attributes().contains(attribute)) {  // A window leaves the value alone for those.
    fail_attribute(attribute);
  }
  return EGL_TRUE;
}

EGLBoolean surface_attrib(EGLDisplay handle, EGLSurface surface, EGLint attribute, EGLint value) {
  const std::shared_ptr<Surface> found = find_surface(find_display(handle), surface);
  if (attribute == EGL_SWAP_BEHAVIOR) {
    if (value != EGL_BUFFER_PRESERVED && value != EGL_BUFFER_DESTROYED)
      fail(EGL_BAD_PARAMETER, "there is no such swap behaviour");
  } else if (attribute == EGL_MULTISAMPLE_RESOLVE) {
    if (value == EGL_MULTISAMPLE_RESOLVE_BOX) fail(EGL_BAD_MATCH, "the config does not name its resolve filter");
    if (value != EGL_MULTISAMPLE_RESOLVE_DEFAULT) fail(EGL_BAD_PARAMETER, "there is no such resolve filter");
  } else if (attribute != EGL_MIPMAP_LEVEL) {
    fail_attribute(attribute);
  }
  if (found->attributes.contains(attribute)) found->attributes.at(attribute) = value;
  return EGL_TRUE;
}

EGLBoolean swap_buffers(EGLDisplay handle, EGLSurface surface) {
  const std::shared_ptr<Surface> found = find_surface(find_display(handle), surface);
  Context* context = current_context();
  if (!context || context->draw_surface() != found) fail(EGL_BAD_SURFACE, "the surface is not current on this thread");
  if (!context->swap_buffers()) fail(EGL_BAD_NATIVE_WINDOW, "the window is gone");
  return EGL_TRUE;
}

// A picture is copied to its window at once; core X11 has no retrace to wait for.
EGLBoolean swap_interval(EGLDisplay handle, EGLint /*interval*/) {
  find_display(handle);
  context_with_surface();
  return EGL_TRUE;
}

}  // namespace penumbra::egl
