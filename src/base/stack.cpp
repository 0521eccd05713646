#include "base/stack.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cstdint>
#include <exception>
#include <utility>

#if __has_feature(address_sanitizer)
#include <sanitizer/common_interface_defs.h>
#endif

namespace penumbra {
namespace {

// The surplus lets calls nest on one spare stack, and holds the guard.
constexpr size_t kSpareStackBytes = kAmpleStackBytes + (size_t{2} << 20);
constexpr size_t kStackGuardBytes = size_t{256} << 10;

struct StackRange {
  uintptr_t lowest = 0;
  size_t bytes = 0;
};

// Empty if it cannot be found out.
StackRange thread_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* lowest = nullptr;
  size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<uintptr_t>(lowest), bytes};
}

struct DeepCall {
  void (*function)(const void*);
  const void* argument;
  std::exception_ptr failure;
};

constinit thread_local std::optional<StackRange> stack_in_use;
constinit thread_local DeepCall* starting_call = nullptr;

// False on a stack that the program made for a coroutine, whose size nobody can tell.
bool has_ample_stack() {
  if (!stack_in_use) stack_in_use = thread_stack();
  const uintptr_t left = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - stack_in_use->lowest;
  return left >= kAmpleStackBytes && left <= stack_in_use->bytes;
}

// Its value is a spare stack that the thread keeps until it ends.
pthread_key_t spare_stack_key() {
  static const pthread_key_t key = [] {
    pthread_key_t made = 0;
    pthread_key_create(&made, [](void* stack) { munmap(stack, kSpareStackBytes); });
    return made;
  }();
  return key;
}

// Null if there is no memory for one.
void* take_spare_stack() {
  if (void* const kept = pthread_getspecific(spare_stack_key())) {
    pthread_setspecific(spare_stack_key(), nullptr);
    return kept;
  }
  void* const stack = mmap(nullptr, kSpareStackBytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (stack == MAP_FAILED) return nullptr;
  mprotect(stack, kStackGuardBytes, PROT_NONE);
  return stack;
}

void keep_spare_stack(void* stack) {
  if (pthread_getspecific(spare_stack_key()) || pthread_setspecific(spare_stack_key(), stack) != 0)
    munmap(stack, kSpareStackBytes);
}

// The first frame on a spare stack. No exception can unwind past it.
void run_starting_call() {
#if __has_feature(address_sanitizer)
  const void* caller_stack = nullptr;
  size_t caller_bytes = 0;
  __sanitizer_finish_switch_fiber(nullptr, &caller_stack, &caller_bytes);
#endif
  DeepCall& call = *starting_call;
  try {
    call.function(call.argument);
  } catch (...) {
    call.failure = std::current_exception();
  }
#if __has_feature(address_sanitizer)
  __sanitizer_start_switch_fiber(nullptr, caller_stack, caller_bytes);
#endif
}

[[gnu::noinline]] void run_on_stack(void* stack, DeepCall& call) {
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack, .ss_flags = 0, .ss_size = kSpareStackBytes};
  callee.uc_link = &caller;
  makecontext(&callee, run_starting_call, 0);
  starting_call = &call;
  const StackRange usable{reinterpret_cast<uintptr_t>(stack) + kStackGuardBytes, kSpareStackBytes - kStackGuardBytes};
  const std::optional<StackRange> outer = std::exchange(stack_in_use, usable);
#if __has_feature(address_sanitizer)
  void* saved_frames = nullptr;
  __sanitizer_start_switch_fiber(&saved_frames, stack, kSpareStackBytes);
#endif
  swapcontext(&caller, &callee);
#if __has_feature(address_sanitizer)
  __sanitizer_finish_switch_fiber(saved_frames, nullptr, nullptr);
#endif
  stack_in_use = outer;
  starting_call = nullptr;
}

}  // namespace

void call_with_ample_stack(void (*function)(const void*), const void* argument) {
  // Waits must not fail, so without memory for a spare stack the thread's own has to do.
  void* const stack = has_ample_stack() ? nullptr : take_spare_stack();
  if (!stack) return function(argument);
  DeepCall call{function, argument, nullptr};
  run_on_stack(stack, call);
  keep_spare_stack(stack);
  if (call.failure) std::rethrow_exception(call.failure);
}

}  // namespace penumbra
