// A linked program, ready to draw with. Immutable, and shared by every draw and context that uses it.
#pragma once

#include <cstdint>
#include <memory>

namespace penumbra::glsl {
struct Program;
}  // namespace penumbra::glsl

namespace penumbra::exec {
class Program;
}  // namespace penumbra::exec

namespace penumbra::state {

struct Executable {
  uint64_t id = 0;  // Never 0 and never used again, so it can key a cache.
  std::shared_ptr<const glsl::Program> linked;
  std::shared_ptr<exec::Program> code;
};

std::shared_ptr<const Executable> make_executable(std::shared_ptr<const glsl::Program> linked);

}  // namespace penumbra::state
