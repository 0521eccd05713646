#include "glx/vendor.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "dispatch/front.hpp"
#include "glx/commands.hpp"

// These need Xlib's types.
#include <GL/glxproto.h>
#include <glvnd/libglxabi.h>

namespace penumbra::glx {
namespace {

constexpr const char* kExtensions =
    "GLX_ARB_context_flush_control GLX_ARB_create_context GLX_ARB_create_context_no_error "
    "GLX_ARB_create_context_profile GLX_ARB_create_context_robustness GLX_ARB_framebuffer_sRGB "
    "GLX_ARB_get_proc_address GLX_ARB_multisample GLX_EXT_create_context_es2_profile GLX_EXT_create_context_es_profile "
    "GLX_EXT_framebuffer_sRGB GLX_EXT_no_config_context GLX_EXT_visual_info GLX_EXT_visual_rating ";

// The server takes no part in drawing, so we answer for it too.
const char* get_client_string(Display* /*display*/, int name) {
  return name == GLX_VENDOR ? "Penumbra" : name == GLX_VERSION ? "1.4" : name == GLX_EXTENSIONS ? kExtensions : nullptr;
}

const char* query_server_string(Display* display, int /*screen*/, int name) { return get_client_string(display, name); }

const char* query_extensions_string(Display* /*display*/, int /*screen*/) { return kExtensions; }

// Where a command's errors go.
Display* error_display(Display* display, auto... /*others*/) { return display; }
Display* error_display(auto... /*arguments*/) { return current_context() ? current_context()->display : nullptr; }

template <auto kCommand, int kOpcode>
struct Guarded;

template <class Result, class... Arguments, Result (*kCommand)(Arguments...), int kOpcode>
struct Guarded<kCommand, kOpcode> {
  static Result call(Arguments... arguments) noexcept {
    try {
      return kCommand(arguments...);
    } catch (...) {
      report_exception(error_display(arguments...), kOpcode);
      return Result();
    }
  }
};

// The cast checks each command against the type that GLX's header declares.
#define PENUMBRA_GLX_ENTRY(name, command, opcode) \
  {#name, reinterpret_cast<void*>(static_cast<decltype(&::name)>(&Guarded<&(command), opcode>::call))}

void* get_proc_address(const GLubyte* bytes) {
  using Entry = std::pair<std::string_view, void*>;
  static const auto entries = std::to_array<Entry>({
      PENUMBRA_GLX_ENTRY(glXChooseFBConfig, choose_fb_config, X_GLXGetFBConfigs),
      PENUMBRA_GLX_ENTRY(glXChooseVisual, choose_visual, X_GLXGetVisualConfigs),
      PENUMBRA_GLX_ENTRY(glXCopyContext, copy_context, X_GLXCopyContext),
      PENUMBRA_GLX_ENTRY(glXCreateContext, create_context, X_GLXCreateContext),
      PENUMBRA_GLX_ENTRY(glXCreateContextAttribsARB, create_context_attribs, X_GLXCreateContextAttribsARB),
      PENUMBRA_GLX_ENTRY(glXCreateGLXPixmap, create_glx_pixmap, X_GLXCreateGLXPixmap),
      PENUMBRA_GLX_ENTRY(glXCreateNewContext, create_new_context, X_GLXCreateNewContext),
      PENUMBRA_GLX_ENTRY(glXCreatePbuffer, create_pbuffer, X_GLXCreatePbuffer),
      PENUMBRA_GLX_ENTRY(glXCreatePixmap, create_pixmap, X_GLXCreatePixmap),
      PENUMBRA_GLX_ENTRY(glXCreateWindow, create_window, X_GLXCreateWindow),
      PENUMBRA_GLX_ENTRY(glXDestroyContext, destroy_context, X_GLXDestroyContext),
      PENUMBRA_GLX_ENTRY(glXDestroyGLXPixmap, destroy_pixmap, X_GLXDestroyGLXPixmap),
      PENUMBRA_GLX_ENTRY(glXDestroyPbuffer, destroy_pbuffer, X_GLXDestroyPbuffer),
      PENUMBRA_GLX_ENTRY(glXDestroyPixmap, destroy_pixmap, X_GLXDestroyPixmap),
      PENUMBRA_GLX_ENTRY(glXDestroyWindow, destroy_window, X_GLXDestroyWindow),
      PENUMBRA_GLX_ENTRY(glXGetClientString, get_client_string, X_GLXQueryServerString),
      PENUMBRA_GLX_ENTRY(glXGetConfig, get_config, X_GLXGetVisualConfigs),
      PENUMBRA_GLX_ENTRY(glXGetFBConfigAttrib, get_fb_config_attrib, X_GLXGetFBConfigs),
      PENUMBRA_GLX_ENTRY(glXGetFBConfigs, get_fb_configs, X_GLXGetFBConfigs),
      PENUMBRA_GLX_ENTRY(glXGetSelectedEvent, get_selected_event, X_GLXGetDrawableAttributes),
      PENUMBRA_GLX_ENTRY(glXGetVisualFromFBConfig, get_visual_from_fb_config, X_GLXGetFBConfigs),
      PENUMBRA_GLX_ENTRY(glXIsDirect, is_direct, X_GLXIsDirect),
      PENUMBRA_GLX_ENTRY(glXMakeContextCurrent, make_context_current, X_GLXMakeContextCurrent),
      PENUMBRA_GLX_ENTRY(glXMakeCurrent, make_current, X_GLXMakeCurrent),
      PENUMBRA_GLX_ENTRY(glXQueryContext, query_context, X_GLXQueryContext),
      PENUMBRA_GLX_ENTRY(glXQueryDrawable, query_drawable, X_GLXGetDrawableAttributes),
      PENUMBRA_GLX_ENTRY(glXQueryExtensionsString, query_extensions_string, X_GLXQueryExtensionsString),
      PENUMBRA_GLX_ENTRY(glXQueryServerString, query_server_string, X_GLXQueryServerString),
      PENUMBRA_GLX_ENTRY(glXSelectEvent, select_event, X_GLXChangeDrawableAttributes),
      PENUMBRA_GLX_ENTRY(glXSwapBuffers, swap_buffers, X_GLXSwapBuffers),
      PENUMBRA_GLX_ENTRY(glXUseXFont, use_x_font, X_GLXUseXFont),
      PENUMBRA_GLX_ENTRY(glXWaitGL, wait_gl, X_GLXWaitGL),
      PENUMBRA_GLX_ENTRY(glXWaitX, wait_x, X_GLXWaitX),
  });
  const std::string_view name = reinterpret_cast<const char*>(bytes);
  if (!name.starts_with("glX")) return reinterpret_cast<void*>(dispatch::find_function(name));
  const auto* found = std::ranges::find(entries, name, &Entry::first);
  return found == entries.end() ? nullptr : found->second;
}

// libglvnd itself dispatches every function that we have.
Bool glx_main(uint32_t version, const __GLXapiExports* /*exports*/, __GLXvendorInfo* /*vendor*/,
              __GLXapiImports* imports) {
  if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION) return False;
  imports->isScreenSupported = [](Display*, int) -> Bool {
    return window::find_x11_function("XGetXCBConnection") != nullptr;
  };
  imports->getProcAddress = get_proc_address;
  imports->getDispatchAddress = [](const GLubyte*) -> void* { return nullptr; };
  imports->setDispatchIndex = [](const GLubyte*, int) {};
  return True;
}

}  // namespace

void* vendor_main() { return reinterpret_cast<void*>(&glx_main); }

}  // namespace penumbra::glx
