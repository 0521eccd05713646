// Any sequence of GL calls, with any arguments, stays inside the driver's storage.
#include "support/gl_context.hpp"
#include "support/wild_calls.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const gl_support::Context context;
  gl_support::make_wild_calls({data, size});
  return 0;
}
