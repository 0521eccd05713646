// Decides which guards pay, and removes the masks and selects that uniform control flow doesn't need.
#include <utility>

#include "base/stats.hpp"
#include "ir/graph.hpp"
#include "ir/passes.hpp"
#include "ir/shared_layout.hpp"

namespace penumbra::ir {
namespace {

constinit Counter guards_kept{"shaders: branches that can be skipped"};

// A test on lanes is often mispredicted, so it must save more.
constexpr uint64_t kUniformGuardCost = 6;
constexpr uint64_t kDivergentGuardCost = 40;

class Refiner {
 public:
  Refiner(const Function& function, bool shortcuts)
      : old_(function),
        shortcuts_(shortcuts),
        live_(find_live(function)),
        shared_(function, live_),
        graph_(function.without_code()),
        copies_(function.code.size()),
        feeds_quad_(function.code.size()),
        live_lanes_(graph_.add(Op::kLiveLanes)) {
    sum_costs();
    find_quad_inputs();
  }

  Function run() {
    for (Id id = 0; id < old_.code.size(); ++id)
      if (live_[id]) copies_[id] = copy(id);
    if (!old_.shared_sizes.empty()) graph_.function().shared_sizes = {shared_.words()};
    return std::move(graph_.function());
  }

 private:
  void sum_costs() {
    uint64_t sum = 0;
    for (Id id = 0; id < old_.code.size(); ++id) {
      const Op op = old_.code[id].op;
      const uint32_t cost = op == Op::kRepeat ? kLoopCost : info(op).cost;
      if (live_[id] && !old_.traits[id].is_hoisted()) sum += cost;
      costs_.push_back(sum);
    }
  }

  // Marks the values that a lane's neighbours read, whether or not the lane is on the path.
  void find_quad_inputs() {
    for (Id id = static_cast<Id>(old_.code.size()); id-- > 0;) {
      const Instruction& instruction = old_.code[id];
      const bool implicit = instruction.op == Op::kLookup && reads_quad(old_.lookups[instruction.detail].kind);
      if (live_[id] && (feeds_quad_[id] || implicit || instruction.op == Op::kDdx || instruction.op == Op::kDdy))
        old_.for_each_operand(instruction, [&](Id operand) { feeds_quad_[operand] = true; });
    }
  }

  [[nodiscard]] bool is_uniform(Id id) const { return old_.traits[id].is_uniform(); }

  // Of a guard or a loop's end: a condition that all lanes share needs no mask.
  [[nodiscard]] Id condition_of(const Instruction& instruction) const {
    return copies_[instruction.operands[is_uniform(instruction.operands[0]) ? 0 : 1]];
  }

  Id copy(Id id) {
    const Instruction& instruction = old_.code[id];
    const auto& [a, b, c] = instruction.operands;
    switch (instruction.op) {
      case Op::kGuard:
        return copy_guard(id);
      case Op::kEndGuard:
        end_guard(instruction.detail);
        return 0;
      case Op::kMerge:
        return merging_ ? graph_.add(Op::kMerge, copies_[a], copies_[b]) : copies_[a];
      case Op::kRepeat:
        return graph_.add(Op::kRepeat);
      case Op::kCarry:
        // A loop that all lanes leave together is entered by all, each time.
        if (b == id || b == a || (instruction.detail == kCarriesLoopMask && is_uniform(id))) return copies_[a];
        carries_.push_back(id);
        return graph_.carry(copies_[a], instruction.detail, old_.traits[id].uniformity);
      case Op::kEndRepeat:
        for (; !carries_.empty() && carries_.back() > instruction.detail; carries_.pop_back())
          graph_.function().code[copies_[carries_.back()]].operands[1] =
              copies_[old_.code[carries_.back()].operands[1]];
        graph_.end_repeat(copies_[instruction.detail], condition_of(instruction), condition_of(instruction));
        return 0;
      case Op::kLookup: {
        LookupSite site = old_.lookups[instruction.detail];
        for (Id& argument : site.arguments) argument = copies_[argument];
        return graph_.lookup(site, feeds_quad_[id] ? live_lanes_ : copies_[a]);
      }
      default:
        const Id first =
            SharedLayout::is_access(instruction) ? shared_.place(instruction, graph_, copies_) : copies_[a];
        return graph_.add({instruction.op, {first, copies_[b], copies_[c]}, instruction.detail});
    }
  }

  // Returns 0 if the guard is dropped.
  Id copy_guard(Id id) {
    const Instruction& guard = old_.code[id];
    const bool uniform = is_uniform(guard.operands[0]);
    const uint64_t worth = !shortcuts_ ? kLoopCost : uniform ? kUniformGuardCost : kDivergentGuardCost;
    const Id condition = condition_of(guard);
    if (costs_[guard.detail] - costs_[id] < worth || condition == Graph::kTrue) return 0;
    guards_kept.add();
    if (uniform) graph_.assume(condition, true);
    return graph_.add(Op::kGuard, condition, condition);
  }

  void end_guard(Id old_guard) {
    merging_ = copies_[old_guard] != 0;
    if (!merging_) return;
    graph_.assume(condition_of(old_.code[old_guard]), false);
    graph_.end_guard(copies_[old_guard]);
  }

  const Function& old_;
  bool shortcuts_;
  std::vector<bool> live_;
  SharedLayout shared_;
  Graph graph_;
  std::vector<Id> copies_;
  std::vector<uint64_t> costs_;  // Up to each instruction.
  std::vector<bool> feeds_quad_;
  std::vector<Id> carries_;  // Of the open loops.
  Id live_lanes_;
  bool merging_ = false;
};

}  // namespace

Function refine(const Function& function, bool shortcuts) { return Refiner(function, shortcuts).run(); }

}  // namespace penumbra::ir
