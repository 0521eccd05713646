// Invariants that code relies on. They are checked in builds with PENUMBRA_ASSERTIONS, and cost nothing in others.
// Never assert on what a program or a file supplies: that gets an error.
#pragma once

namespace penumbra {

inline constexpr bool kChecksAssertions = PENUMBRA_ASSERTIONS;

[[noreturn]] [[gnu::cold]] void fail_assertion(const char* condition, const char* file, int line);

}  // namespace penumbra

#define PENUMBRA_ASSERT(...)                                \
  (!::penumbra::kChecksAssertions || (__VA_ARGS__) ? void() \
                                                   : ::penumbra::fail_assertion(#__VA_ARGS__, __FILE__, __LINE__))
