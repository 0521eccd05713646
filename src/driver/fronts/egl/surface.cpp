// Pbuffers, windows and pixmaps. EGL 1.5, sections 3.5 and 3.10.
#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "dispatch/front.hpp"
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

// `type` is the surface's bit in EGL_SURFACE_TYPE.
bool may_create_with(EGLAttrib name, EGLAttrib value, EGLint type) {
  const bool is_pbuffer = type == EGL_PBUFFER_BIT;
  switch (name) {
    case EGL_GL_COLORSPACE:
      return value == EGL_GL_COLORSPACE_LINEAR || value == EGL_GL_COLORSPACE_SRGB;
    case EGL_VG_COLORSPACE:
      return value == EGL_VG_COLORSPACE_sRGB || value == EGL_VG_COLORSPACE_LINEAR;
    case EGL_VG_ALPHA_FORMAT:
      return value == EGL_VG_ALPHA_FORMAT_NONPRE || value == EGL_VG_ALPHA_FORMAT_PRE;
    case EGL_RENDER_BUFFER:
      return type == EGL_WINDOW_BIT && (value == EGL_BACK_BUFFER || value == EGL_SINGLE_BUFFER);
    case EGL_TEXTURE_FORMAT:
      return is_pbuffer && (value == EGL_NO_TEXTURE || value == EGL_TEXTURE_RGB || value == EGL_TEXTURE_RGBA);
    case EGL_TEXTURE_TARGET:
      return is_pbuffer && (value == EGL_NO_TEXTURE || value == EGL_TEXTURE_2D);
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
window::Attributes read_surface_attributes(const Config& config, const Value* list, EGLint type) {
  if ((config.attributes.at(EGL_SURFACE_TYPE) & type) == 0)
    fail(EGL_BAD_MATCH, "the config has no surfaces of that type");
  window::Attributes attributes = common_surface_attributes(config);
  if (type == EGL_PIXMAP_BIT) attributes[EGL_RENDER_BUFFER] = EGL_SINGLE_BUFFER;
  if (type == EGL_PBUFFER_BIT) attributes.insert(pbuffer_attributes().begin(), pbuffer_attributes().end());
  for_each_attribute(list, [&](Value name, Value value) {
    if (!may_create_with(name, value, type)) fail_attribute(name);
    attributes[static_cast<int>(name)] = static_cast<int>(value);
  });
  if (attributes.at(EGL_VG_COLORSPACE) != EGL_VG_COLORSPACE_sRGB ||
      attributes.at(EGL_VG_ALPHA_FORMAT) != EGL_VG_ALPHA_FORMAT_NONPRE)
    fail(EGL_BAD_MATCH, "no config has OpenVG's linear colours or premultiplied alpha");
  return attributes;
}

void check_texture_attributes(const Config& config, const window::Attributes& given) {
  const EGLint format = given.at(EGL_TEXTURE_FORMAT);
  if ((format == EGL_NO_TEXTURE) != (given.at(EGL_TEXTURE_TARGET) == EGL_NO_TEXTURE))
    fail(EGL_BAD_MATCH, "only one of the texture format and the texture target is EGL_NO_TEXTURE");
  const EGLint ability = format == EGL_TEXTURE_RGB ? EGL_BIND_TO_TEXTURE_RGB : EGL_BIND_TO_TEXTURE_RGBA;
  if (format != EGL_NO_TEXTURE && !config.attributes.at(ability))
    fail(EGL_BAD_ATTRIBUTE, "the config cannot be bound to a texture of that format");
}

std::shared_ptr<Surface> make_surface(const Config& config, window::Attributes attributes, window::Size size,
                                      std::unique_ptr<window::Output> output, EGLint type) {
  window::BufferFormat format = config.format;
  if (type == EGL_PIXMAP_BIT) std::swap(format.has_front, format.has_back);
  if (attributes.at(EGL_GL_COLORSPACE) == EGL_GL_COLORSPACE_SRGB) format.color = window::with_srgb(format.color);
  if (format.color == format::Format::kNone) fail(EGL_BAD_MATCH, "only configs of 8-bit channels can be sRGB");
  auto surface = std::make_shared<Surface>(format, size, std::move(output));
  surface->attributes = std::move(attributes);
  return surface;
}

EGLint bad_native_error(EGLint type) { return type == EGL_WINDOW_BIT ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP; }

std::shared_ptr<window::X11Connection> x11_of(const Display& display, EGLint type) {
  const std::lock_guard lock(window::front_mutex());
  if (!display.x11) fail(bad_native_error(type), "the display has no windows or pixmaps");
  return display.x11;
}

// Null if we cannot make pixels of its depth.
std::unique_ptr<window::Output> open_x_drawable(const Display& display, uint32_t id, EGLint type) {
  const std::shared_ptr<window::X11Connection> x11 = x11_of(display, type);
  const auto wanted = type == EGL_WINDOW_BIT ? window::X11Drawable::kWindow : window::X11Drawable::kPixmap;
  if (window::describe_x11_drawable(*x11, id).kind != wanted)
    fail(bad_native_error(type), type == EGL_WINDOW_BIT ? "there is no such window" : "there is no such pixmap");
  return window::open_x11_output(x11, id);
}

template <class Value>
EGLSurface add_x_surface(EGLDisplay handle, EGLConfig config, uint32_t id, const Value* list, EGLint type) {
  Display& display = find_display(handle);
  x11_of(display, type);
  const Config& chosen = find_config(display, config);
  window::Attributes attributes = read_surface_attributes(chosen, list, type);
  std::unique_ptr<window::Output> output = open_x_drawable(display, id, type);
  const std::optional<window::Size> size = output ? output->size() : std::nullopt;
  if (!size) fail(EGL_BAD_MATCH, "the depth of the window or pixmap is not 16, 24, 30 or 32");
  if (display.x_drawables.find(id)) fail(EGL_BAD_ALLOC, "the window or pixmap already has a surface");
  const std::shared_ptr<Surface> surface = make_surface(chosen, std::move(attributes), *size, std::move(output), type);
  exec::Queue queue;
  surface->fetch_front(queue);
  surface->x_drawable = id;
  display.x_drawables.add(id, surface);
  return display.surfaces.add(surface);
}

// It points to an XCB id or to Xlib's wider one, whose low half comes first. On other platforms it may be anything.
uint32_t x_id_at(EGLDisplay handle, const void* native, EGLint type) {
  uint32_t id = 0;
  if (native && x11_of(find_display(handle), type)) std::memcpy(&id, native, sizeof id);
  return id;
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

std::unique_ptr<window::Output> open_pixmap(const Display& display, uint32_t pixmap) {
  return open_x_drawable(display, pixmap, EGL_PIXMAP_BIT);
}

EGLSurface create_pbuffer_surface(EGLDisplay handle, EGLConfig config, const EGLint* attributes) {
  Display& display = find_display(handle);
  const Config& chosen = find_config(display, config);
  window::Attributes given = read_surface_attributes(chosen, attributes, EGL_PBUFFER_BIT);
  check_texture_attributes(chosen, given);
  const window::Size asked{given.at(EGL_WIDTH), given.at(EGL_HEIGHT)};
  if (asked.width < 0 || asked.height < 0) fail(EGL_BAD_PARAMETER, "the width or height is negative");
  const window::Size size{std::min(asked.width, resource::kMaxImageSize),
                          std::min(asked.height, resource::kMaxImageSize)};
  if (size != asked && given.at(EGL_LARGEST_PBUFFER) == EGL_FALSE)
    fail(EGL_BAD_ALLOC, "a pbuffer has at most " + std::to_string(resource::kMaxImageSize) + " pixels a side");
  const std::shared_ptr<Surface> surface = make_surface(chosen, std::move(given), size, nullptr, EGL_PBUFFER_BIT);
  surface->make_texture_levels();
  return display.surfaces.add(surface);
}

EGLSurface create_window_surface(EGLDisplay handle, EGLConfig config, EGLNativeWindowType x_window,
                                 const EGLint* attributes) {
  return add_x_surface(handle, config, static_cast<uint32_t>(x_window), attributes, EGL_WINDOW_BIT);
}

template <class Value>
EGLSurface create_platform_window_surface(EGLDisplay handle, EGLConfig config, void* x_window,
                                          const Value* attributes) {
  return add_x_surface(handle, config, x_id_at(handle, x_window, EGL_WINDOW_BIT), attributes, EGL_WINDOW_BIT);
}
template EGLSurface create_platform_window_surface(EGLDisplay, EGLConfig, void*, const EGLint*);
template EGLSurface create_platform_window_surface(EGLDisplay, EGLConfig, void*, const EGLAttrib*);

EGLSurface create_pixmap_surface(EGLDisplay handle, EGLConfig config, EGLNativePixmapType pixmap,
                                 const EGLint* attributes) {
  return add_x_surface(handle, config, static_cast<uint32_t>(pixmap), attributes, EGL_PIXMAP_BIT);
}

template <class Value>
EGLSurface create_platform_pixmap_surface(EGLDisplay handle, EGLConfig config, void* pixmap, const Value* attributes) {
  return add_x_surface(handle, config, x_id_at(handle, pixmap, EGL_PIXMAP_BIT), attributes, EGL_PIXMAP_BIT);
}
template EGLSurface create_platform_pixmap_surface(EGLDisplay, EGLConfig, void*, const EGLint*);
template EGLSurface create_platform_pixmap_surface(EGLDisplay, EGLConfig, void*, const EGLAttrib*);

EGLSurface create_pbuffer_from_client_buffer(EGLDisplay handle, EGLenum /*type*/, EGLClientBuffer /*buffer*/,
                                             EGLConfig config, const EGLint* /*attributes*/) {
  find_config(find_display(handle), config);
  fail(EGL_BAD_PARAMETER, "only OpenVG has such buffers");
}

EGLBoolean destroy_surface(EGLDisplay handle, EGLSurface surface) {
  Display& display = find_display(handle);
  display.x_drawables.remove(find_surface(display, surface)->x_drawable);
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
  if (attribute == EGL_MIPMAP_LEVEL) {
    found->select_texture_level(value);
    if (Context* context = current_context()) context->follow_windows();
  }
  return EGL_TRUE;
}

EGLBoolean swap_buffers(EGLDisplay handle, EGLSurface surface) {
  const std::shared_ptr<Surface> found = find_surface(find_display(handle), surface);
  Context* context = current_context();
  if (!context || context->draw_surface() != found) fail(EGL_BAD_SURFACE, "the surface is not current on this thread");
  if (!context->swap_buffers()) fail(EGL_BAD_NATIVE_WINDOW, "the window is gone");
  return EGL_TRUE;
}

EGLBoolean copy_buffers(EGLDisplay handle, EGLSurface surface, EGLNativePixmapType pixmap) {
  const Display& display = find_display(handle);
  const std::shared_ptr<Surface> found = find_surface(display, surface);
  const std::unique_ptr<window::Output> output = open_pixmap(display, static_cast<uint32_t>(pixmap));
  const Context* context = current_context();
  if (!context || context->draw_surface() != found) fail(EGL_BAD_SURFACE, "the surface is not current on this thread");
  if (!output || output->size() != found->size())
    fail(EGL_BAD_MATCH, "the pixmap has another size, or its depth is not 16, 24, 30 or 32");
  dispatch::flush_context(context->gl());
  const std::shared_ptr<state::Drawable> images = found->drawable();
  if (!output->show(context->gl().queue(), images->back ? images->back : images->front))
    fail(EGL_BAD_NATIVE_PIXMAP, "the pixmap is gone");
  return EGL_TRUE;
}

// A picture is copied to its window at once; core X11 has no retrace to wait for.
EGLBoolean swap_interval(EGLDisplay handle, EGLint /*interval*/) {
  find_display(handle);
  context_with_surface();
  return EGL_TRUE;
}

}  // namespace penumbra::egl
