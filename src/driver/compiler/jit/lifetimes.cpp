#include "jit/lifetimes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace penumbra::jit {
namespace {

// Calls visit(value, position, open loops) for each use, in the order of the code. A use of a lazy load is also one of
// its pointer. The starting values of carries are used before their loop opens, and their next values at its end. What
// a guard gives when it skips is used at the kNothing that follows its merges.
template <class Visit>
void for_each_use(const Nodes& nodes, Visit visit) {
  std::vector<Id> loops;
  Id opening = Lifetimes::kNever;
  const auto use = [&](Id value, Id position) {
    visit(value, position, loops);
    if (nodes[value].is_lazy() && nodes[value].count) visit(nodes[value].in[0], position, loops);
  };
  for (Id id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    if (opening != Lifetimes::kNever && node.op != Op::kCarry)
      loops.push_back(std::exchange(opening, Lifetimes::kNever));
    if (node.op == Op::kRepeat) opening = id;
    if (node.is_lazy() || node.op == Op::kResult) continue;
    if (node.op == Op::kCarry || node.op == Op::kMerge)
      use(node.in[0], id);
    else
      for (const Id operand : node.operands()) use(operand, id);
    if (node.op == Op::kNothing)
      for (Id merge = id - 1; nodes[merge].op == Op::kMerge; --merge) use(nodes[merge].in[1], id);
    if (node.op != Op::kEndRepeat) continue;
    for (Id carry = node.detail + 1; nodes[carry].op == Op::kCarry; ++carry) use(nodes[carry].in[1], id);
    loops.pop_back();
  }
}

}  // namespace

Lifetimes::Lifetimes(const Nodes& nodes)
    : starts_(nodes.size() + 1), deaths_(nodes.size()), first_dying_(nodes.size(), kNever), next_dying_(nodes.size()) {
  std::iota(deaths_.begin(), deaths_.end(), 0);
  const auto section_of = [&](Id id) { return (id >= nodes.group_start) + (id >= nodes.vector_start); };
  for_each_use(nodes, [&](Id value, Id position, const std::vector<Id>& loops) {
    ++starts_[value + 1];
    const auto returning = std::ranges::upper_bound(loops, value);
    const Id needed_until = section_of(value) != section_of(position) ? kNever
                            : returning == loops.end()                ? position
                                                                      : nodes[*returning].detail;
    deaths_[value] = std::max(deaths_[value], needed_until);
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  uses_.resize(starts_.back());
  cursors_ = starts_;
  for_each_use(nodes, [&](Id value, Id position, const std::vector<Id>&) { uses_[cursors_[value]++] = position; });
  cursors_ = starts_;

  for (Id id = 0; id < nodes.size(); ++id)
    if (deaths_[id] < nodes.size()) next_dying_[id] = std::exchange(first_dying_[deaths_[id]], id);
}

}  // namespace penumbra::jit
