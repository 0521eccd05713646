// Runs the placement kernel on affine forms in place of numbers, with a running bound on the rounding errors
// (Higham, "Accuracy and Stability of Numerical Algorithms", section 3.1).
#include "geometry/affine_placement.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ir/flat_shader.hpp"

namespace penumbra::geometry {
namespace {

using ir::Op;
using Term = AffineAnalysis::Term;
using Kind = Term::Kind;

// A longer kernel would cost more to follow than boxes save.
constexpr size_t kMostInstructions = 600;
constexpr size_t kConstantFactor = kBoxAxes;
constexpr Term kUnknownTerm{Kind::kUnknown};

Term same_bits(uint32_t bits) {
  Term term{Kind::kSameBits, bits};
  term.factors[kConstantFactor] = std::bit_cast<float>(bits);
  term.sizes[kConstantFactor] = std::abs(term.factors[kConstantFactor]);
  return term;
}

// scale * a + b, rounded once.
Term scaled_sum(double scale, const Term& a, const Term& b) {
  if (a.kind == Kind::kUnknown || b.kind == Kind::kUnknown) return kUnknownTerm;
  Term sum{Kind::kAffine, 0, std::max(a.roundings, b.roundings) + 1};
  for (size_t i = 0; i <= kBoxAxes; ++i) {
    sum.factors[i] = scale * a.factors[i] + b.factors[i];
    sum.sizes[i] = std::abs(scale) * a.sizes[i] + b.sizes[i];
  }
  sum.sizes[kConstantFactor] += 0x1p-120;  // For an underflow.
  return sum;
}

Term product_plus(const Term& a, const Term& b, const Term& c) {
  if (a.kind == Kind::kSameBits) return scaled_sum(a.factors[kConstantFactor], b, c);
  return b.kind == Kind::kSameBits ? scaled_sum(b.factors[kConstantFactor], a, c) : kUnknownTerm;
}

// An operand that the operation lacks is the constant 0.
Term arithmetic(Op op, const Term& a, const Term& b, const Term& c) {
  if (a.kind == Kind::kSameBits && b.kind == Kind::kSameBits && c.kind == Kind::kSameBits)
    return same_bits(ir::evaluate(op, a.bits, b.bits, c.bits));
  if (op == Op::kMultiply || op == Op::kFma) return product_plus(a, b, c);
  if (op == Op::kAdd) return scaled_sum(1, a, b);
  if (op == Op::kSubtract) return scaled_sum(-1, b, a);
  if (op == Op::kNegate) return scaled_sum(-1, a, b);
  if (op == Op::kDivide && b.kind == Kind::kSameBits) return scaled_sum(1 / b.factors[kConstantFactor], a, c);
  if (op == Op::kSelect && a.kind == Kind::kSameBits) return a.bits ? b : c;
  return kUnknownTerm;
}

Term input_term(const FixedRows& fixed, const Row* inputs, uint32_t row) {
  const auto axis = static_cast<size_t>(std::ranges::find(fixed.list(), row) - fixed.list().begin());
  if (axis == fixed.count) return same_bits(inputs[row].bits[0]);
  if (axis >= kBoxAxes) return kUnknownTerm;
  Term term{Kind::kAffine};
  term.factors[axis] = term.sizes[axis] = 1;
  return term;
}

Term block_term(const shading::UniformBlock& block, uint32_t word) {
  return same_bits(word < block.word_count ? block.words[word] : 0);
}

AffineForm form_of(const Term& term) {
  // Each rounding errs by 2^-24 of the size at most. Twice that, and eight more, pay for the work on boxes.
  const double share = (term.roundings + 8) * 0x1p-23;
  AffineForm form;
  for (size_t i = 0; i <= kBoxAxes; ++i) {
    form.factors[i] = static_cast<float>(term.factors[i]);
    form.errors[i] = static_cast<float>(share * term.sizes[i]) + 0x1p-126F;
  }
  return form;
}

}  // namespace

bool AffineAnalysis::follow(const Draw& draw, const FixedRows& fixed, const Row* inputs) {
  const ir::FlatShader& shader = draw.setup->program->placement_kernel.code->flat();
  const ir::Function& function = shader.function;
  if (function.code.size() > kMostInstructions) return false;
  if (terms_.size() < function.code.size()) terms_.resize(function.code.size());
  outputs_.assign(shader.outputs.size(), kUnknownTerm);
  const Term zero = same_bits(0);
  bool skipped = false;
  for (size_t id = 0; id < function.code.size(); ++id) {
    const auto& [op, operands, detail] = function.code[id];
    const int count = ir::operand_count(op);
    const Term &a = count > 0 ? terms_[operands[0]] : zero, &b = count > 1 ? terms_[operands[1]] : zero;
    const bool is_known = a.kind == Kind::kSameBits;
    Term& result = terms_[id];
    if (ir::is_arithmetic(op)) {
      result = arithmetic(op, a, b, count > 2 ? terms_[operands[2]] : zero);
    } else if (op == Op::kConstant || op == Op::kLiveLanes) {
      result = same_bits(op == Op::kConstant ? detail : ir::kTrueBits);
    } else if (op == Op::kInput) {
      result = input_term(fixed, inputs, detail);
    } else if (op == Op::kUniform && is_known) {
      result = same_bits(draw.resources.uniforms[detail + a.bits]);
    } else if (op == Op::kBlockWord && is_known) {
      result = block_term(draw.resources.blocks[b.bits], detail + a.bits);
    } else if (op == Op::kOutput) {
      outputs_[detail] = a;
    } else if (op == Op::kRepeat || (op == Op::kGuard && !is_known)) {
      return false;
    } else if (op == Op::kGuard || op == Op::kEndGuard) {
      skipped = op == Op::kGuard && a.bits == 0;
      if (skipped) id = detail;
    } else {
      result = op != Op::kMerge ? kUnknownTerm : skipped ? b : a;
    }
  }
  return true;
}

bool AffineAnalysis::run(const Draw& draw, const View& view, const FixedRows& fixed, const Row* inputs,
                         AffinePlacement& placement) {
  if (!follow(draw, fixed, inputs)) return false;
  const PlacementRows& rows = draw.setup->program->placement_rows;
  const Term &x = outputs_[rows.position[0]], &y = outputs_[rows.position[1]], &z = outputs_[rows.position[2]],
             &w = outputs_[rows.position[3]];
  if (x.kind == Kind::kUnknown || y.kind == Kind::kUnknown || w.kind == Kind::kUnknown) return false;
  placement.x = form_of(x), placement.y = form_of(y), placement.w = form_of(w);
  placement.plane_count = 0;
  const auto add_plane = [&](const Term& term) {
    if (term.kind != Kind::kUnknown) placement.planes[placement.plane_count++] = form_of(term);
  };
  for (const double side : {-1.0, 1.0}) add_plane(scaled_sum(side, x, w)), add_plane(scaled_sum(side, y, w));
  if (view.clips_depth) add_plane(scaled_sum(-view.near_plane, w, z)), add_plane(scaled_sum(-1, z, w));
  for (uint32_t left = view.clip_distances; left; left &= left - 1)
    add_plane(outputs_[rows.clip_distances[std::countr_zero(left)]]);
  return true;
}

}  // namespace penumbra::geometry
