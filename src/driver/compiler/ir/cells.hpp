// Everything in a Shader that changes as it runs, numbered, with the stretch of code over which each matters.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/shader.hpp"

namespace penumbra::ir {

using Cell = uint32_t;
inline constexpr Cell kNoCell = ~0U;

// The shader's variables come first, under their own numbers.
struct Cells {
  static constexpr Id kForever = ~0U;

  struct Lifetime {
    Id born = 0;  // A store here precedes every other use; 0 if there is none such.
    Id dies = 0;  // The last load, or the end of a loop that may bring control back to it.
  };

  std::vector<Lifetime> lifetimes;
  std::vector<Cell> of_value;       // For each instruction whose value is used outside its own branch.
  std::vector<Cell> first_element;  // For each array that is kept in cells and not in memory.

  Cell discarded = 0;
  Cell emitted_vertices = 0;
  Cell continues_strip = 0;
  Cell first_left = 0;  // + depth: the lane has broken from the block or loop that is open at that depth.
};

Cells find_cells(const Shader& shader, const std::vector<bool>& arrays_in_memory);

// Calls visit(Id) for each value that an instruction of a Shader reads.
template <class Visit>
void for_each_source(const Shader& shader, const Instruction& instruction, Visit visit) {
  for (const Id operand : instruction.operands) visit(operand);
  if (instruction.op == Op::kLookup)
    for (const Id argument : shader.lookups[instruction.detail].arguments) visit(argument);
}

}  // namespace penumbra::ir
