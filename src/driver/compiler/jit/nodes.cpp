// Instruction selection.
#include "jit/nodes.hpp"

#include <algorithm>
#include <utility>

namespace penumbra::jit {
namespace {

using enum RegisterClass;

constexpr bool is_comparison(Op op) { return op >= Op::kLess && op <= Op::kIntEqual; }
constexpr bool is_bit_logic(Op op) { return op == Op::kBitAnd || op == Op::kBitOr || op == Op::kBitXor; }
constexpr bool is_control(Op op) {
  return op == Op::kGuard || op == Op::kEndGuard || op == Op::kRepeat || op == Op::kEndRepeat;
}

class Selector {
 public:
  Selector(const ir::Function& kernel, Abilities abilities)
      : kernel_(kernel), abilities_(abilities), values_(kernel.size()) {}

  Nodes run() {
    uint32_t block = 0;
    for (Id id = 0; id < kernel_.size(); ++id) {
      block += is_control(kernel_.code[id].op) || id == kernel_.group_start || id == kernel_.vector_start;
      describe(id, block);
    }
    for (Id id = 0; id < kernel_.size(); ++id) fuse(id);
    for (const Value& value : values_)
      for (int k = 0; !value.is_fused && k < value.node.count; ++k)
        values_[value.node.in[k]].wants_copy[static_cast<size_t>(class_for(value.node, k))] |=
            needs_copy(value.node, k);
    return renumber();
  }

 private:
  struct Value {
    Node node;
    uint32_t block = 0;
    uint32_t uses = 0;
    bool is_fused = false;  // Into all of its users.
    std::array<bool, kRegisterClasses> wants_copy{};
    Id id = 0;  // Among the final nodes, as its copies are.
    std::array<Id, kRegisterClasses> copies{};
  };

  void describe(Id id, uint32_t block) {
    const auto& [op, operands, detail] = kernel_.code[id];
    const ir::Traits traits = kernel_.traits[id];
    // The second condition of a guard or a loop's end has done its work in `refine`.
    const int count = op == Op::kGuard || op == Op::kEndRepeat ? 1 : ir::operand_count(op);
    const bool is_mask = abilities_.has_mask_registers && traits.boolean && op != Op::kConstant;
    values_[id].node = {op,
                        ir::gives_pointer(op) ? kPointer
                        : is_mask             ? kMask
                                              : kVector,
                        traits.uniformity,
                        0,
                        static_cast<uint8_t>(count),
                        operands,
                        detail};
    values_[id].block = block;
    for (const Id operand : values_[id].node.operands()) ++values_[operand].uses;
  }

  [[nodiscard]] const Node& at(Id id) const { return values_[id].node; }
  [[nodiscard]] bool is_zero(Id id) const { return at(id).op == Op::kConstant && at(id).detail == 0; }
  [[nodiscard]] bool is_private_to(Id operand, Id user) const {
    return values_[operand].uses == 1 && values_[operand].block == values_[user].block;
  }

  // The user takes the operand's own operands instead. They were counted for it, and stay so if it goes.
  Node absorb(Id operand) {
    Value& value = values_[operand];
    value.is_fused = --value.uses == 0;
    if (!value.is_fused)
      for (const Id source : value.node.operands()) ++values_[source].uses;
    return value.node;
  }

  void fuse(Id id) {
    Node& node = values_[id].node;
    if (node.op == Op::kFma) {
      for (int k = 0; k < 3; ++k) {
        if (at(node.in[k]).op != Op::kNegate) continue;
        node.in[k] = absorb(node.in[k]).in[0];
        node.flags ^= k == 2 ? Node::kNegatesAddend : Node::kNegatesProduct;
      }
    } else if (node.op == Op::kNot) {
      if (!is_comparison(at(node.in[0]).op) || at(node.in[0]).count != 2 || !is_private_to(node.in[0], id)) return;
      node = absorb(node.in[0]);
      node.flags ^= Node::kInverted;
    } else if (node.op == Op::kBoth) {
      fuse_conjunction(id, node);
    } else if (node.op == Op::kSelect && node.register_class == kVector) {
      if (!is_zero(node.in[1]) && !is_zero(node.in[2])) return;
      node.flags = is_zero(node.in[2]) ? Node::kZeroIfFalse : Node::kZeroIfTrue;
      if (node.flags == Node::kZeroIfTrue) node.in[1] = node.in[2];
      node.count = 2;
    } else if (is_bit_logic(node.op) && abilities_.has_truth_tables) {
      fuse_logic(id, node);
    }
  }

  void fuse_conjunction(Id id, Node& node) {
    for (int k = 0; k < 2 && abilities_.has_mask_registers; ++k) {
      if (!is_comparison(at(node.in[k]).op) || at(node.in[k]).count != 2 || !is_private_to(node.in[k], id)) continue;
      const Node comparison = absorb(node.in[k]);
      node = {comparison.op,    kMask, node.uniformity,
              comparison.flags, 3,     {comparison.in[0], comparison.in[1], node.in[1 - k]}};
      return;
    }
    if (at(node.in[0]).op != Op::kNot) std::swap(node.in[0], node.in[1]);
    if (at(node.in[0]).op != Op::kNot) return;
    node.in[0] = absorb(node.in[0]).in[0];
    node.flags = Node::kInverted;
  }

