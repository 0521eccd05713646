// How a kernel is called, in the interpreter and as machine code alike.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>

namespace penumbra::ir {

struct Call {
  const void* arguments;  // What Op::kArguments gives.
  // For each group, the number of the vector after its last. There is at least one group, and none is empty.
  std::span<const uint32_t> group_ends;
};

// Thrown when a shader's loops have used up their budget. As on a GPU, the context is then lost.
class EndlessLoop : public std::runtime_error {
 public:
  EndlessLoop() : std::runtime_error("a shader's loops did not end within their budget (PENUMBRA_LOOP_BUDGET)") {}
};

}  // namespace penumbra::ir
