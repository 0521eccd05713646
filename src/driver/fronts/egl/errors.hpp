// A thread's EGL error, and EGL_KHR_debug.
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <string>

namespace penumbra::egl {

// Thrown by a command that refuses; its entry point turns it into the thread's error.
struct Failure {
  EGLint code;
  std::string cause;
};

[[noreturn]] void fail(EGLint code, std::string cause);
[[noreturn]] void fail_attribute(EGLAttrib name);

// Starts a command. Until it fails, its error is EGL_SUCCESS.
void begin_command() noexcept;
// The label of the object that a message from this command would be about.
void set_subject(EGLLabelKHR label) noexcept;
// Turns the exception that is being handled into an error and a debug message.
void report_exception(const char* command) noexcept;

EGLint get_error() noexcept;
EGLint peek_error() noexcept;
void label_thread(EGLLabelKHR label);
EGLint debug_message_control(EGLDEBUGPROCKHR callback, const EGLAttrib* attributes) noexcept;
EGLBoolean query_debug(EGLint attribute, EGLAttrib* value);

// Calls `visit(name, value)` for each pair of a list, which may be null.
template <class Value, class Visit>
void for_each_attribute(const Value* list, Visit visit) {
  for (; list && list[0] != EGL_NONE; list += 2) visit(list[0], list[1]);
}

template <class Value>
Value& result(Value* pointer) {
  if (!pointer) fail(EGL_BAD_PARAMETER, "the pointer for the result is null");
  return *pointer;
}

}  // namespace penumbra::egl
