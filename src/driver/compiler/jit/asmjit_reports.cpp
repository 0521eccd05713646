// AsmJit's three functions for reporting faults. Debian's static library is compiled for executables, and its own
// versions reach `stderr` in a way that a shared library can't hold. Defining them here keeps those out of the link.
#include <asmjit/core.h>

#include <cstdio>
#include <cstdlib>

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): AsmJit's names.
const char* asmjit::DebugUtils::errorAsString(Error /*error*/) noexcept {
  return "an instruction could not be encoded";
}

void asmjit::DebugUtils::debugOutput(const char* text) noexcept { std::fputs(text, stderr); }

void asmjit::DebugUtils::assertionFailed(const char* file, int line, const char* message) noexcept {
  std::fprintf(stderr, "%s:%d: %s\n", file, line, message);
  std::abort();
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
