// Turns a Program into steps. Rows are reused as values die, so that they stay in the first-level cache.
#include "ir/interpreter.hpp"

#include <algorithm>
#include <bit>

namespace penumbra::ir {
namespace {

constexpr Id kNeverFreed = ~0U;

// The instruction after which each value's row is free.
std::vector<Id> find_last_uses(const Program& program) {
  std::vector<Id> last_uses(program.code.size());
  std::vector<Id> loops;
  for (Id id = 0; id < program.code.size(); ++id) {
    const Instruction& instruction = program.code[id];
    last_uses[id] = std::max(last_uses[id], id);
    program.for_each_operand(instruction, [&](Id operand) {
      const auto returning = std::upper_bound(loops.begin(), loops.end(), operand);
      Id use = returning == loops.end() ? id : program.code[*returning].detail;
      if (instruction.op == Op::kCarry && operand == instruction.operands[1])
        use = std::max(use, program.code[loops.back()].detail);
      last_uses[operand] =
          std::max(last_uses[operand], operand < program.body && id >= program.body ? kNeverFreed : use);
    });
    if (instruction.op == Op::kRepeat) loops.push_back(id);
    if (instruction.op == Op::kEndRepeat) loops.pop_back();
  }
  return last_uses;
}

class ScriptWriter {
 public:
  explicit ScriptWriter(const Program& program)
      : program_(program),
        last_uses_(find_last_uses(program)),
        places_(program.code.size()),
        jumps_(program.code.size()),
        freed_after_(program.code.size()) {
    script_.rows = program.first_free_row();
  }

  Script write() {
    for (Id id = 0; id < program_.body; ++id) write(id);
    script_.steps.push_back({.op = Op::kEnd});
    script_.body = next_step();
    for (Id id = program_.body; id < program_.code.size(); ++id) write(id);
    script_.steps.push_back({.op = Op::kEnd});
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

  void write(Id id) {
    const auto& [op, operands, detail] = program_.code[id];
    Step step{.op = op,
              .uniform_index = program_.traits[operands[0]].spread != Spread::kPerLane,
              .a = places_[operands[0]],
              .b = places_[operands[1]],
              .c = places_[operands[2]],
              .detail = detail};
    if (op == Op::kResult) {
      const uint32_t request = program_.code[operands[0]].detail;
      places_[id] = place_of_row((request * Program::kRowsPerRequest) + LookupSite::kResult + detail);
    } else if (op == Op::kRepeat) {
      begin_loop(id);
    } else if (op != Op::kCarry) {
      places_[id] = step.result = take_row(last_uses_[id]);
      prepare(id, step);
      if (op != Op::kLookup || program_.requests[detail].batch > 0) script_.steps.push_back(step);
    }
    free_.insert(free_.end(), freed_after_[id].begin(), freed_after_[id].end());
  }

  void prepare(Id id, Step& step) {
    const auto& [op, operands, detail] = program_.code[id];
    if (op == Op::kGuard) jumps_[id] = next_step();
    if (op == Op::kEndGuard) script_.steps[jumps_[detail]].detail = next_step() + 1;
    if (op == Op::kBlockWord) step.b = program_.code[operands[1]].detail;
    if (op == Op::kLoadElement || op == Op::kStoreElement)
      step.detail = program_.first_array_row() + program_.array_starts[detail];
    if (op == Op::kEndRepeat) {
      for (Id carry = detail + 1; program_.code[carry].op == Op::kCarry; ++carry)
        copy(jumps_[carry], places_[program_.code[carry].operands[1]]);
      step.detail = jumps_[detail];
      step.b = rounds_charged(program_, id);
    }
    if (op == Op::kLookup) {
      const LookupSite& site = program_.requests[detail].site;
      for (uint32_t rows = site.given; rows; rows &= rows - 1) {
        const auto row = static_cast<uint32_t>(std::countr_zero(rows));
        copy(place_of_row((detail * Program::kRowsPerRequest) + row), places_[site.arguments[row]]);
      }
    }
  }

  // Carries may feed each other, so each goes through a row of its own between iterations.
  void begin_loop(Id start) {
    const Id end = program_.code[start].detail;
    for (Id carry = start + 1; program_.code[carry].op == Op::kCarry; ++carry) {
      jumps_[carry] = take_row(end);
      copy(jumps_[carry], places_[program_.code[carry].operands[0]]);
    }
    jumps_[start] = next_step();
    for (Id carry = start + 1; program_.code[carry].op == Op::kCarry; ++carry) {
      places_[carry] = take_row(last_uses_[carry]);
      copy(places_[carry], jumps_[carry]);
    }
  }

  const Program& program_;
  std::vector<Id> last_uses_;
  std::vector<uint32_t> places_;
  std::vector<uint32_t> jumps_;  // A guard's step, a loop's first step, or a carry's row between iterations.
  std::vector<std::vector<uint32_t>> freed_after_;
  std::vector<uint32_t> free_;
  Script script_;
};

}  // namespace

Script make_script(const Program& program) { return ScriptWriter(program).write(); }

}  // namespace penumbra::ir
