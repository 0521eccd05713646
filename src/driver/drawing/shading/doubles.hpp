// Kernels work on doubles through calls, a vector at a time.
#pragma once

#include <array>

#include "base/lanes.hpp"
#include "base/settings.hpp"
#include "ir/double.hpp"

namespace penumbra::shading {

// Each as its low words and its high words.
struct DoubleRows {
  std::array<std::array<Row, 2>, 3> operands;
  std::array<Row, 2> result;
};

// It takes the operands, and then the result.
PENUMBRA_DECLARE_PER_ISA(ir::Helper double_helper(ir::DoubleOp op))

}  // namespace penumbra::shading
