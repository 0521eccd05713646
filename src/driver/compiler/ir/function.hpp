// Code in single-assignment form, with control flow that is the same for all lanes. What lanes do differently has
// become masks and selects. It is the body of a flat shader, or a kernel that the interpreter and the JIT can run.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/shader.hpp"

namespace penumbra::ir {

// How often a value may differ. A call runs groups of vectors; a vector has four quads of four lanes.
enum class Uniformity : uint8_t { kPerCall, kPerGroup, kPerVector, kPerQuad, kPerLane };

struct Traits {
  Uniformity uniformity = Uniformity::kPerCall;
  bool boolean = false;  // Known to be 0 or ~0.

  [[nodiscard]] bool is_uniform() const { return uniformity <= Uniformity::kPerVector; }
  // Whether it is computed ahead of the vectors, and so can be read from anywhere.
  [[nodiscard]] bool is_hoisted() const { return uniformity <= Uniformity::kPerGroup; }
};

// The `detail` of a kCarry.
enum CarryKind : uint8_t { kCarriesAnything, kCarriesBoolean, kCarriesLoopMask };

struct Function {
  std::vector<Instruction> code;
  std::vector<Traits> traits;  // One for each instruction.
  // After `hoist`, the code is the work of a call, then that of a group, then that of a vector.
  Id group_start = 0, vector_start = 0;

  // Of a flat shader.
  std::vector<LookupSite> lookups;
  std::vector<uint32_t> array_sizes;   // Once lowered, 0 for one that is not in memory.
  std::vector<uint32_t> shared_sizes;  // After `refine` there is one at most, which all accesses count from.
  std::vector<uint32_t> tables;

  // Of a kernel.
  std::vector<const void*> addresses;
  uint32_t scratch_rows = 0;
  // No vector reads or writes what another of its group writes, and none has effects that must happen only once.
  bool has_independent_vectors = false;

  [[nodiscard]] Id size() const { return static_cast<Id>(code.size()); }
  // All but the code.
  [[nodiscard]] Function without_code() const {
    return {.array_sizes = array_sizes,
            .shared_sizes = shared_sizes,
            .tables = tables,
            .addresses = addresses,
            .scratch_rows = scratch_rows};
  }

  // Calls visit(Id) for each value that an instruction reads.
  template <class Visit>
  void for_each_operand(const Instruction& instruction, Visit visit) const {
    for (int k = 0, count = operand_count(instruction.op); k < count; ++k) visit(instruction.operands[k]);
    if (instruction.op != Op::kLookup) return;
    const LookupSite& site = lookups[instruction.detail];
    for (uint32_t given = site.given; given; given &= given - 1) visit(site.arguments[__builtin_ctz(given)]);
  }

  // The end of the run of such instructions that follows `id`: the merges of a guard, say.
  [[nodiscard]] Id end_of_run(Id id, Op op) const {
    for (++id; id < size() && code[id].op == op;) ++id;
    return id;
  }
};

// What one round of the loop that ends at `end` takes from the budget. A long body counts as several rounds, so that
// any endless loop is stopped after some seconds.
inline uint32_t rounds_charged(const Function& function, Id end) {
  constexpr uint32_t kInstructionsPerRound = 32;
  return 1 + (end - function.code[end].detail) / kInstructionsPerRound;
}

}  // namespace penumbra::ir
