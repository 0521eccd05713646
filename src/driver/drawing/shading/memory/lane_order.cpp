#include "shading/memory/lane_order.hpp"

#include <bit>
#include <optional>

#include "base/settings.hpp"
#include "ir/linear_form.hpp"

namespace penumbra::shading {
namespace {

using ir::Op;

// From a lane to the next.
struct LaneStep {
  uint32_t size = 0;
  bool only_in_quads = false;
};

class StepGuesser {
 public:
  explicit StepGuesser(ir::KernelBuilder& code)
      : lane_index_(code.id_of(code.lane_index())), function_(code.graph().function()) {}

  std::optional<LaneStep> of_sum(ir::Id id) {
    LaneStep sum;
    for (const auto [value, factor] : ir::linear_form(function_, id).terms) {
      const std::optional<LaneStep> step = of_term(value);
      if (!step) return std::nullopt;
      sum = {sum.size + factor * step->size, sum.only_in_quads || step->only_in_quads};
    }
    return sum;
  }

 private:
  std::optional<LaneStep> of_term(ir::Id id) {
    const ir::Uniformity uniformity = function_.traits[id].uniformity;
    if (uniformity <= ir::Uniformity::kPerQuad) return LaneStep{0, uniformity == ir::Uniformity::kPerQuad};
    if (id == lane_index_) return LaneStep{1};
    if (--terms_left_ < 0) return std::nullopt;
    const auto& [op, operands, detail] = function_.code[id];
    const auto [a, b, c] = operands;
    const auto varying_one = [&](ir::Id x, ir::Id y) { return of_sum(function_.traits[x].is_uniform() ? y : x); };
    if (op >= Op::kIntMin && op <= Op::kUintMax) return varying_one(a, b);
    if (op == Op::kSelect) return varying_one(b, c);
    if (op == Op::kMerge || op == Op::kCarry) return of_sum(a);
    if (op == Op::kIntMultiply) return of_product(a, b);
    if (function_.code[b].op != Op::kConstant) return std::nullopt;
    const uint32_t bits = function_.code[b].detail;
    if (op == Op::kBitAnd && std::has_single_bit(bits + 1)) return of_part(a, std::popcount(bits), true);
    if (op == Op::kUintShiftRight || op == Op::kIntShiftRight) return of_part(a, static_cast<int>(bits & 31), false);
    return std::nullopt;
  }

  std::optional<LaneStep> of_product(ir::Id a, ir::Id b) {
    const std::optional<LaneStep> first = of_sum(a), second = of_sum(b);
    if (!first || !second || first->size != 0 || second->size != 0) return std::nullopt;
    return LaneStep{0, first->only_in_quads || second->only_in_quads};
  }

  // The low bits of a value, or the others.
  std::optional<LaneStep> of_part(ir::Id whole, int low_bits, bool is_low) {
    const std::optional<LaneStep> step = of_sum(whole);
    if (!step || step->size == 0) return step;
    if (step->size != 1 || low_bits < 2) return std::nullopt;
    return LaneStep{is_low ? 1U : 0U, step->only_in_quads || low_bits < 4};
  }

  ir::Id lane_index_;
  const ir::Function& function_;
  int terms_left_ = 32;
};

}  // namespace

LaneOrder guess_order(ir::KernelBuilder& code, ir::Value index) {
  if (!settings().shortcuts) return LaneOrder::kAny;
  const ir::Id id = code.id_of(index);
  const std::optional<LaneStep> step = StepGuesser(code).of_sum(id);
  if (!step || step->size != 1) return LaneOrder::kAny;
  return step->only_in_quads ? LaneOrder::kAscendsInQuads : LaneOrder::kAscends;
}

}  // namespace penumbra::shading
