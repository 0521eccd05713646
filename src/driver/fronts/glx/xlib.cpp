#include "glx/xlib.hpp"

#include <X11/Xlibint.h>
#undef min
#undef max

namespace penumbra::glx {

void report_exception(Display* display, int minor_opcode) noexcept {
  Failure failure{BadAlloc, false, 0};
  try {
    throw;
  } catch (const Failure& thrown) {
    failure = thrown;
  } catch (...) {  // Only an allocation throws anything else.
  }
  int major_opcode = 0;
  int first_event = 0;
  int first_error = 0;
  if (!display) return;
  PENUMBRA_X11(XQueryExtension)(display, "GLX", &major_opcode, &first_event, &first_error);

  xError error{};
  error.type = X_Error;
  error.errorCode = failure.code + (failure.is_glx ? first_error : 0);
  error.resourceID = failure.resource;
  error.minorCode = minor_opcode;
  error.majorCode = major_opcode;
  LockDisplay(display);
  error.sequenceNumber = display->request;
  PENUMBRA_X11(_XError)(display, &error);
  UnlockDisplay(display);
}

}  // namespace penumbra::glx
