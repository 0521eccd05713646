// Stack for deep work, however little the calling thread has.
#pragma once

#include <cstddef>
#include <optional>

namespace penumbra {

// The limits on a shader's nesting are chosen so that compiling, linking and running it take less than this.
// AddressSanitizer makes frames several times as large.
inline constexpr size_t kAmpleStackBytes = size_t{__has_feature(address_sanitizer) ? 48 : 6} << 20;

void call_with_ample_stack(void (*function)(const void*), const void* argument);

// Calls `function` on this thread, with at least kAmpleStackBytes below it: on the thread's own stack if that has
// so much left, and otherwise on a spare one. Its result or exception comes back as from any call.
template <class Function>
auto with_ample_stack(const Function& function) {
  using Result = decltype(function());
  if constexpr (std::is_void_v<Result>) {
    call_with_ample_stack([](const void* erased) { (*static_cast<const Function*>(erased))(); }, &function);
  } else {
    std::optional<Result> result;
    with_ample_stack([&] { result.emplace(function()); });
    return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access)
  }
}

}  // namespace penumbra
