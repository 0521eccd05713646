#include "base/assert.hpp"

#include <cstdio>
#include <cstdlib>

namespace penumbra {

void fail_assertion(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "Penumbra: %s:%d: this should hold, and does not: %s\n", file, line, condition);
  std::abort();
}

}  // namespace penumbra
