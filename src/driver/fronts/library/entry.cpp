// How the thin libraries, libOSMesa and libGLX_penumbra, reach the driver.
#include <string_view>

#include "dispatch/front.hpp"
#include "glx/vendor.hpp"
#include "osmesa/functions.hpp"

extern "C" [[gnu::visibility("default")]] void* eglGetProcAddressPENUMBRA(const char* name) {
  if (name[0] == 'g') return reinterpret_cast<void*>(penumbra::dispatch::find_function(name));
  if (std::string_view(name) == "__glx_Main") return penumbra::glx::vendor_main();
  return penumbra::osmesa::find_function(name);
}
