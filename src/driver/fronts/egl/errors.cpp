#include "egl/errors.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <utility>

namespace penumbra::egl {
namespace {

struct ThreadErrors {
  EGLint error = EGL_SUCCESS;
  EGLLabelKHR thread_label = nullptr;
  EGLLabelKHR subject_label = nullptr;
};

thread_local ThreadErrors thread_errors;

std::atomic<EGLDEBUGPROCKHR> debug_callback = nullptr;
// From EGL_DEBUG_MSG_CRITICAL_KHR on: critical, error, warning, information.
std::array<std::atomic<bool>, 4> enabled_messages = {true, true, false, false};

bool is_message_type(EGLAttrib name) { return name >= EGL_DEBUG_MSG_CRITICAL_KHR && name <= EGL_DEBUG_MSG_INFO_KHR; }

void report(const char* command, EGLint code, const char* cause) {
  const EGLint type = code == EGL_BAD_ALLOC ? EGL_DEBUG_MSG_CRITICAL_KHR : EGL_DEBUG_MSG_ERROR_KHR;
  const EGLDEBUGPROCKHR callback = debug_callback;
  if (callback && enabled_messages[type - EGL_DEBUG_MSG_CRITICAL_KHR])
    callback(code, command, type, thread_errors.thread_label, thread_errors.subject_label, cause);
  thread_errors.error = code;
}

}  // namespace

void fail(EGLint code, std::string cause) { throw Failure{code, std::move(cause)}; }

void fail_attribute(EGLAttrib name) {
  std::array<char, 96> cause{};
  std::snprintf(cause.data(), cause.size(), "attribute 0x%04lX is unknown here, or its value is not allowed", name);
  fail(EGL_BAD_ATTRIBUTE, cause.data());
}

void begin_command() noexcept {
  thread_errors.error = EGL_SUCCESS;
  thread_errors.subject_label = nullptr;
}

void set_subject(EGLLabelKHR label) noexcept { thread_errors.subject_label = label; }

void report_exception(const char* command) noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    report(command, failure.code, failure.cause.c_str());
  } catch (...) {
    report(command, EGL_BAD_ALLOC, "memory ran out");
  }
}

EGLint get_error() noexcept { return std::exchange(thread_errors.error, EGL_SUCCESS); }

EGLint peek_error() noexcept { return thread_errors.error; }

void label_thread(EGLLabelKHR label) { thread_errors.thread_label = label; }

EGLint debug_message_control(EGLDEBUGPROCKHR callback, const EGLAttrib* attributes) noexcept {
  bool valid = true;
  for_each_attribute(attributes, [&](EGLAttrib name, EGLAttrib) { valid = valid && is_message_type(name); });
  if (!valid) return EGL_BAD_ATTRIBUTE;
  for_each_attribute(attributes, [](EGLAttrib name, EGLAttrib value) {
    enabled_messages[name - EGL_DEBUG_MSG_CRITICAL_KHR] = value != EGL_FALSE;
  });
  debug_callback = callback;
  return EGL_SUCCESS;
}

EGLBoolean query_debug(EGLint attribute, EGLAttrib* value) {
  if (attribute == EGL_DEBUG_CALLBACK_KHR) {
    result(value) = reinterpret_cast<EGLAttrib>(debug_callback.load());
  } else {
    if (!is_message_type(attribute)) fail_attribute(attribute);
    result(value) = enabled_messages[attribute - EGL_DEBUG_MSG_CRITICAL_KHR] ? EGL_TRUE : EGL_FALSE;
  }
  return EGL_TRUE;
}

}  // namespace penumbra::egl
