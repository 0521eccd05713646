#include "jit/interleave.hpp"

#include <utility>
#include <vector>

#include "base/assert.hpp"

namespace penumbra::jit {
namespace {

using ir::Id;
using ir::Op;

bool follows_from_operands(Op op) {
  return ir::is_arithmetic(op) || op == Op::kCarry || op == Op::kMerge || op == Op::kAdvance || op == Op::kLoadWord;
}

class Interleaver {
 public:
  Interleaver(const ir::Function& kernel, uint32_t ways)
      : source_(kernel), made_(kernel.without_code()), ids_(ways, std::vector<Id>(kernel.size())) {}

  ir::Function run() {
    made_.scratch_rows *= ways();
    made_.group_start = source_.group_start;
    made_.vector_start = source_.vector_start;
    for (Id id = 0; id < source_.vector_start; ++id) share(id, add(source_.code[id], id));
    give_own_scratch();
    const std::vector<bool> is_common = find_common_values();
    for (Id id = source_.vector_start; id < source_.size();) {
      const Op op = source_.code[id].op;
      if (op == Op::kGuard || op == Op::kEndGuard || op == Op::kRepeat || op == Op::kEndRepeat) {
        copy_control(id++);
        continue;
      }
      if (is_common[id]) {
        copy(id, 0);
        share(id, ids_[0][id]);
        ++id;
        continue;
      }
      const Id end = source_.end_of_run(id, Op::kResult);
      for (uint32_t way = 0; way < ways(); ++way)
        for (Id at = id; at < end; ++at) copy(at, way);
      id = end;
    }
    return std::move(made_);
  }

 private:
  [[nodiscard]] uint32_t ways() const { return static_cast<uint32_t>(ids_.size()); }

  Id add(ir::Instruction instruction, Id like) {
    made_.code.push_back(instruction);
    made_.traits.push_back(source_.traits[like]);
    return made_.size() - 1;
  }

  void share(Id id, Id made) {
    for (std::vector<Id>& own : ids_) own[id] = made;
  }

  // Pointers into the scratch rows are the only hoisted values that each vector needs a copy of.
  void give_own_scratch() {
    for (Id id = 0; id < source_.vector_start; ++id) {
      const auto& [op, operands, detail] = source_.code[id];
      for (uint32_t way = 1; way < ways(); ++way) {
        if (op == Op::kScratch) ids_[way][id] = add({op, {}, way * source_.scratch_rows}, id);
        if (op == Op::kAdvance && ids_[way][operands[0]] != operands[0]) copy(id, way);
      }
    }
  }

  // The vectors go through a loop in step, so its counter, and all that follows from that alone, is worked out once. A
  // carry counts as common until its next value proves not to be.
  [[nodiscard]] std::vector<bool> find_common_values() const {
    std::vector<bool> is_common(source_.size());
    for (Id id = 0; id < source_.size(); ++id)
      is_common[id] = id < source_.vector_start ? ids_.back()[id] == id : follows_from_operands(source_.code[id].op);
    for (bool has_changed = true; std::exchange(has_changed, false);)
      for (Id id = source_.vector_start; id < source_.size(); ++id)
        source_.for_each_operand(source_.code[id], [&](Id operand) {
          if (is_common[id] && !is_common[operand]) is_common[id] = false, has_changed = true;
        });
    return is_common;
  }

  void copy(Id id, uint32_t way) {
    ir::Instruction instruction = source_.code[id];
    PENUMBRA_ASSERT(instruction.op != Op::kFlipQuads);
    for (Id& operand : instruction.operands) operand = ids_[way][operand];
    if (instruction.op == Op::kForVector) instruction.operands[1] = way;
    ids_[way][id] = add(instruction, id);
  }

  // Whether any lane of any of the vectors is set.
  Id in_any_vector(Id condition) {
    Id any = ids_[0][condition];
    for (uint32_t way = 1; way < ways(); ++way)
      if (ids_[way][condition] != ids_[0][condition]) any = add({Op::kEither, {any, ids_[way][condition]}}, condition);
    return any;
  }

  void copy_control(Id id) {
    const auto& [op, operands, detail] = source_.code[id];
    const Id condition = op == Op::kGuard || op == Op::kEndRepeat ? in_any_vector(operands[0]) : 0;
    share(id, add({op, {condition, condition}, ids_[0][detail]}, id));
    if (op == Op::kGuard || op == Op::kRepeat) return;
    made_.code[ids_[0][detail]].detail = ids_[0][id];
    for (Id carry = detail + 1; op == Op::kEndRepeat && source_.code[carry].op == Op::kCarry; ++carry)
      for (const std::vector<Id>& own : ids_) made_.code[own[carry]].operands[1] = own[source_.code[carry].operands[1]];
  }

  const ir::Function& source_;
  ir::Function made_;
  std::vector<std::vector<Id>> ids_;  // By way, and then by the source's id.
};

}  // namespace

ir::Function interleave(const ir::Function& kernel, uint32_t ways) { return Interleaver(kernel, ways).run(); }

}  // namespace penumbra::jit
