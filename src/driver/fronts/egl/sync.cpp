// Fences. EGL 1.5, section 3.8.1.
#include "dispatch/front.hpp"
#include "egl/commands.hpp"
#include "egl/objects.hpp"

namespace penumbra::egl {
namespace {

Context& fence_context(const Display& display) {
  Context* context = current_context();
  if (!context) fail(EGL_BAD_MATCH, "no context is current");
  if (context->display != &display) fail(EGL_BAD_MATCH, "the current context is of another display");
  return *context;
}

}  // namespace

std::shared_ptr<Sync> find_sync(const Display& display, EGLSync handle) {
  return find_object(display.syncs, handle, EGL_BAD_PARAMETER, "the display has no such sync object");
}

template <class Value>
EGLSync create_sync(EGLDisplay handle, EGLenum type, const Value* attributes) {
  Display& display = find_display(handle);
  // EGL_KHR_fence_sync, whose lists are of EGLint, names another error than EGL 1.5.
  constexpr EGLint kUnknownType = sizeof(Value) == sizeof(EGLint) ? EGL_BAD_ATTRIBUTE : EGL_BAD_PARAMETER;
  if (type == EGL_SYNC_CL_EVENT) fail(EGL_BAD_ATTRIBUTE, "Penumbra shares no events with OpenCL");
  if (type != EGL_SYNC_FENCE) fail(kUnknownType, "the type is not EGL_SYNC_FENCE");
  for_each_attribute(attributes, [](Value name, Value) { fail_attribute(name); });
  Context& context = fence_context(display);
  dispatch::flush_context(context.gl());
  const auto sync = std::make_shared<Sync>();
  sync->fence = context.gl().queue().fence();
  return display.syncs.add(sync);
}
template EGLSync create_sync(EGLDisplay, EGLenum, const EGLint*);
template EGLSync create_sync(EGLDisplay, EGLenum, const EGLAttrib*);

EGLBoolean destroy_sync(EGLDisplay handle, EGLSync sync) {
  Display& display = find_display(handle);
  find_sync(display, sync);
  display.syncs.remove(sync);
  return EGL_TRUE;
}

// Making the fence has flushed the work before it, so the flag has nothing left to do.
EGLint client_wait_sync(EGLDisplay handle, EGLSync sync, EGLint /*flags*/, EGLTime timeout) {
  const std::shared_ptr<Sync> found = find_sync(find_display(handle), sync);
  return found->fence.wait_for(timeout) ? EGL_CONDITION_SATISFIED : EGL_TIMEOUT_EXPIRED;
}

template <class Result>
Result wait_sync(EGLDisplay handle, EGLSync sync, EGLint flags) {
  const Display& display = find_display(handle);
  const std::shared_ptr<Sync> found = find_sync(display, sync);
  const Context& context = fence_context(display);
  if (flags != 0) fail(EGL_BAD_PARAMETER, "the flags are not 0");
  context.gl().queue().follow(found->fence);
  return EGL_TRUE;
}
template EGLint wait_sync(EGLDisplay, EGLSync, EGLint);
template EGLBoolean wait_sync(EGLDisplay, EGLSync, EGLint);

template <class Value>
EGLBoolean get_sync_attrib(EGLDisplay handle, EGLSync sync, EGLint attribute, Value* value) {
  const std::shared_ptr<Sync> found = find_sync(find_display(handle), sync);
  switch (attribute) {
    case EGL_SYNC_TYPE:
      result(value) = EGL_SYNC_FENCE;
      break;
    case EGL_SYNC_CONDITION:
      result(value) = EGL_SYNC_PRIOR_COMMANDS_COMPLETE;
      break;
    case EGL_SYNC_STATUS:
      result(value) = found->fence.is_reached() ? EGL_SIGNALED : EGL_UNSIGNALED;
      break;
    default:
      fail_attribute(attribute);
  }
  return EGL_TRUE;
}
template EGLBoolean get_sync_attrib(EGLDisplay, EGLSync, EGLint, EGLint*);
template EGLBoolean get_sync_attrib(EGLDisplay, EGLSync, EGLint, EGLAttrib*);

}  // namespace penumbra::egl
