// Runs a kernel sixteen lanes at a time, without compiling it.
#pragma once

#include <cstdint>
#include <vector>

#include "base/lanes.hpp"
#include "base/settings.hpp"
#include "ir/call.hpp"
#include "ir/function.hpp"

namespace penumbra::ir {

// An instruction whose values have been given rows of the working memory, as offsets in bytes. A pointer lies in the
// first bytes of its row. Op::kLoad copies a row.
struct Step {
  Op op = Op::kNothing;
  uint32_t result = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
  uint32_t detail = 0;  // As in the Function, but a jump's target is a step.
};

struct Script {
  std::vector<Step> steps;  // The work of a call, of a group and of a vector, each ended by Op::kEnd.
  uint32_t group_start = 0, vector_start = 0;
  std::vector<const void*> addresses;
  uint32_t rows = 0;  // Of working memory. The function's scratch comes first.
};

Script make_script(const Function& function);

// `memory` has script.rows rows. Throws EndlessLoop.
PENUMBRA_DECLARE_PER_ISA(void interpret(const Script& script, const Call& call, Row* memory))

}  // namespace penumbra::ir
