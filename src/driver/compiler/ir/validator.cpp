#include "ir/validator.hpp"

#include <vector>

#include "base/assert.hpp"
#include "ir/passes.hpp"
#include "ir/printer.hpp"

namespace penumbra::ir {
namespace {

class Validator {
 public:
  explicit Validator(const Function& function)
      : function_(function), live_(find_live(function)), visible_until_(function.size()) {}

  // Null if the instruction is in order.
  const char* check(Id id) {
    const Instruction& instruction = function_.code[id];
    const Op op = instruction.op;
    if (op >= Op::kLoad && op <= Op::kEndPrimitive) return "structured code has no place in a function";
    if (const char* fault = check_structure(id)) return fault;
    const bool is_anywhere = function_.traits[id].is_hoisted() || op == Op::kInput;
    visible_until_[id] = is_anywhere || guards_.empty() ? function_.size() : guards_.back();
    if (id < function_.vector_start && !function_.traits[id].is_hoisted()) return "it varies too much to be hoisted";
    // Dead code may name values that are gone.
    return live_[id] ? check_operands(id) : nullptr;
  }

  [[nodiscard]] bool is_closed() const { return open_.empty(); }

 private:
  const char* check_structure(Id id) {
    const auto& [op, operands, detail] = function_.code[id];
    const Op before = id == 0 ? Op::kNothing : function_.code[id - 1].op;
    if (op == Op::kGuard || op == Op::kRepeat) open_.push_back(id);
    if (op == Op::kGuard) guards_.push_back(detail);
    if (op == Op::kEndGuard || op == Op::kEndRepeat) {
      const Op start = op == Op::kEndGuard ? Op::kGuard : Op::kRepeat;
      if (open_.empty() || open_.back() != detail || function_.code[detail].op != start ||
          function_.code[detail].detail != id)
        return "it does not close the innermost guard or loop";
      open_.pop_back();
      if (op == Op::kEndGuard) guards_.pop_back(), last_guard_end_ = id;
    }
    if (op == Op::kMerge && before != Op::kMerge && before != Op::kEndGuard) return "a merge must follow a guard's end";
    if (op == Op::kCarry && before != Op::kCarry && before != Op::kRepeat) return "a carry must follow a loop's start";
    return nullptr;
  }

  [[nodiscard]] const char* check_operands(Id id) const {
    const Instruction& instruction = function_.code[id];
    const auto& [op, operands, detail] = instruction;
    const char* fault = nullptr;
    int k = 0;
    function_.for_each_operand(instruction, [&](Id operand) {
      const int index = k++;
      if (op == Op::kCarry && index == 1) {
        if (operand >= function_.code[open_.back()].detail) fault = "the next round's value must come from the loop";
        return;
      }
      const Id used_at = op != Op::kMerge ? id : index == 0 ? last_guard_end_ : function_.code[last_guard_end_].detail;
      const bool is_anywhere = operand < id && visible_until_[operand] == function_.size();
      const bool takes_pointer =
          op > Op::kScratch && op != Op::kQuadShuffle && (index == 0 || (op == Op::kCall && index == 1));
      if (operand >= id || (operand > used_at && !is_anywhere))
        fault = "an operand is not yet defined";
      else if (visible_until_[operand] < used_at)
        fault = "an operand lies in a guard that has ended";
      else if (gives_pointer(function_.code[operand].op) != takes_pointer)
        fault = "it confuses a pointer and a number";
      else if (is_pure(op) && function_.traits[operand].uniformity > function_.traits[id].uniformity &&
               op != Op::kQuadShuffle && op != Op::kFirstLane && op != Op::kAdvance)
        fault = "it is more uniform than an operand";
    });
    if (op == Op::kAdvance && !function_.traits[operands[1]].is_uniform())
      return "a pointer must be the same in all lanes";
    return fault;
  }

  const Function& function_;
  std::vector<bool> live_;
  std::vector<Id> visible_until_;
  std::vector<Id> open_;
  std::vector<Id> guards_;  // Their ends.
  Id last_guard_end_ = 0;
};

}  // namespace

std::string find_fault(const Function& function) {
  if (function.traits.size() != function.code.size()) return "not every instruction has its traits";
  Validator validator(function);
  for (Id id = 0; id < function.size(); ++id)
    if (const char* fault = validator.check(id))
      return "instruction " + std::to_string(id) + ", " + std::string(info(function.code[id].op).name) + ": " + fault;
  return validator.is_closed() ? "" : "a guard or loop has no end";
}

void inspect(const Function& function, std::string_view pass) {
  if (settings().dumps_ir) dump(pass, to_text(function));
  if constexpr (kChecksAssertions) {
    const std::string fault = find_fault(function);
    if (!fault.empty()) dump(std::string(pass) + ", where " + fault, to_text(function));
    PENUMBRA_ASSERT(fault.empty());
  }
}

}  // namespace penumbra::ir
