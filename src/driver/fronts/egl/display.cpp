// Displays, on the surfaceless, device and X11 platforms.
#include <algorithm>
#include <list>
#include <mutex>
#include <utility>

#include "egl/commands.hpp"
#include "egl/objects.hpp"

namespace penumbra::egl {
namespace {

constexpr const char* kClientExtensions =
    "EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration EGL_EXT_device_query "
    "EGL_EXT_platform_base EGL_KHR_client_get_all_proc_addresses EGL_KHR_debug";

constexpr const char* kDisplayExtensions =
    "EGL_EXT_create_context_robustness EGL_KHR_config_attribs EGL_KHR_context_flush_control EGL_KHR_create_context "
    "EGL_KHR_create_context_no_error EGL_KHR_fence_sync "
    "EGL_KHR_get_all_proc_addresses EGL_KHR_gl_colorspace EGL_KHR_gl_renderbuffer_image EGL_KHR_gl_texture_2D_image "
    "EGL_KHR_gl_texture_3D_image EGL_KHR_gl_texture_cubemap_image EGL_KHR_image_base EGL_KHR_no_config_context "
    "EGL_KHR_surfaceless_context EGL_KHR_wait_sync EGL_MESA_configless_context";

// Under front_mutex().
std::list<Display>& all_displays() { return window::process_wide<std::list<Display>>(); }

bool is_x11(EGLenum platform) { return platform == EGL_PLATFORM_X11_KHR || platform == EGL_PLATFORM_XCB_EXT; }

bool is_native_display(EGLenum platform, void* native) {
  if (platform == EGL_NONE || platform == EGL_PLATFORM_SURFACELESS_MESA) return native == EGL_DEFAULT_DISPLAY;
  return platform == EGL_PLATFORM_DEVICE_EXT ? native == the_device() : is_x11(platform);
}

std::shared_ptr<window::X11Connection> connect(const Display& display) {
  using window::X11Connection;
  if (display.platform == EGL_NONE) return X11Connection::open_default();
  if (!is_x11(display.platform)) return nullptr;
  auto connection = !display.native                            ? X11Connection::open_default()
                    : display.platform == EGL_PLATFORM_X11_KHR ? X11Connection::of_xlib(display.native)
                                                               : X11Connection::of_xcb(display.native);
  if (!connection) fail(EGL_NOT_INITIALIZED, "the X server cannot be reached, or libxcb or libX11-xcb is missing");
  if (display.screen >= connection->screen_count()) fail(EGL_NOT_INITIALIZED, "the X server has no such screen");
  return connection;
}

}  // namespace

Display& find_any_display(EGLDisplay handle) {
  const std::lock_guard lock(window::front_mutex());
  const auto found = std::ranges::find_if(all_displays(), [&](const Display& display) { return &display == handle; });
  if (found == all_displays().end()) fail(EGL_BAD_DISPLAY, "there is no such display");
  set_subject(found->label);
  return *found;
}

Display& find_display(EGLDisplay handle) {
  Display& display = find_any_display(handle);
  if (!display.initialized) fail(EGL_NOT_INITIALIZED, "the display is not initialised");
  return display;
}

const char* platform_extensions() {
  return "EGL_EXT_platform_device EGL_EXT_platform_x11 EGL_EXT_platform_xcb EGL_KHR_platform_x11 "
         "EGL_MESA_platform_surfaceless";
}

EGLDisplay get_platform_display(EGLenum platform, void* native, const EGLAttrib* attributes) {
  if (!is_native_display(platform, native))
    fail(EGL_BAD_PARAMETER, "the platform is not surfaceless, device or X11, or has no such display");
  int screen = -1;
  const EGLAttrib screen_name =
      platform == EGL_PLATFORM_XCB_EXT ? EGL_PLATFORM_XCB_SCREEN_EXT : EGL_PLATFORM_X11_SCREEN_KHR;
  for_each_attribute(attributes, [&](EGLAttrib name, EGLAttrib value) {
    if (!is_x11(platform) || name != screen_name || value < 0 || value > UINT8_MAX) fail_attribute(name);
    screen = static_cast<int>(value);
  });

  const std::lock_guard lock(window::front_mutex());
  for (Display& display : all_displays())
    if (display.platform == platform && display.native == native && display.screen == screen) return &display;
  Display& display = all_displays().emplace_back();
  display.platform = platform;
  display.native = native;
  display.screen = screen;
  return &display;
}

EGLBoolean initialize(EGLDisplay handle, EGLint* major, EGLint* minor) {
  Display& display = find_any_display(handle);
  if (!display.initialized) {
    std::shared_ptr<window::X11Connection> x11 = connect(display);
    std::vector<uint32_t> visuals;
    if (x11) visuals = x11->visuals(display.screen < 0 ? x11->default_screen() : display.screen);
    const std::lock_guard lock(window::front_mutex());
    if (display.configs.empty()) display.configs = make_configs(visuals.empty() ? 0 : visuals.front());
    if (!display.x11) display.x11 = std::move(x11);
    display.initialized = true;
  }
  if (major) *major = 1;
  if (minor) *minor = 5;
  return EGL_TRUE;
}

EGLBoolean terminate(EGLDisplay handle) {
  Display& display = find_any_display(handle);
  display.initialized = false;
  display.syncs.clear();
  display.contexts.clear();
  display.surfaces.clear();
  display.x_drawables.clear();
  display.images.clear();
  const std::lock_guard lock(window::front_mutex());
  display.x11 = nullptr;
  return EGL_TRUE;
}

const char* query_string(EGLDisplay handle, EGLint name) {
  if (handle == EGL_NO_DISPLAY && name == EGL_EXTENSIONS) return kClientExtensions;
  if (handle != EGL_NO_DISPLAY || name != EGL_VERSION) find_display(handle);
  switch (name) {
    case EGL_CLIENT_APIS:
      return "OpenGL OpenGL_ES";
    case EGL_EXTENSIONS:
      return kDisplayExtensions;
    case EGL_VENDOR:
      return "Penumbra";
    case EGL_VERSION:
      return "1.5 Penumbra";
    default:
      fail(EGL_BAD_PARAMETER, "a display has no such string");
  }
}

EGLBoolean query_display_attrib(EGLDisplay handle, EGLint attribute, EGLAttrib* value) {
  find_display(handle);
  if (attribute != EGL_DEVICE_EXT) fail_attribute(attribute);
  result(value) = reinterpret_cast<EGLAttrib>(the_device());
  return EGL_TRUE;
}

EGLint label_object(EGLDisplay handle, EGLenum type, EGLObjectKHR object, EGLLabelKHR label) {
  const auto labelled = [&](const auto& table) {
    return find_object(table, object, EGL_BAD_PARAMETER, "the display has no such object");
  };
  switch (type) {
    case EGL_OBJECT_THREAD_KHR:
      label_thread(label);
      break;
    case EGL_OBJECT_DISPLAY_KHR:
      if (object != handle) fail(EGL_BAD_PARAMETER, "the object is not the display");
      find_any_display(handle).label = label;
      break;
    case EGL_OBJECT_CONTEXT_KHR:
      labelled(find_display(handle).contexts)->label = label;
      break;
    case EGL_OBJECT_SURFACE_KHR:
      labelled(find_display(handle).surfaces)->label = label;
      break;
    case EGL_OBJECT_IMAGE_KHR:
      labelled(find_display(handle).images)->label = label;
      break;
    case EGL_OBJECT_SYNC_KHR:
      labelled(find_display(handle).syncs)->label = label;
      break;
    default:
      fail(EGL_BAD_PARAMETER, "there are no objects of this type");
  }
  return EGL_SUCCESS;
}

}  // namespace penumbra::egl
