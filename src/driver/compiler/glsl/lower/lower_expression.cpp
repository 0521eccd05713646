// Lowers expressions, with operands in order from the left: GLSL 4.60, chapter 5.
#include <utility>

#include "glsl/limits.hpp"
#include "glsl/lower/lowering.hpp"

namespace penumbra::glsl {

NestingGuard Lowering::descend() {
  memory_.charge(1);
  return {depth_, kMaxInlinedNesting, {}, "with every call inlined, the code is"};
}

Values Lowering::value(const Expression& expression) {
  using enum ExpressionKind;
  const NestingGuard guard = descend();
  const auto& operands = expression.operands;
  switch (expression.kind) {
    case kConstant:
      memory_.charge(expression.constant.size());
      return constant_values(expression.constant);
    case kSwizzle:
      return expression.root_variable() != nullptr ? memory_.load(place(expression)) : operation(expression);
    case kVariable:
    case kIndex:
    case kMember:
      return memory_.load(place(expression));
    case kBinary: {
      const bool may_skip = expression.op == Operator::kAnd || expression.op == Operator::kOr;
      return may_skip && operands[1]->must_be_guarded ? short_circuit(expression) : operation(expression);
    }
    case kConditional:
      return operands[1]->must_be_guarded || operands[2]->must_be_guarded ? conditional(expression)
                                                                          : operation(expression);
    case kSequence:
      effects(*operands[0]);
      return value(*operands[1]);
    case kAssignment:
      return assignment(expression);
    case kBuiltin:
      return builtin(expression);
    case kTexture:
    case kImage:
      return texture_or_image(expression);
    case kCall:
      return call(expression);
    case kSubroutineCall:
      return subroutine_call(expression);
    case kLength:
      return {memory_.length(place(*operands[0]))};
    default:
      return operation(expression);
  }
}

void Lowering::effects(const Expression& expression) {
  if (!expression.must_be_guarded) return;
  if (expression.root_variable() != nullptr) {
    place(expression);  // It may be a whole block, which has no value.
  } else {
    value(expression);
  }
}

Place Lowering::place(const Expression& expression, Seek seek) {
  const NestingGuard guard = descend();
  const auto& operands = expression.operands;
  switch (expression.kind) {
    case ExpressionKind::kVariable: {
      const Variable* variable = expression.variable;
      if (variable->storage != Storage::kLocal) return places_.at(stage_.global_of.at(variable));
      return (seek == Seek::kOpaque ? opaque_sources_ : places_).at(variable);
    }
    case ExpressionKind::kConstant:
      return memory_.hold_constant(*expression.type, expression.constant);
    case ExpressionKind::kMember:
      return memory_.member(place(*operands[0], seek), expression.member);
    case ExpressionKind::kSwizzle:
      return Memory::swizzle(place(*operands[0]), *expression.type, expression.swizzle);
    case ExpressionKind::kIndex: {
      Place whole = place(*operands[0], seek);
      return memory_.element(std::move(whole), ir::Uint(value(*operands[1])[0]));
    }
    case ExpressionKind::kSequence:
      effects(*operands[0]);
      return place(*operands[1], seek);
    default:
      return memory_.hold(*expression.type, value(expression));
  }
}

Values Lowering::operation(const Expression& expression) {
  std::vector<Values> operands;
  operands.reserve(expression.operands.size());
  for (const Expression* operand : expression.operands) operands.push_back(value(*operand));
  memory_.charge(expression.type->words);
  note_precision(expression);
  return evaluate(expression, operands);
}

void Lowering::note_precision(const Expression& operation) {
  if (!stage_.precise_operations.empty()) builder_.set_precise(stage_.precise_operations.contains(&operation));
}

Values Lowering::assignment(const Expression& expression) {
  const Place target = place(*expression.operands[0]);
  Values values = value(*expression.operands[1]);
  Values old;
  if (expression.op != Operator::kNone) {
    old = memory_.load(target);
    note_precision(expression);
    values = evaluate_binary(expression.op, *expression.type, old, *expression.operands[1]->type, values);
  }
  memory_.store(target, values);
  return expression.gives_old_value ? old : values;
}

Values Lowering::conditional(const Expression& expression) {
  const ir::Bool condition = truth(*expression.operands[0]);
  if (condition.is_constant()) return value(*expression.operands[condition.bits() != 0 ? 1 : 2]);
  const Place result = memory_.make_variables(*expression.type);
  builder_.begin_if(condition);
  memory_.store(result, value(*expression.operands[1]));
  builder_.begin_else();
  memory_.store(result, value(*expression.operands[2]));
  builder_.end();
  return memory_.load(result);
}

Values Lowering::short_circuit(const Expression& expression) {
  const ir::Bool left = truth(*expression.operands[0]);
  const ir::Variable result = builder_.variable(left);
  builder_.begin_if(expression.op == Operator::kAnd ? left : !left);
  builder_.store(result, truth(*expression.operands[1]));
  builder_.end();
  return {builder_.load(result)};
}

}  // namespace penumbra::glsl
