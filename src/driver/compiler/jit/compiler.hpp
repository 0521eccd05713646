// From a kernel's IR to machine code, in a few passes that each take time in step with its size.
#pragma once

#include <cstddef>
#include <vector>

#include "base/settings.hpp"
#include "ir/function.hpp"

namespace penumbra::jit {

struct Compiled {
  std::vector<std::byte> image;              // Empty for an instruction set that is only interpreted.
  uint32_t rows_before_slots = 0, rows = 0;  // Of working memory.
};

// The code runs `ways` vectors side by side; see interleave.hpp. Any number of threads may compile at once. Throws
// std::bad_alloc.
Compiled compile(const ir::Function& kernel, Isa isa, uint32_t ways = 1);

}  // namespace penumbra::jit
