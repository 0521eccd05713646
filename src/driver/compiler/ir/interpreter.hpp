// Runs a Program sixteen lanes at a time, without compiling it.
#pragma once

#include <cstdint>
#include <vector>

#include "base/settings.hpp"
#include "ir/invocation.hpp"
#include "ir/program.hpp"

namespace penumbra::ir {

// An instruction whose values have been given rows of the working memory, as offsets in bytes.
struct Step {
  Op op = Op::kNothing;
  bool uniform_index = false;  // Operand a is the same in all lanes.
  uint32_t result = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
  uint32_t detail = 0;  // As in the Program, but a jump's target is a step, and an array is its first row.
};

struct Script {
  std::vector<Step> steps;  // The work of a call and the work of a vector, each ended by kEnd.
  uint32_t body = 0;
  uint32_t rows = 0;  // Of working memory.
};

Script make_script(const Program& program);

// `memory` has script.rows rows, and blocks reach the program's extents. Returns the number of steps taken.
PENUMBRA_DECLARE_PER_ISA(uint64_t interpret(const Program& program, const Script& script, const Invocation& invocation,
                                            Row* memory))

}  // namespace penumbra::ir
