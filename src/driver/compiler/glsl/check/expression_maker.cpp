// Constants, conversions and constructors: GLSL 4.60, sections 4.1.10, 4.3.3 and 5.4.
#include "glsl/check/expression_maker.hpp"

#include <algorithm>
#include <array>

#include "glsl/builtin/functions.hpp"
#include "glsl/evaluate.hpp"
#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

bool is_foldable(const Expression& expression, const Language& language) {
  switch (expression.kind) {
    case ExpressionKind::kSwizzle:
    case ExpressionKind::kUnary:
    case ExpressionKind::kBinary:
    case ExpressionKind::kConditional:
    case ExpressionKind::kConstruct:
      return true;
    case ExpressionKind::kBuiltin:
      return expression.builtin->folds && expression.builtin->output_count() == 0 && language.has({120, 100});
    default:
      return false;
  }
}

}  // namespace

void check_condition(const Expression& condition) {
  if (condition.type != bool_type()) fail(condition.where, "a condition must be a bool, not ", *condition.type);
}

int64_t integer_value(const Expression& constant) {
  const uint32_t bits = constant.constant[0];
  return constant.type->is_of(ScalarType::kInt) ? int64_t{static_cast<int32_t>(bits)} : int64_t{bits};
}

void ExpressionMaker::charge(size_t steps, Location where) {
  steps_ += steps;
  if (steps_ > kMaxCheckingSteps) fail(where, "checking the shader exceeds the limit of ", kMaxCheckingSteps, " steps");
}

const Expression* ExpressionMaker::constant(const Type* type, std::span<const uint32_t> words, Location where) {
  return arena_.make(Expression{.kind = ExpressionKind::kConstant, .type = type, .where = where, .constant = words});
}

const Expression* ExpressionMaker::scalar(ScalarType type, uint64_t bits, Location where) {
  const std::array words = {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32U)};
  return constant(basic_type(type), arena_.copy(std::span(words).first(basic_type(type)->words)), where);
}

const Expression* ExpressionMaker::node(const Expression& expression, std::span<const Expression* const> operands) {
  Expression made = expression;
  made.operands = operands;
  const auto is_constant = [](const Expression* operand) { return operand->is_constant(); };
  if (is_foldable(made, language_) && std::all_of(operands.begin(), operands.end(), is_constant)) return fold(made);
  for (const Expression* operand : operands) made.must_be_guarded |= operand->must_be_guarded;
  made.operands = arena_.copy(operands);
  return arena_.make(made);
}

const Expression* ExpressionMaker::fold(const Expression& expression) {
  std::vector<Values> operands;
  for (const Expression* operand : expression.operands) {
    charge(operand->constant.size(), expression.where);
    operands.push_back(constant_values(operand->constant));
  }
  std::vector<uint32_t> words;
  for (const ir::Value value : evaluate(expression, operands)) words.push_back(value.bits());
  return constant(expression.type, arena_.copy(words), expression.where);
}

bool ExpressionMaker::converts(const Type& from, const Type& to) const {
  if (same_type(from, to)) return true;
  if (!from.is_numeric() || !to.is_basic() || from.value.rows != to.value.rows ||
      from.value.columns != to.value.columns)
    return false;
  switch (to.value.scalar) {
    case ScalarType::kUint:
      return from.is_integer() && language_.has(since::kMoreConversions);
    case ScalarType::kFloat:
      return from.is_integer() && language_.has({120, 0, Feature::kEsImplicitConversions});
    default:
      return to.is_of(ScalarType::kDouble);
  }
}

const Expression* ExpressionMaker::convert(const Expression* value, const Type* to) {
  if (same_type(*value->type, *to) || !converts(*value->type, *to)) return value;
  return node({ExpressionKind::kConstruct, to, value->where}, {value});
}

const Expression* ExpressionMaker::construct(const Type* type, Operands arguments, Location where) {
  if (type->without_array().is_void() || type->has(holds::kOpaque)) fail(where, *type, " has no constructor");
  if (arguments.empty()) fail(where, "the constructor of ", *type, " needs arguments");
  if (type->is_basic()) {
    check_basic_construction(*type, arguments, where);
    return node({ExpressionKind::kConstruct, type, where}, arguments);
  }
  if (type->is_array()) language_.require({120, 300}, where, "an array constructor");
  if (type->lacks_a_size()) {
    const bool takes_from_first = type->element->lacks_a_size();
    if (takes_from_first && !completes(*arguments[0]->type, *type->element))
      fail(where, "argument 1 of ", *type, " must be ", *type->element, ", not ", *arguments[0]->type);
    type = array_type(arena_, takes_from_first ? arguments[0]->type : type->element,
                      type->is_unsized() ? static_cast<uint32_t>(arguments.size()) : type->length, where);
  }
  const size_t wanted = type->is_array() ? type->length : type->members.size();
  if (arguments.size() != wanted) {
    fail(where, "the constructor of ", *type, " takes ", wanted, " arguments, not ", arguments.size());
  }
  for (size_t i = 0; i < wanted; ++i) {
    const Type* part = type->is_array() ? type->element : type->members[i].type;
    if (!converts(*arguments[i]->type, *part)) {
      fail(arguments[i]->where, "argument ", i + 1, " of ", *type, " must be ", *part, ", not ", *arguments[i]->type);
    }
    arguments[i] = convert(arguments[i], part);
  }
  return node({ExpressionKind::kConstruct, type, where}, arguments);
}

void ExpressionMaker::check_basic_construction(const Type& type, const Operands& arguments, Location where) const {
  uint32_t given = 0;
  for (const Expression* argument : arguments) {
    if (!argument->type->is_basic()) fail(argument->where, "cannot construct ", type, " from ", *argument->type);
    if (given >= type.value.components()) fail(argument->where, "too many arguments for the constructor of ", type);
    given += argument->type->value.components();
    if (type.is_matrix() && argument->type->is_matrix()) {
      language_.require({120, 100}, where, "constructing a matrix from a matrix");
      if (arguments.size() != 1) fail(where, "a matrix must be the only argument of a matrix's constructor");
      return;
    }
  }
  if (given != 1 && given < type.value.components())
    fail(where, type, " needs ", type.value.components(), " components, not ", given);
}

}  // namespace penumbra::glsl
