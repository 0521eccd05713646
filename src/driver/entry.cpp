// How the thin libraries, libOSMesa and libGLX_penumbra, reach the driver.
#include "api/front.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): named as a vendor's EGL function is.
extern "C" [[gnu::visibility("default")]] void* eglGetProcAddressPENUMBRA(const char* name) {
  return reinterpret_cast<void*>(penumbra::api::find_function(name));
}
