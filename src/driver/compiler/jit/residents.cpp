#include "jit/residents.hpp"

#include <algorithm>
#include <bit>

namespace penumbra::jit {
namespace {

// The registers that a node needs besides those of the values that are live.
int working_registers(const Node& node, RegisterClass register_class) {
  if (register_class == RegisterClass::kPointer) return 2;
  if (node.op != Op::kGather && node.op != Op::kReadGather) return 3;
  return std::bit_cast<ir::GatherShape>(node.detail).bases == 2 ? 9 : 5;
}

int spare_registers(const Nodes& nodes, const Lifetimes& lifetimes, RegisterClass register_class, uint32_t usable) {
  const auto counts = [&](Id id) {
    return id >= nodes.vector_start && nodes[id].register_class == register_class && !nodes[id].is_lazy();
  };
  int live = 0, most = 0;
  for (Id id = nodes.vector_start; id < nodes.size(); ++id) {
    most = std::max(most, live + working_registers(nodes[id], register_class));
    live += counts(id);
    lifetimes.for_each_dying(id, [&](Id value) { live -= counts(value); });
  }
  return std::popcount(usable) - most;
}

// Calls visit(value, weight) for each operand in the work of a vector. The weight guesses how often it is read.
template <class Visit>
void for_each_weighted_use(const Nodes& nodes, Visit visit) {
  constexpr float kRoundsOfLoop = 8, kShareOfGuard = 0.5F;
  float weight = 1;
  for (Id id = nodes.vector_start; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    if (!node.is_lazy() && node.op != Op::kMerge && node.op != Op::kCarry)
      for (const Id operand : node.operands()) visit(node, operand, weight);
    if (node.is_lazy() && node.count) visit(node, node.in[0], weight);
    if (node.op == Op::kRepeat) weight *= kRoundsOfLoop;
    if (node.op == Op::kEndRepeat) weight /= kRoundsOfLoop;
    if (node.op == Op::kGuard) weight *= kShareOfGuard;
    if (node.op == Op::kEndGuard) weight /= kShareOfGuard;
  }
}

// Such an operand becomes a part of the instruction, or is read as scalars.
bool needs_no_register(const Node& user, const Node& operand) {
  if (operand.register_class == RegisterClass::kPointer) return false;
  if (!ir::is_arithmetic(user.op)) return user.op != Op::kQuadShuffle;
  return operand.op == Op::kConstant &&
         ((user.op >= Op::kShiftLeft && user.op <= Op::kUintShiftRight) || user.op == Op::kShuffleBytes);
}

}  // namespace

std::vector<Id> choose_residents(const Nodes& nodes, const Lifetimes& lifetimes, const RegisterFile& file) {
  std::vector<float> weights(nodes.vector_start);
  for_each_weighted_use(nodes, [&](const Node& user, Id operand, float weight) {
    if (operand < nodes.vector_start && !needs_no_register(user, nodes[operand])) weights[operand] += weight;
  });
  std::vector<Id> residents;
  for (const RegisterClass register_class : {RegisterClass::kVector, RegisterClass::kPointer}) {
    std::vector<Id> wanted;
    for (Id id = 0; id < nodes.vector_start; ++id)
      if (nodes[id].register_class == register_class && weights[id] >= 1) wanted.push_back(id);
    std::ranges::stable_sort(wanted, std::greater(), [&](Id id) { return weights[id]; });
    const int spare =
        spare_registers(nodes, lifetimes, register_class, file.usable[static_cast<size_t>(register_class)]);
    wanted.resize(std::min<size_t>(wanted.size(), std::max(spare, 0)));
    residents.insert(residents.end(), wanted.begin(), wanted.end());
    // A hoisted load that stays in memory needs its pointer.
    for (const Id id : wanted) weights[id] = 0;
    for (Id id = 0; id < nodes.vector_start; ++id)
      if (nodes[id].is_lazy() && nodes[id].count) weights[nodes[id].in[0]] += weights[id];
  }
  return residents;
}

}  // namespace penumbra::jit
