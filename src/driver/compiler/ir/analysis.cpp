// What is the same in all lanes, and what is needed at all.
#include <utility>

#include "ir/graph.hpp"
#include "ir/passes.hpp"

namespace penumbra::ir {
namespace {

// Returns whether any spread has changed.
bool spread_forwards(Program& program, bool settle_carries) {
  bool changed = false;
  for (Id id = 0; id < program.code.size(); ++id) {
    if (program.code[id].op == Op::kCarry && !settle_carries) continue;
    const Spread spread = traits_of(program, program.code[id]).spread;
    changed |= std::exchange(program.traits[id].spread, spread) != spread;
  }
  return changed;
}

void assume_carries(Program& program, Spread spread) {
  for (Id id = 0; id < program.code.size(); ++id)
    if (program.code[id].op == Op::kCarry) program.traits[id].spread = spread;
  spread_forwards(program, false);
}

// For each instruction, the kGuard or kRepeat that it needs around it, or 0.
std::vector<Id> find_enclosures(const Program& program) {
  std::vector<Id> enclosures(program.code.size());
  std::vector<Id> open{0};
  Id last_guard = 0;
  for (Id id = 0; id < program.code.size(); ++id) {
    const Op op = program.code[id].op;
    const bool lifted = program.traits[id].spread == Spread::kPerCall || op == Op::kInput;
    if (!lifted) enclosures[id] = op == Op::kMerge ? last_guard : open.back();
    if (op == Op::kGuard || op == Op::kRepeat) open.push_back(id);
    if (op == Op::kEndGuard) last_guard = open.back();
    if (op == Op::kEndGuard || op == Op::kEndRepeat) open.pop_back();
  }
  return enclosures;
}

}  // namespace

void settle_spreads(Program& program) {
  constexpr int kMaxRounds = 16;  // Keeps the time linear when a loop hands a value down a long chain of variables.
  assume_carries(program, Spread::kPerVector);
  for (int round = 0; round < kMaxRounds; ++round)
    if (!spread_forwards(program, true)) return;
  assume_carries(program, Spread::kPerLane);
}

std::vector<bool> find_live(const Program& program) {
  const std::vector<Id> enclosures = find_enclosures(program);
  std::vector<bool> live(program.code.size());
  std::vector<Id> pending;
  const auto mark = [&](Id id) {
    if (!live[id]) pending.push_back(id);
    live[id] = true;
  };

  std::vector<std::vector<Id>> stores(program.array_starts.size());
  for (Id id = 0; id < program.code.size(); ++id) {
    const Op op = program.code[id].op;
    if (op == Op::kStoreElement) stores[program.code[id].detail].push_back(id);
    if (id == 0 || op == Op::kOutput || op == Op::kVertexOutput || op == Op::kKeepLanes) mark(id);
  }
  while (!pending.empty()) {
    const Instruction& instruction = program.code[pending.back()];
    const Id enclosure = enclosures[pending.back()];
    pending.pop_back();
    mark(enclosure);
    program.for_each_operand(instruction, mark);
    if (instruction.op == Op::kGuard || instruction.op == Op::kRepeat) mark(instruction.detail);
    if (instruction.op == Op::kLoadElement)
      for (const Id store : std::exchange(stores[instruction.detail], {})) mark(store);
  }
  return live;
}

}  // namespace penumbra::ir
