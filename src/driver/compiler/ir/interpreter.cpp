// Turns a Function into steps. Rows are reused as values die, so that they stay in the first-level cache.
#include "ir/interpreter.hpp"

#include <algorithm>
#include <bit>

namespace penumbra::ir {
namespace {

constexpr Id kNeverFreed = ~0U;
constexpr uint32_t kGatherRows = 8;  // Where a gather leaves its words, until the results that follow it copy them.

// The instruction after which each value's row is free.
std::vector<Id> find_last_uses(const Function& function) {
  std::vector<Id> last_uses(function.code.size());
  std::vector<Id> loops;
  for (Id id = 0; id < function.code.size(); ++id) {
    const Instruction& instruction = function.code[id];
    last_uses[id] = std::max(last_uses[id], id);
    function.for_each_operand(instruction, [&](Id operand) {
      const auto returning = std::upper_bound(loops.begin(), loops.end(), operand);
      Id use = returning == loops.end() ? id : function.code[*returning].detail;
      if (instruction.op == Op::kCarry && operand == instruction.operands[1])
        use = std::max(use, function.code[loops.back()].detail);
      last_uses[operand] = std::max(last_uses[operand], operand < function.vector_start ? kNeverFreed : use);
    });
    if (instruction.op == Op::kRepeat) loops.push_back(id);
    if (instruction.op == Op::kEndRepeat) loops.pop_back();
  }
  return last_uses;
}

class ScriptWriter {
 public:
  explicit ScriptWriter(const Function& function)
      : function_(function),
        last_uses_(find_last_uses(function)),
        places_(function.code.size()),
        jumps_(function.code.size()),
        freed_after_(function.code.size()) {
    script_.rows = function.scratch_rows + kGatherRows;
    script_.addresses = function.addresses;
  }

  Script write() {
    script_.group_start = write_section(0, function_.group_start);
    script_.vector_start = write_section(function_.group_start, function_.vector_start);
    write_section(function_.vector_start, function_.size());
    return std::move(script_);
  }

 private:
  [[nodiscard]] uint32_t next_step() const { return static_cast<uint32_t>(script_.steps.size()); }
  static uint32_t place_of_row(uint32_t row) { return row * sizeof(Row); }
  void copy(uint32_t to, uint32_t from) { script_.steps.push_back({.op = Op::kLoad, .result = to, .a = from}); }

  uint32_t take_row(Id last_use) {
    if (free_.empty()) free_.push_back(place_of_row(script_.rows++));
    const uint32_t place = free_.back();
    free_.pop_back();
    if (last_use != kNeverFreed) freed_after_[last_use].push_back(place);
    return place;
  }

  // Returns the step that follows.
  uint32_t write_section(Id begin, Id end) {
    for (Id id = begin; id < end; ++id) write(id);
    script_.steps.push_back({.op = Op::kEnd});
    return next_step();
  }

  void write(Id id) {
    const auto& [op, operands, detail] = function_.code[id];
    Step step{
        .op = op, .a = places_[operands[0]], .b = places_[operands[1]], .c = places_[operands[2]], .detail = detail};
    if (op == Op::kResult) {
      copy(places_[id] = take_row(last_uses_[id]), place_of_row(function_.scratch_rows + detail));
    } else if (op == Op::kRepeat) {
      begin_loop(id);
    } else if (op != Op::kCarry) {
      places_[id] = step.result = take_row(last_uses_[id]);
      prepare(id, step);
      script_.steps.push_back(step);
    }
    free_.insert(free_.end(), freed_after_[id].begin(), freed_after_[id].end());
  }

  void prepare(Id id, Step& step) {
    const auto& [op, operands, detail] = function_.code[id];
    if (op == Op::kGuard) jumps_[id] = next_step();
    if (op == Op::kEndGuard) script_.steps[jumps_[detail]].detail = next_step() + 1;
    if (op == Op::kGather || op == Op::kReadGather) step.result = place_of_row(function_.scratch_rows);
    if (op == Op::kEndRepeat) {
      for (Id carry = detail + 1; function_.code[carry].op == Op::kCarry; ++carry)
        copy(jumps_[carry], places_[function_.code[carry].operands[1]]);
      step.detail = jumps_[detail];
      step.b = rounds_charged(function_, id);
    }
  }

  // Carries may feed each other, so each goes through a row of its own between iterations.
  void begin_loop(Id start) {
    const Id end = function_.code[start].detail;
    for (Id carry = start + 1; function_.code[carry].op == Op::kCarry; ++carry) {
      jumps_[carry] = take_row(end);
      copy(jumps_[carry], places_[function_.code[carry].operands[0]]);
    }
    jumps_[start] = next_step();
    for (Id carry = start + 1; function_.code[carry].op == Op::kCarry; ++carry) {
      places_[carry] = take_row(last_uses_[carry]);
      copy(places_[carry], jumps_[carry]);
    }
  }

  const Function& function_;
  std::vector<Id> last_uses_;
  std::vector<uint32_t> places_;
  std::vector<uint32_t> jumps_;  // A guard's step, a loop's first step, or a carry's row between iterations.
  std::vector<std::vector<uint32_t>> freed_after_;
  std::vector<uint32_t> free_;
  Script script_;
};

}  // namespace

Script make_script(const Function& function) { return ScriptWriter(function).write(); }

}  // namespace penumbra::ir
