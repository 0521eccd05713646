// Contexts. EGL 1.5, sections 3.7 and 3.8.
#include "egl/commands.hpp"
#include "egl/objects.hpp"
#include "egl/vendor.hpp"

namespace penumbra::egl {
namespace {

bool read_boolean(EGLint name, EGLint value) {
  if (value != EGL_TRUE && value != EGL_FALSE) fail_attribute(name);
  return value == EGL_TRUE;
}

void read_context_flags(EGLint flags, window::ContextRequest& request) {
  constexpr EGLint kForward = EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR;
  const EGLint desktop_only = request.es ? 0 : kForward | EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR;
  if ((flags & ~(EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR | desktop_only)) != 0) fail_attribute(EGL_CONTEXT_FLAGS_KHR);
  request.debug |= (flags & EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR) != 0;
  request.forward_compatible |= (flags & kForward) != 0;
  request.robust_access |= (flags & EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) != 0;
}

window::ContextRequest read_request(const EGLint* attributes) {
  window::ContextRequest request{.es = bound_api() == EGL_OPENGL_ES_API};
  EGLint profile = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
  for_each_attribute(attributes, [&](EGLint name, EGLint value) {
    switch (name) {
      case EGL_CONTEXT_MAJOR_VERSION:
        request.major = value;
        break;
      case EGL_CONTEXT_MINOR_VERSION:
        request.minor = value;
        break;
      case EGL_CONTEXT_FLAGS_KHR:
        read_context_flags(value, request);
        break;
      case EGL_CONTEXT_OPENGL_PROFILE_MASK:
        if (request.es) fail_attribute(name);
        profile = value;
        break;
      case EGL_CONTEXT_OPENGL_DEBUG:
        request.debug = read_boolean(name, value);
        break;
      case EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE:
        if (request.es) fail_attribute(name);
        request.forward_compatible = read_boolean(name, value);
        break;
      case EGL_CONTEXT_OPENGL_ROBUST_ACCESS:
      case EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT:
        request.robust_access = read_boolean(name, value);
        break;
      case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY:
      case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT:
        if (value != EGL_NO_RESET_NOTIFICATION && value != EGL_LOSE_CONTEXT_ON_RESET) fail_attribute(name);
        request.lose_on_reset = value == EGL_LOSE_CONTEXT_ON_RESET;
        break;
      case EGL_CONTEXT_OPENGL_NO_ERROR_KHR:
        request.no_error = read_boolean(name, value);
        break;
      case EGL_CONTEXT_RELEASE_BEHAVIOR_KHR:
        if (value != EGL_CONTEXT_RELEASE_BEHAVIOR_NONE_KHR && value != EGL_CONTEXT_RELEASE_BEHAVIOR_FLUSH_KHR)
          fail_attribute(name);
        request.flush_on_release = value == EGL_CONTEXT_RELEASE_BEHAVIOR_FLUSH_KHR;
        break;
      default:
        fail_attribute(name);
    }
  });
  request.core_profile = profile == EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
  const bool has_profiles = request.major > 3 || (request.major == 3 && request.minor >= 2);
  if (has_profiles && !request.core_profile && profile != EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT)
    fail(EGL_BAD_MATCH, "the profile mask must name either the core or the compatibility profile");
  return request;
}

// Null if none is current.
Context* context_to_wait_for() {
  Context* context = current_context();
  const std::shared_ptr<window::Surface> surface = context ? context->draw_surface() : nullptr;
  if (surface && surface->is_window_gone()) fail(EGL_BAD_CURRENT_SURFACE, "the current surface's window is gone");
  return context;
}

}  // namespace

std::shared_ptr<Context> find_context(const Display& display, EGLContext handle) {
  return find_object(display.contexts, handle, EGL_BAD_CONTEXT, "the display has no such context");
}

EGLBoolean bind_api(EGLenum api) {
  if (api != EGL_OPENGL_API && api != EGL_OPENGL_ES_API) fail(EGL_BAD_PARAMETER, "the API is not OpenGL or OpenGL ES");
  return EGL_TRUE;
}

EGLContext create_context(EGLDisplay handle, EGLConfig config, EGLContext share, const EGLint* attributes) {
  Display& display = find_display(handle);
  const Config* chosen = config == EGL_NO_CONFIG_KHR ? nullptr : &find_config(display, config);
  const std::shared_ptr<Context> sharing = share == EGL_NO_CONTEXT ? nullptr : find_context(display, share);
  set_subject(display.label);
  const window::ContextRequest request = read_request(attributes);
  if (const std::string cause = window::refusal(request); !cause.empty()) fail(EGL_BAD_MATCH, cause);
  if (const std::string cause(window::conflict(request, sharing ? &sharing->gl() : nullptr)); !cause.empty())
    fail(EGL_BAD_MATCH, cause);

  const auto context = std::make_shared<Context>(request, sharing.get());
  context->display = &display;
  context->config = chosen;
  return display.contexts.add(context);
}

EGLBoolean destroy_context(EGLDisplay handle, EGLContext context) {
  Display& display = find_display(handle);
  find_context(display, context);
  display.contexts.remove(context);
  return EGL_TRUE;
}

EGLBoolean make_current(EGLDisplay handle, EGLSurface draw, EGLSurface read, EGLContext context) {
  if (context == EGL_NO_CONTEXT) {
    find_any_display(handle);  // Releasing is allowed after eglTerminate.
    if (draw != EGL_NO_SURFACE || read != EGL_NO_SURFACE) fail(EGL_BAD_MATCH, "there are surfaces but no context");
    return release_thread();
  }
  const Display& display = find_display(handle);
  const std::shared_ptr<Context> chosen = find_context(display, context);
  if ((draw == EGL_NO_SURFACE) != (read == EGL_NO_SURFACE)) fail(EGL_BAD_MATCH, "only one of the surfaces is given");
  const auto draw_surface = draw == EGL_NO_SURFACE ? nullptr : find_surface(display, draw);
  const auto read_surface = read == EGL_NO_SURFACE ? nullptr : find_surface(display, read);
  set_subject(chosen->label);
  for (const Surface* surface : {draw_surface.get(), read_surface.get()}) {
    if (!surface) continue;
    if (chosen->config && !chosen->config->format.has_same_bits(surface->format()))
      fail(EGL_BAD_MATCH, "the configs of the context and of a surface differ in their buffers");
    if (surface->is_window_gone()) fail(EGL_BAD_NATIVE_WINDOW, "a surface's window is gone");
  }
  if (Context* leaving = current_context()) leaving->show_front();
  if (!chosen->make_current(draw_surface, read_surface, window::SurfaceUse::kOneThread))
    fail(EGL_BAD_ACCESS, "the context or a surface is current on another thread");
  return EGL_TRUE;
}

EGLBoolean query_context(EGLDisplay handle, EGLContext context, EGLint attribute, EGLint* value) {
  const std::shared_ptr<Context> found = find_context(find_display(handle), context);
  switch (attribute) {
    case EGL_CONFIG_ID:
      result(value) = found->config ? found->config->attributes.at(EGL_CONFIG_ID) : 0;
      break;
    case EGL_CONTEXT_CLIENT_TYPE:
      result(value) = found->gl().is_es() ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
      break;
    case EGL_CONTEXT_CLIENT_VERSION:
      result(value) = found->gl().config().version / 10;
      break;
    case EGL_RENDER_BUFFER: {
      const std::shared_ptr<window::Surface> surface = found->draw_surface();
      result(value) = !surface ? EGL_NONE : surface->format().has_back ? EGL_BACK_BUFFER : EGL_SINGLE_BUFFER;
      break;
    }
    default:
      fail_attribute(attribute);
  }
  return EGL_TRUE;
}

EGLBoolean release_thread() {
  if (Context* context = current_context()) {
    context->show_front();
    window::Context::release_current();
  }
  return EGL_TRUE;
}

EGLBoolean wait_client() {
  if (Context* context = context_to_wait_for()) context->finish();
  return EGL_TRUE;
}

// X requests and ours share one ordered connection, so ours see the outcome of all before them.
EGLBoolean wait_native(EGLint engine) {
  if (engine != EGL_CORE_NATIVE_ENGINE) fail(EGL_BAD_PARAMETER, "the engine is not EGL_CORE_NATIVE_ENGINE");
  if (Context* context = context_to_wait_for()) context->follow_native_drawing();
  return EGL_TRUE;
}

}  // namespace penumbra::egl
