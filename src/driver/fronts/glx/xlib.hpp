// Xlib's and GLX's declarations, and X errors.
#pragma once

// GL's types come from our own header first.
// clang-format off
#include "state/gl.hpp"
#define GLX_GLXEXT_PROTOTYPES
#include <GL/glx.h>
#include <GL/glxext.h>
// clang-format on

#include <cstdint>

#include "window/x11_library.hpp"

namespace penumbra::glx {

// GLX's own errors, by their offsets in its protocol.
enum class GlxError : uint8_t {
  kContext = 0,
  kContextState = 1,
  kDrawable = 2,
  kPixmap = 3,
  kCurrentWindow = 5,
  kConfig = 9,
  kPbuffer = 10,
  kWindow = 12,
  kProfile = 13,
};

// Thrown by a command that refuses; its entry point hands it to the program's X error handler.
struct Failure {
  int code;
  bool is_glx;
  XID resource;
};

[[noreturn]] inline void fail(int core_error, XID resource = 0) { throw Failure{core_error, false, resource}; }
[[noreturn]] inline void fail(GlxError error, XID resource = 0) {
  throw Failure{static_cast<int>(error), true, resource};
}

// Reports the exception that is being handled as the server would a failed request.
void report_exception(Display* display, int minor_opcode) noexcept;

}  // namespace penumbra::glx