  void fuse_logic(Id id, Node& node) {
    for (int k = 0; k < 2; ++k) {
      if (!is_bit_logic(at(node.in[k]).op) || at(node.in[k]).flags || !is_private_to(node.in[k], id)) continue;
      const Node inner = absorb(node.in[k]);
      // The table of each operand alone: the first is 0xF0, the second 0xCC and the third 0xAA.
      node.detail = ir::evaluate(node.op, 0xF0, ir::evaluate(inner.op, 0xCC, 0xAA, 0), 0);
      node.in = {node.in[1 - k], inner.in[0], inner.in[1]};
      node.count = 3;
      node.flags = Node::kTruthTable;
      return;
    }
  }

  [[nodiscard]] RegisterClass class_for(const Node& user, int k) const {
    if (at(user.in[k]).register_class == kPointer) return kPointer;
    if (!abilities_.has_mask_registers) return kVector;
    switch (user.op) {
      case Op::kSelect:
        return k == 0 ? kMask : user.register_class;
      case Op::kMerge:
      case Op::kCarry:
        return user.register_class;
      case Op::kBoth:
      case Op::kEither:
      case Op::kNot:
      case Op::kGuard:
      case Op::kEndRepeat:
      case Op::kWriteMask:
      case Op::kCall:
        return kMask;
      default:
        return k == 2 && (user.op == Op::kWriteRow || is_comparison(user.op)) ? kMask : kVector;
    }
  }

  [[nodiscard]] bool needs_copy(const Node& user, int k) const {
    const Node& source = at(user.in[k]);
    if (class_for(user, k) != source.register_class) return true;
    if (!source.is_lazy()) return false;
    if (user.op == Op::kMerge || user.op == Op::kCarry) return k == 1 && source.op != Op::kConstant;
    if (user.op == Op::kGather || user.op == Op::kReadGather) return k == 1 || source.op != Op::kConstant;
    return user.op == Op::kScatter ||
           ((user.op == Op::kReadQuads || user.op == Op::kFlipQuads || user.op == Op::kWriteQuads) && k == 1);
  }

  // Copies follow their source, and any merges, carries or results that must stay next to it.
  Nodes renumber() {
    Nodes nodes;
    nodes.list.reserve(kernel_.size() + kernel_.size() / 8);
    Id copied = 0;
    const auto add_copies = [&](Id end) {
      for (; copied < end; ++copied)
        for (const RegisterClass wanted : {kVector, kMask}) {
          Value& value = values_[copied];
          if (!value.wants_copy[static_cast<size_t>(wanted)]) continue;
          value.copies[static_cast<size_t>(wanted)] = nodes.size();
          const bool stays_constant = value.node.op == Op::kConstant && wanted == kMask;
          nodes.list.push_back({stays_constant ? Op::kConstant : Op::kLoad,
                                wanted,
                                value.node.uniformity,
                                0,
                                static_cast<uint8_t>(!stays_constant),
                                {value.id},
                                value.node.detail});
        }
    };
    for (Id id = 0; id <= kernel_.size(); ++id) {
      const Op op = id < kernel_.size() ? kernel_.code[id].op : Op::kNothing;
      const Op before = id > 0 ? kernel_.code[id - 1].op : Op::kNothing;
      if (op != Op::kMerge && (before == Op::kMerge || before == Op::kEndGuard)) nodes.list.emplace_back();
      if (op != Op::kMerge && op != Op::kCarry && op != Op::kResult) add_copies(id);
      if (id == kernel_.group_start) nodes.group_start = nodes.size();
      if (id == kernel_.vector_start) nodes.vector_start = nodes.size();
      if (id == kernel_.size() || values_[id].is_fused) continue;
      values_[id].id = nodes.size();
      nodes.list.push_back(at(id));
    }
    for (const Value& value : values_) {
      if (value.is_fused) continue;
      Node& node = nodes.list[value.id];
      for (int k = 0; k < node.count; ++k) {
        const Value& source = values_[value.node.in[k]];
        node.in[k] =
            needs_copy(value.node, k) ? source.copies[static_cast<size_t>(class_for(value.node, k))] : source.id;
      }
      if (node.op == Op::kEndRepeat) node.in[1] = ir::rounds_charged(kernel_, static_cast<Id>(&value - values_.data()));
      if (is_control(node.op)) node.detail = values_[node.detail].id;
    }
    return nodes;
  }

  const ir::Function& kernel_;
  Abilities abilities_;
  std::vector<Value> values_;
};

}  // namespace

Nodes select_nodes(const ir::Function& kernel, Abilities abilities) { return Selector(kernel, abilities).run(); }

}  // namespace penumbra::jit
