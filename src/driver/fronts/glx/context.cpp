// Contexts. GLX 1.4, section 3.3.7, and GLX_ARB_create_context.
#include <optional>

#include "dispatch/front.hpp"
#include "glx/commands.hpp"
#include "legacy/attribute_stack.hpp"

namespace penumbra::glx {
namespace {

window::Handles<Context>& contexts() { return window::process_wide<window::Handles<Context>>(); }

// A context that is destroyed while current stays valid until it is released.
std::shared_ptr<Context> find_context(GLXContext handle) {
  if (Context* own = current_context(); own && static_cast<void*>(handle) == own)
    return std::static_pointer_cast<Context>(own->shared_from_this());
  std::shared_ptr<Context> context = contexts().find(handle);
  if (!context) fail(GlxError::kContext);
  return context;
}

struct ContextWishes {
  window::ContextRequest request{.core_profile = false};
  int profile = GLX_CONTEXT_CORE_PROFILE_BIT_ARB;
  std::optional<int> screen;
};

void check_render_type(int type) {
  if (type != GLX_RGBA_TYPE) fail(type == GLX_COLOR_INDEX_TYPE ? BadMatch : BadValue);
}

void read_context_wish(int name, int value, ContextWishes& wishes) {
  constexpr int kKnownFlags =
      GLX_CONTEXT_DEBUG_BIT_ARB | GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB | GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB;
  window::ContextRequest& request = wishes.request;
  switch (name) {
    case GLX_CONTEXT_MAJOR_VERSION_ARB:
      request.major = value;
      break;
    case GLX_CONTEXT_MINOR_VERSION_ARB:
      request.minor = value;
      break;
    case GLX_CONTEXT_FLAGS_ARB:
      if ((value & ~kKnownFlags) != 0) fail(BadValue);
      request.debug = (value & GLX_CONTEXT_DEBUG_BIT_ARB) != 0;
      request.forward_compatible = (value & GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB) != 0;
      request.robust_access = (value & GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB) != 0;
      break;
    case GLX_CONTEXT_PROFILE_MASK_ARB:
      wishes.profile = value;
      break;
    case GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB:
      if (value != GLX_NO_RESET_NOTIFICATION_ARB && value != GLX_LOSE_CONTEXT_ON_RESET_ARB) fail(BadValue);
      request.lose_on_reset = value == GLX_LOSE_CONTEXT_ON_RESET_ARB;
      break;
    case GLX_CONTEXT_OPENGL_NO_ERROR_ARB:
      request.no_error = value != 0;
      break;
    case GLX_CONTEXT_RELEASE_BEHAVIOR_ARB:
      if (value != GLX_CONTEXT_RELEASE_BEHAVIOR_NONE_ARB && value != GLX_CONTEXT_RELEASE_BEHAVIOR_FLUSH_ARB)
        fail(BadValue);
      request.flush_on_release = value == GLX_CONTEXT_RELEASE_BEHAVIOR_FLUSH_ARB;
      break;
    case GLX_RENDER_TYPE:
      check_render_type(value);
      break;
    case GLX_SCREEN:
      wishes.screen = value;
      break;
    default:
      fail(BadValue);
  }
}

ContextWishes read_context_wishes(const int* attributes) {
  ContextWishes wishes;
  for (; attributes && attributes[0] != None; attributes += 2) read_context_wish(attributes[0], attributes[1], wishes);
  window::ContextRequest& request = wishes.request;
  request.es = wishes.profile == GLX_CONTEXT_ES_PROFILE_BIT_EXT;
  const bool is_core = wishes.profile == GLX_CONTEXT_CORE_PROFILE_BIT_ARB;
  if (!request.es && !is_core && wishes.profile != GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB) fail(GlxError::kProfile);
  request.core_profile = is_core && (request.major > 3 || (request.major == 3 && request.minor >= 2));
  if (!window::is_defined(request)) request.es ? fail(GlxError::kProfile) : fail(BadMatch);
  if (!window::refusal(request).empty()) fail(request.es ? GlxError::kProfile : GlxError::kConfig);
  return wishes;
}

GLXContext add_context(const window::ContextRequest& request, const Config* config, int screen, GLXContext share) {
  const std::shared_ptr<Context> sharing = share ? find_context(share) : nullptr;
  if ((sharing && sharing->screen != screen) || !window::conflict(request, sharing ? &sharing->gl() : nullptr).empty())
    fail(BadMatch);
  const auto context = std::make_shared<Context>(request, sharing.get());
  context->config = config;
  context->screen = screen;
  return reinterpret_cast<GLXContext>(contexts().add(context));
}

GLXContext add_legacy_context(const Config& config, GLXContext share) {
  return add_context({.core_profile = false}, &config, config.attributes.at(GLX_SCREEN), share);
}

// GLX asks for equal buffers. Programs rely on other drivers letting one side lack depth, stencil or alpha, and on a
// plain window suiting any context of its screen.
bool can_draw_to(const Context& context, const Surface& surface) {
  if (!context.config || surface.kind == SurfaceKind::kPlainWindow) return true;
  const int ours = context.config->format.depth_bits, theirs = surface.format().depth_bits;
  return context.screen == surface.config->attributes.at(GLX_SCREEN) && (ours == theirs || ours == 0 || theirs == 0);
}

}  // namespace

void check_current_window() {
  const std::shared_ptr<window::Surface> surface = current_context()->draw_surface();
  if (surface && surface->is_window_gone()) fail(GlxError::kCurrentWindow);
}

// Every context is direct, which is allowed whatever the program asks for.
GLXContext create_context(Display* display, XVisualInfo* visual, GLXContext share, Bool /*direct*/) {
  const Config* config = config_of_visual(display, visual);
  if (!config) fail(BadValue);
  return add_legacy_context(*config, share);
}

GLXContext create_new_context(Display* /*display*/, GLXFBConfig config, int render_type, GLXContext share,
                              Bool /*direct*/) {
  const Config* found = find_config(config);
  if (!found) fail(GlxError::kConfig);
  check_render_type(render_type);
  return add_legacy_context(*found, share);
}

GLXContext create_context_attribs(Display* display, GLXFBConfig config, GLXContext share, Bool /*direct*/,
                                  const int* attributes) {
  const Config* found = find_config(config);
  const ContextWishes wishes = read_context_wishes(attributes);
  if (!found && config) fail(GlxError::kConfig);
  const int screen = found ? found->attributes.at(GLX_SCREEN) : wishes.screen.value_or(-1);
  if (screen < 0 || screen >= ScreenCount(display)) fail(BadValue);
  return add_context(wishes.request, found, screen, share);
}

void destroy_context(Display* /*display*/, GLXContext context) {
  find_context(context);
  contexts().remove(context);
}

void copy_context(Display* /*display*/, GLXContext source, GLXContext destination, unsigned long mask) {
  const std::shared_ptr<Context> from = find_context(source);
  const std::shared_ptr<Context> to = find_context(destination);
  if (from->screen != to->screen) fail(BadMatch);
  if (to->is_current_anywhere()) fail(BadAccess);
  if (from.get() == current_context()) {
    check_current_window();
    from->show_front();
    dispatch::flush_context(from->gl());
  }
  legacy::copy_attributes(from->gl(), to->gl(), static_cast<GLbitfield>(mask));
}

Bool is_direct(Display* /*display*/, GLXContext context) { return find_context(context) != nullptr; }

int query_context(Display* /*display*/, GLXContext context, int attribute, int* value) {
  const std::shared_ptr<Context> found = find_context(context);
  switch (attribute) {
    case GLX_FBCONFIG_ID:
      *value = found->config ? found->config->attributes.at(GLX_FBCONFIG_ID) : 0;
      return Success;
    case GLX_RENDER_TYPE:
      *value = GLX_RGBA_TYPE;
      return Success;
    case GLX_SCREEN:
      *value = found->screen;
      return Success;
    default:
      return GLX_BAD_ATTRIBUTE;
  }
}

Bool make_current(Display* display, GLXDrawable drawable, GLXContext context) {
  return make_context_current(display, drawable, drawable, context);
}

Bool make_context_current(Display* display, GLXDrawable draw, GLXDrawable read, GLXContext context) {
  Context* const leaving = current_context();
  if ((draw == None) != (read == None) || (!context && draw != None)) fail(BadMatch);
  if (leaving) leaving->show_front();
  if (!context) {
    if (leaving) window::Context::release_current();
    return True;
  }
  const std::shared_ptr<Context> chosen = find_context(context);
  Context& own = *chosen;
  const Config& config = own.config ? *own.config : screen_configs(display, own.screen).front();
  const auto draw_surface = draw == None ? nullptr : surface_to_bind(display, draw, config);
  const auto read_surface = read == None ? nullptr : surface_to_bind(display, read, config);
  for (const Surface* surface : {draw_surface.get(), read_surface.get()})
    if (surface && !can_draw_to(own, *surface)) fail(BadMatch);
  if (!chosen->make_current(draw_surface, read_surface, window::SurfaceUse::kShared)) fail(BadAccess);
  own.display = display;
  return True;
}

void wait_gl() {
  if (Context* context = current_context()) context->finish();
}

// X requests and ours share one ordered connection, so ours see the outcome of all before them.
void wait_x() {
  if (Context* context = current_context()) context->follow_native_drawing();
}

}  // namespace penumbra::glx
