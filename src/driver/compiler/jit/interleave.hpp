// Much of a fragment's work is one long chain, in which each instruction waits for the one before, and a CPU does not
// look far enough ahead to start on the next vector. Running several vectors side by side gives it other work.
#pragma once

#include "ir/function.hpp"

namespace penumbra::jit {

// For the code generator alone: each round of the result runs `ways` vectors. The second operand of an Op::kForVector
// is then no value, but which of them it is for.
//
// Where a group runs out, its last vector is repeated. That does no harm, because each instruction is done for all the
// vectors before the next, so the repeats read the same and write the same.
ir::Function interleave(const ir::Function& kernel, uint32_t ways);

}  // namespace penumbra::jit
