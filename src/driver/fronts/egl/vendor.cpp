#include "egl/vendor.hpp"

#include <glvnd/libeglabi.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <tuple>

#include "dispatch/front.hpp"
#include "egl/commands.hpp"
#include "window/entry_name.hpp"

namespace penumbra::egl {
namespace {

const __EGLapiExports* glvnd = nullptr;

// The entry point of a command. A command that fails returns 0, be that EGL_FALSE or a null handle.
template <window::EntryName kName, auto kCommand>
struct Guarded;

template <window::EntryName kName, class Result, class... Arguments, Result (*kCommand)(Arguments...)>
struct Guarded<kName, kCommand> {
  static Result call(Arguments... arguments) noexcept {
    begin_command();
    try {
      return kCommand(arguments...);
    } catch (...) {
      report_exception(kName.text);
      return Result{};
    }
  }

  // libglvnd hands out one vendor's stub for an extension function, and that stub serves all vendors.
  static inline int dispatch_index = -1;
  static Result dispatch(Arguments... arguments) noexcept {
    constexpr bool kOfDevice = std::string_view(kName.text).starts_with("eglQueryDevice");
    void* const handle = std::get<0>(std::tuple(arguments...));
    glvnd->threadInit();
    __EGLvendorInfo* vendor = kOfDevice ? glvnd->getVendorFromDevice(handle) : glvnd->getVendorFromDisplay(handle);
    auto* function = vendor ? glvnd->fetchDispatchEntry(vendor, dispatch_index) : nullptr;
    if (!function) {
      glvnd->setEGLError(kOfDevice ? EGL_BAD_DEVICE_EXT : EGL_BAD_DISPLAY);
      return Result{};
    }
    glvnd->setLastVendor(vendor);
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }
};

// This one returns its error.
EGLint label_object_entry(EGLDisplay handle, EGLenum type, EGLObjectKHR object, EGLLabelKHR label) noexcept {
  const EGLint status = Guarded<"eglLabelObjectKHR", &label_object>::call(handle, type, object, label);
  return status == EGL_SUCCESS ? status : peek_error();
}

struct Entry {
  std::string_view name;
  void* address;
  void* dispatch_stub = nullptr;
  int* dispatch_index = nullptr;
};

// The casts check each command against the type that Khronos declares.
#define PENUMBRA_EGL_CORE(name, ...) \
  Entry { #name, reinterpret_cast<void*>(static_cast<decltype(&::name)>(&Guarded<#name, &__VA_ARGS__>::call)) }
#define PENUMBRA_EGL_EXTENSION(name, ...)                                 \
  Entry {                                                                 \
    #name, reinterpret_cast<void*>(&Guarded<#name, &__VA_ARGS__>::call),  \
        reinterpret_cast<void*>(&Guarded<#name, &__VA_ARGS__>::dispatch), \
        &Guarded<#name, &__VA_ARGS__>::dispatch_index                     \
  }
// libglvnd itself dispatches these extension functions.
#define PENUMBRA_EGL_CLIENT(name, ...) \
  Entry { #name, reinterpret_cast<void*>(&Guarded<#name, &__VA_ARGS__>::call) }

const Entry* find_entry(std::string_view name) {
  static const std::array entries = {
      PENUMBRA_EGL_CORE(eglBindAPI, bind_api),
      PENUMBRA_EGL_CORE(eglBindTexImage, bind_tex_image),
      PENUMBRA_EGL_CORE(eglChooseConfig, choose_config),
      PENUMBRA_EGL_CORE(eglClientWaitSync, client_wait_sync),
      PENUMBRA_EGL_CORE(eglCopyBuffers, copy_buffers),
      PENUMBRA_EGL_CORE(eglCreateContext, create_context),
      PENUMBRA_EGL_CORE(eglCreateImage, create_image<EGLAttrib>),
      PENUMBRA_EGL_CORE(eglCreatePbufferFromClientBuffer, create_pbuffer_from_client_buffer),
      PENUMBRA_EGL_CORE(eglCreatePbufferSurface, create_pbuffer_surface),
      PENUMBRA_EGL_CORE(eglCreatePixmapSurface, create_pixmap_surface),
      PENUMBRA_EGL_CORE(eglCreatePlatformPixmapSurface, create_platform_pixmap_surface<EGLAttrib>),
      PENUMBRA_EGL_CORE(eglCreatePlatformWindowSurface, create_platform_window_surface<EGLAttrib>),
      PENUMBRA_EGL_CORE(eglCreateSync, create_sync<EGLAttrib>),
      PENUMBRA_EGL_CORE(eglCreateWindowSurface, create_window_surface),
      PENUMBRA_EGL_CORE(eglDestroyContext, destroy_context),
      PENUMBRA_EGL_CORE(eglDestroyImage, destroy_image),
      PENUMBRA_EGL_CORE(eglDestroySurface, destroy_surface),
      PENUMBRA_EGL_CORE(eglDestroySync, destroy_sync),
      PENUMBRA_EGL_CORE(eglGetConfigAttrib, get_config_attrib),
      PENUMBRA_EGL_CORE(eglGetConfigs, get_configs),
      PENUMBRA_EGL_CORE(eglGetSyncAttrib, get_sync_attrib<EGLAttrib>),
      PENUMBRA_EGL_CORE(eglInitialize, initialize),
      PENUMBRA_EGL_CORE(eglMakeCurrent, make_current),
      PENUMBRA_EGL_CORE(eglQueryContext, query_context),
      PENUMBRA_EGL_CORE(eglQueryString, query_string),
      PENUMBRA_EGL_CORE(eglQuerySurface, query_surface),
      PENUMBRA_EGL_CORE(eglReleaseTexImage, release_tex_image),
      PENUMBRA_EGL_CORE(eglReleaseThread, release_thread),
      PENUMBRA_EGL_CORE(eglSurfaceAttrib, surface_attrib),
      PENUMBRA_EGL_CORE(eglSwapBuffers, swap_buffers),
      PENUMBRA_EGL_CORE(eglSwapInterval, swap_interval),
      PENUMBRA_EGL_CORE(eglTerminate, terminate),
      PENUMBRA_EGL_CORE(eglWaitClient, wait_client),
      PENUMBRA_EGL_CORE(eglWaitGL, wait_client),
      PENUMBRA_EGL_CORE(eglWaitNative, wait_native),
      PENUMBRA_EGL_CORE(eglWaitSync, wait_sync<EGLBoolean>),
      PENUMBRA_EGL_CLIENT(eglCreatePlatformPixmapSurfaceEXT, create_platform_pixmap_surface<EGLint>),
      PENUMBRA_EGL_CLIENT(eglCreatePlatformWindowSurfaceEXT, create_platform_window_surface<EGLint>),
      PENUMBRA_EGL_CLIENT(eglQueryDebugKHR, query_debug),
      PENUMBRA_EGL_CLIENT(eglQueryDevicesEXT, query_devices),
      PENUMBRA_EGL_EXTENSION(eglClientWaitSyncKHR, client_wait_sync),
      PENUMBRA_EGL_EXTENSION(eglCreateImageKHR, create_image<EGLint>),
      PENUMBRA_EGL_EXTENSION(eglCreateSyncKHR, create_sync<EGLint>),
      PENUMBRA_EGL_EXTENSION(eglDestroyImageKHR, destroy_image),
      PENUMBRA_EGL_EXTENSION(eglDestroySyncKHR, destroy_sync),
      PENUMBRA_EGL_EXTENSION(eglGetSyncAttribKHR, get_sync_attrib<EGLint>),
      PENUMBRA_EGL_EXTENSION(eglQueryDeviceAttribEXT, query_device_attrib),
      PENUMBRA_EGL_EXTENSION(eglQueryDeviceStringEXT, query_device_string),
      PENUMBRA_EGL_EXTENSION(eglQueryDisplayAttribEXT, query_display_attrib),
      PENUMBRA_EGL_EXTENSION(eglWaitSyncKHR, wait_sync<EGLint>),
      Entry{"eglDebugMessageControlKHR", reinterpret_cast<void*>(&debug_message_control)},
      Entry{"eglGetError", reinterpret_cast<void*>(&get_error)},
      Entry{"eglLabelObjectKHR", reinterpret_cast<void*>(&label_object_entry)},
  };
  const auto* found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : found;
}

void* get_proc_address(const char* name) {
  if (name[0] == 'g') return reinterpret_cast<void*>(dispatch::find_function(name));
  const Entry* entry = find_entry(name);
  return entry ? entry->address : nullptr;
}

void* get_dispatch_address(const char* name) {
  const Entry* entry = find_entry(name);
  return entry ? entry->dispatch_stub : nullptr;
}

void set_dispatch_index(const char* name, int index) {
  const Entry* entry = find_entry(name);
  if (entry && entry->dispatch_index) *entry->dispatch_index = index;
}

}  // namespace

EGLenum bound_api() { return glvnd->getCurrentApi(); }

}  // namespace penumbra::egl

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): libglvnd chose the name.
extern "C" [[gnu::visibility("default")]] EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports* exports,
                                                                __EGLvendorInfo* /*vendor*/, __EGLapiImports* imports) {
  namespace egl = penumbra::egl;
  if (EGL_VENDOR_ABI_GET_MAJOR_VERSION(version) != EGL_VENDOR_ABI_MAJOR_VERSION) return EGL_FALSE;
  egl::glvnd = exports;
  imports->getPlatformDisplay = egl::Guarded<"eglGetPlatformDisplay", &egl::get_platform_display>::call;
  imports->getSupportsAPI = [](EGLenum api) -> EGLBoolean { return api == EGL_OPENGL_API || api == EGL_OPENGL_ES_API; };
  imports->getVendorString = [](int name) {
    return name == __EGL_VENDOR_STRING_PLATFORM_EXTENSIONS ? egl::platform_extensions() : nullptr;
  };
  imports->getProcAddress = egl::get_proc_address;
  imports->getDispatchAddress = egl::get_dispatch_address;
  imports->setDispatchIndex = egl::set_dispatch_index;
  return EGL_TRUE;
}
