// Puts the live instructions in their final order.
#include <algorithm>
#include <vector>

#include "base/stats.hpp"
#include "ir/passes.hpp"

namespace penumbra::ir {
namespace {

constinit Counter hoisted_from_loops{"shaders: instructions hoisted out of loops"};

// The work of a vector, in order. A pure instruction goes just before the outermost loop that changes none of its
// operands. That is safe even if it was in a guard, since no pure instruction can fault.
std::vector<Id> order_vector_work(const Function& function, const std::vector<bool>& live, bool leaves_loops) {
  std::vector<Id> order, loops;
  std::vector<Id> goes_before(function.size());
  uint64_t moved = 0;
  for (Id id = 0; id < function.size(); ++id) {
    if (!live[id] || function.traits[id].is_hoisted()) continue;
    const Instruction& instruction = function.code[id];
    order.push_back(id);
    goes_before[id] = id;
    if (instruction.op == Op::kRepeat && leaves_loops) loops.push_back(id);
    if (instruction.op == Op::kEndRepeat && leaves_loops) loops.pop_back();
    if (loops.empty() || !is_pure(instruction.op)) continue;
    Id earliest = 0;
    function.for_each_operand(instruction, [&](Id operand) { earliest = std::max(earliest, goes_before[operand]); });
    const auto loop = std::ranges::lower_bound(loops, earliest);
    if (loop == loops.end()) continue;
    goes_before[id] = *loop;
    ++moved;
  }
  if (moved == 0) return order;
  hoisted_from_loops.add(moved);
  std::ranges::stable_sort(order, {}, [&](Id id) { return std::pair(goes_before[id], goes_before[id] == id); });
  return order;
}

}  // namespace

Function hoist(const Function& function, bool shortcuts) {
  const std::vector<bool> live = find_live(function);
  Function result = function.without_code();
  std::vector<Id> order;
  const auto add_section = [&](Uniformity uniformity) {
    for (Id id = 0; id < function.size(); ++id)
      if (live[id] && function.traits[id].uniformity == uniformity) order.push_back(id);
    return static_cast<Id>(order.size());
  };
  result.group_start = add_section(Uniformity::kPerCall);
  result.vector_start = add_section(Uniformity::kPerGroup);
  const std::vector<Id> vector_work = order_vector_work(function, live, shortcuts);
  order.insert(order.end(), vector_work.begin(), vector_work.end());

  std::vector<Id> new_ids(function.size());
  for (Id at = 0; at < order.size(); ++at) new_ids[order[at]] = at;
  result.code.reserve(order.size());
  result.traits.reserve(order.size());
  for (const Id id : order) {
    Instruction& instruction = result.code.emplace_back(function.code[id]);
    result.traits.push_back(function.traits[id]);
    const Op op = instruction.op;
    for (Id& operand : instruction.operands) operand = new_ids[operand];
    if (op == Op::kGuard || op == Op::kEndGuard || op == Op::kRepeat || op == Op::kEndRepeat)
      instruction.detail = new_ids[instruction.detail];
    if (op != Op::kLookup) continue;
    for (Id& argument : result.lookups.emplace_back(function.lookups[instruction.detail]).arguments)
      argument = new_ids[argument];
    instruction.detail = static_cast<uint32_t>(result.lookups.size() - 1);
  }
  return result;
}

}  // namespace penumbra::ir
