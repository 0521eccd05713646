// Appends instructions to a Function, simplifying them and sharing those that it already has.
// Every simplification keeps the bits of the result.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/function.hpp"

namespace penumbra::ir {

class Graph {
 public:
  static constexpr Id kFalse = 0;  // And zero.
  static constexpr Id kTrue = 1;

  // Takes over `function`, which has no code yet.
  explicit Graph(Function function);
  Function& function() { return function_; }
  [[nodiscard]] const Function& function() const { return function_; }
  [[nodiscard]] Id size() const { return static_cast<Id>(function_.code.size()); }
  // Of the work for each vector so far.
  [[nodiscard]] uint64_t cost() const { return notes_.back().cost; }
  [[nodiscard]] std::optional<uint32_t> constant_of(Id id) const;

  Id constant(uint32_t bits) { return add({.op = Op::kConstant, .detail = bits}); }
  Id add(Op op, Id a = 0, Id b = 0, Id c = 0) { return add({op, {a, b, c}}); }
  Id add(Instruction instruction);
  Id lookup(const LookupSite& site, Id mask);
  // Its second operand is set later. `uniformity` is a promise about all iterations.
  Id carry(Id initial, uint32_t kind, Uniformity uniformity);

  // Ends the guard or loop that starts at `start`. What a guard computed can be reached only through merges.
  void end_guard(Id start);
  void end_repeat(Id start, Id condition, Id masked_condition);
  // While it holds, selects on this condition are decided.
  void assume(Id condition, bool holds);
  // Forgets the instructions from `size` on.
  void roll_back(Id size);

 private:
  struct Note {
    uint64_t cost = 0;  // Up to and including this instruction.
    bool hidden = false;
    std::optional<bool> assumed;
  };

  [[nodiscard]] Instruction at(Id id) const { return function_.code[id]; }
  [[nodiscard]] bool is(Id id, uint32_t bits) const { return constant_of(id) == bits; }
  [[nodiscard]] bool are_opposite(Id a, Id b) const;
  std::optional<Id> simplify(const Instruction& instruction);
  std::optional<Id> simplify_double(const Instruction& operation, uint32_t word);
  std::optional<Id> simplify_float(Op op, Id a, Id b, Id c);
  std::optional<Id> simplify_integer(Op op, Id a, Id b);
  std::optional<Id> simplify_boolean(Op op, Id a, Id b);
  std::optional<Id> simplify_select(Id condition, Id if_true, Id if_false);
  Id append(const Instruction& instruction);
  Id& place_of(const Instruction& instruction);
  void grow_table();

  static constexpr Id kVacant = ~0U;

  Function function_;
  std::vector<Note> notes_;
  std::vector<Id> table_;  // Open addressing. Entries that a roll-back has left stale match nothing.
  size_t entries_ = 0;
  std::unordered_map<uint64_t, uint32_t> lookups_by_hash_;
};

// Of an instruction whose operands have theirs.
Traits traits_of(const Function& function, const Instruction& instruction);

}  // namespace penumbra::ir
