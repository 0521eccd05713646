// Makes the first use of each function's static variable a NoFork section. A child that was forked in the middle of
// one would wait for ever for a thread that it does not have. The linker sends the C++ runtime's calls here.
#include <cstdint>

#include "base/fork.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

int __real___cxa_guard_acquire(int64_t* guard);
void __real___cxa_guard_release(int64_t* guard);
void __real___cxa_guard_abort(int64_t* guard);

int __wrap___cxa_guard_acquire(int64_t* guard) {
  penumbra::begin_no_fork();
  const int must_initialize = __real___cxa_guard_acquire(guard);
  if (!must_initialize) penumbra::end_no_fork();
  return must_initialize;
}

void __wrap___cxa_guard_release(int64_t* guard) {
  __real___cxa_guard_release(guard);
  penumbra::end_no_fork();
}

void __wrap___cxa_guard_abort(int64_t* guard) {
  __real___cxa_guard_abort(guard);
  penumbra::end_no_fork();
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
