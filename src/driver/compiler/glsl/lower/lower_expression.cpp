// Lowers expressions, with operands in order from the left: GLSL 3.30, chapter 5.
#include <array>
#include <utility>

#include "glsl/builtin/functions.hpp"
#include "glsl/builtin/textures.hpp"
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
      return expression.builtin->has_output() ? builtin_with_output(expression) : operation(expression);
    case kTexture:
      return texture(expression);
    case kCall:
      return call(expression);
    case kEmitVertex:
      builder_.emit_vertex();
      return {};
    case kEndPrimitive:
      builder_.end_primitive();
      return {};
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
      return (seek == Seek::kSampler ? sampler_sources_ : places_).at(variable);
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
  memory_.charge(expression.type->scalars);
  return evaluate(expression, operands);
}

Values Lowering::assignment(const Expression& expression) {
  const Place target = place(*expression.operands[0]);
  Values values = value(*expression.operands[1]);
  Values old;
  if (expression.op != Operator::kNone) {
    old = memory_.load(target);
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

Values Lowering::builtin_with_output(const Expression& expression) {
  const std::array<Values, 1> input = {value(*expression.operands[0])};
  const Place output = place(*expression.operands[1]);
  Values result = evaluate(expression, input);
  memory_.store(output, Values(result.begin() + expression.type->scalars, result.end()));
  result.resize(expression.type->scalars);
  return result;
}

// A sampler chosen at run time becomes a branch for each that it may be. Unrolling a loop often leaves just one.
Values Lowering::texture(const Expression& expression) {
  const Place sampler = place(*expression.operands[0], Seek::kSampler);
  std::vector<Values> arguments(1);
  for (const Expression* operand : expression.operands.subspan(1)) arguments.push_back(value(*operand));
  ir::LookupRequest request = make_lookup_request(*expression.texture, sampler.type->value, arguments);
  const auto look_up = [&](uint32_t unit_word) {
    request.texture = uniforms_.texture_index(unit_word, sampler.type->value, stage_.stage, request.kind);
    const std::array<ir::Value, 4> texel = builder_.lookup(request);
    return Values(texel.begin(), texel.begin() + expression.type->scalars);
  };
  if (sampler.subscripts.empty()) return look_up(sampler.offset);
  const Place result = memory_.make_variables(*expression.type);
  for (const auto& [offset, chosen] : memory_.choices(sampler)) {
    builder_.begin_if(chosen);
    memory_.store(result, look_up(sampler.offset + offset));
    builder_.end();
  }
  return memory_.load(result);
}

}  // namespace penumbra::glsl
