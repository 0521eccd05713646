// A kernel as machine instructions see it: each value has a class of register, and operations that one instruction can
// do together are one node.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "ir/function.hpp"

namespace penumbra::jit {

using ir::Id;
using ir::Op;

enum class RegisterClass : uint8_t { kVector, kMask, kPointer };
inline constexpr size_t kRegisterClasses = 3;

// Op::kLoad copies its operand, perhaps from another class. Op::kNothing follows the merges of each guard.
struct Node {
  enum Flag : uint8_t {
    kNegatesProduct = 1,  // Of kFma.
    kNegatesAddend = 2,
    kInverted = 4,     // A comparison gives its opposite; kBoth takes the opposite of its first operand.
    kZeroIfFalse = 8,  // kSelect has two operands, and the one that is left out is 0.
    kZeroIfTrue = 16,
    kTruthTable = 32,  // Any logic of three operands, with `detail` as its table; the first operand is the high bit.
  };

  Op op = Op::kNothing;
  RegisterClass register_class = RegisterClass::kVector;
  ir::Uniformity uniformity = ir::Uniformity::kPerLane;
  uint8_t flags = 0;
  uint8_t count = 0;  // Of operands. A comparison with three is false outside the third.
  std::array<Id, 3> in{};
  uint32_t detail = 0;

  // Of a kEndRepeat: what a round takes from the loop budget.
  [[nodiscard]] uint32_t rounds_charged() const { return in[1]; }

  [[nodiscard]] std::span<const Id> operands() const { return {in.data(), count}; }
  // Such a value is never computed or stored. Each use reads it from where it already lies.
  [[nodiscard]] bool is_lazy() const {
    return op == Op::kConstant || op == Op::kLoadWord || op == Op::kLoadByte || op == Op::kLoadRow;
  }
};

struct Nodes {
  std::vector<Node> list;
  Id group_start = 0, vector_start = 0;

  [[nodiscard]] Id size() const { return static_cast<Id>(list.size()); }
  const Node& operator[](Id id) const { return list[id]; }
  [[nodiscard]] Id end_of_run(Id id, Op op) const {
    for (++id; id < size() && list[id].op == op;) ++id;
    return id;
  }
};

// What an instruction set can do in one step.
struct Abilities {
  bool has_mask_registers = false;
  bool has_truth_tables = false;
};

// No merge or carry takes its second operand from a lazy load, and no gather or scatter its indices or values.
Nodes select_nodes(const ir::Function& kernel, Abilities abilities);

}  // namespace penumbra::jit
