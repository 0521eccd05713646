// What is the same in all lanes, and what is needed at all.
#include <utility>

#include "ir/graph.hpp"
#include "ir/passes.hpp"

namespace penumbra::ir {
namespace {

// Returns whether any uniformity has changed.
bool propagate_uniformity(Function& function, bool settle_carries) {
  bool changed = false;
  for (Id id = 0; id < function.code.size(); ++id) {
    if (function.code[id].op == Op::kCarry && !settle_carries) continue;
    const Uniformity uniformity = traits_of(function, function.code[id]).uniformity;
    changed |= std::exchange(function.traits[id].uniformity, uniformity) != uniformity;
  }
  return changed;
}

void assume_carries(Function& function, Uniformity uniformity) {
  for (Id id = 0; id < function.code.size(); ++id)
    if (function.code[id].op == Op::kCarry) function.traits[id].uniformity = uniformity;
  propagate_uniformity(function, false);
}

// For each instruction, the kGuard or kRepeat that it needs around it, or 0.
std::vector<Id> find_enclosures(const Function& function) {
  std::vector<Id> enclosures(function.code.size());
  std::vector<Id> open{0};
  Id last_guard = 0;
  for (Id id = 0; id < function.code.size(); ++id) {
    const Op op = function.code[id].op;
    const bool is_anywhere = function.traits[id].is_hoisted() || op == Op::kInput;
    if (!is_anywhere) enclosures[id] = op == Op::kMerge ? last_guard : open.back();
    if (op == Op::kGuard || op == Op::kRepeat) open.push_back(id);
    if (op == Op::kEndGuard) last_guard = open.back();
    if (op == Op::kEndGuard || op == Op::kEndRepeat) open.pop_back();
  }
  return enclosures;
}

}  // namespace

void settle_uniformities(Function& function) {
  constexpr int kMaxRounds = 16;  // Keeps the time linear when a loop hands a value down a long chain of variables.
  assume_carries(function, Uniformity::kPerVector);
  for (int round = 0; round < kMaxRounds; ++round)
    if (!propagate_uniformity(function, true)) return;
  assume_carries(function, Uniformity::kPerLane);
}

std::vector<bool> find_live(const Function& function) {
  const std::vector<Id> enclosures = find_enclosures(function);
  std::vector<bool> live(function.code.size());
  std::vector<Id> pending;
  const auto mark = [&](Id id) {
    if (!live[id]) pending.push_back(id);
    live[id] = true;
  };

  std::vector<std::vector<Id>> stores(function.array_sizes.size());
  for (Id id = 0; id < function.code.size(); ++id) {
    const Op op = function.code[id].op;
    if (op == Op::kStoreElement) stores[function.code[id].detail].push_back(id);
    if (id == 0 || has_effect(op)) mark(id);
  }
  while (!pending.empty()) {
    const Instruction& instruction = function.code[pending.back()];
    const Id enclosure = enclosures[pending.back()];
    pending.pop_back();
    mark(enclosure);
    function.for_each_operand(instruction, mark);
    if (instruction.op == Op::kGuard || instruction.op == Op::kRepeat) mark(instruction.detail);
    if (instruction.op == Op::kLoadElement)
      for (const Id store : std::exchange(stores[instruction.detail], {})) mark(store);
  }
  return live;
}

}  // namespace penumbra::ir
