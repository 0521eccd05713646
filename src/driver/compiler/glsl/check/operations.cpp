// The types that operators take and give: GLSL 4.60, sections 5.7 to 5.9.
#include <bit>

#include "glsl/check/expression_maker.hpp"

namespace penumbra::glsl {
namespace {

constexpr Since kIntegerOperators = {130, 300};

// Each gives null if the operands don't fit.
const Type* componentwise_type(const Type& left, const Type& right) {
  if (!left.is_numeric() || !right.is_of(left.value.scalar)) return nullptr;
  if (left.is_scalar()) return &right;
  return right.is_scalar() || &left == &right ? &left : nullptr;
}

const Type* product_type(const Type& left, const Type& right) {
  if ((!left.is_matrix() && !right.is_matrix()) || left.is_scalar() || right.is_scalar()) {
    return componentwise_type(left, right);
  }
  const ScalarType real = left.value.scalar;
  if (!left.is_basic() || !right.is_of(real)) return nullptr;
  if (left.is_vector()) return left.value.rows == right.value.rows ? basic_type(real, right.value.columns) : nullptr;
  return left.value.columns == right.value.rows ? basic_type(real, left.value.rows, right.value.columns) : nullptr;
}

const Type* shift_type(const Type& left, const Type& right) {
  const bool fits = left.is_integer() && right.is_integer() && (right.is_scalar() || left.words == right.words);
  return fits ? &left : nullptr;
}

const Type* type_of_operation(Operator op, const Type& left, const Type& right) {
  using enum Operator;
  switch (op) {
    case kMultiply:
      return product_type(left, right);
    case kDivide:
    case kAdd:
    case kSubtract:
      return componentwise_type(left, right);
    case kShiftLeft:
    case kShiftRight:
      return shift_type(left, right);
    case kLess:
    case kGreater:
    case kLessEqual:
    case kGreaterEqual:
      return left.is_scalar() && left.is_numeric() && &left == &right ? bool_type() : nullptr;
    case kEqual:
    case kNotEqual:
      return same_type(left, right) && !left.is_void() ? bool_type() : nullptr;
    case kAnd:
    case kXor:
    case kOr:
      return &left == bool_type() && &left == &right ? &left : nullptr;
    default:
      return left.is_integer() ? componentwise_type(left, right) : nullptr;
  }
}

bool is_shift(Operator op) { return op == Operator::kShiftLeft || op == Operator::kShiftRight; }

bool is_integer_operator(Operator op) {
  using enum Operator;
  return op == kRemainder || is_shift(op) || op == kBitAnd || op == kBitXor || op == kBitOr;
}

}  // namespace

// For assigning, comparing or choosing a value as a whole.
void ExpressionMaker::check_whole_use(const Type& type, std::string_view use, Location where) const {
  if (type.has(holds::kOpaque)) fail(where, use, " a sampler or another opaque type is not allowed");
  if (type.without_array().is_block) fail(where, use, " an interface block is not allowed");
  if (type.is_unsized()) fail(where, use, " an array with no size is not allowed");
  if (type.is_array() || (language_.es && type.has(holds::kArray))) {
    language_.require({120, 300}, where, use, " an array");
  }
}

// To the scalar type of what it meets, if it converts to that.
const Expression* ExpressionMaker::promote(const Expression* value, const Type& other) {
  const ValueType own = value->type->value;
  if (own.scalar == other.value.scalar || !value->type->is_basic() || !other.is_numeric() ||
      (own.is_matrix() && other.is_integer()))
    return value;
  return convert(value, basic_type(other.value.scalar, own.rows, own.columns));
}

const Type* ExpressionMaker::binary_type(Operator op, const Type& left, const Type& right, Location where) const {
  if (is_integer_operator(op)) language_.require(kIntegerOperators, where, "operator '", spelling(op), "'");
  const Type* type = type_of_operation(op, left, right);
  if (type == nullptr) fail(where, "operator '", spelling(op), "' cannot take ", left, " and ", right);
  if (op == Operator::kEqual || op == Operator::kNotEqual) check_whole_use(left, "comparing", where);
  return type;
}

const Expression* ExpressionMaker::unary(Operator op, const Expression* operand, Location where) {
  const Type& type = *operand->type;
  if (op == Operator::kBitNot) language_.require(kIntegerOperators, where, "operator '~'");
  const bool fits = op == Operator::kNot      ? &type == bool_type()
                    : op == Operator::kBitNot ? type.is_integer()
                                              : type.is_numeric();
  if (!fits) fail(where, "operator '", spelling(op), "' cannot take ", type);
  return node({ExpressionKind::kUnary, &type, where, op}, {operand});
}

const Expression* ExpressionMaker::increment(Operator op, const Expression* target, bool gives_old_value,
                                             Location where) {
  const Type& type = *target->type;
  if (!type.is_numeric()) fail(where, "operator '", spelling(op), "' cannot take ", type);
  mark_written(*target);
  const uint64_t one = type.is_integer()                ? 1
                       : type.is_of(ScalarType::kFloat) ? std::bit_cast<uint32_t>(1.0F)
                                                        : std::bit_cast<uint64_t>(1.0);
  return node({.kind = ExpressionKind::kAssignment,
               .type = &type,
               .where = where,
               .op = op == Operator::kIncrement ? Operator::kAdd : Operator::kSubtract,
               .gives_old_value = gives_old_value,
               .must_be_guarded = true},
              {target, scalar(type.value.scalar, one, where)});
}

const Expression* ExpressionMaker::binary(Operator op, const Expression* left, const Expression* right,
                                          Location where) {
  if (!is_shift(op)) {
    left = promote(left, *right->type);
    right = promote(right, *left->type);
  }
  return node({ExpressionKind::kBinary, binary_type(op, *left->type, *right->type, where), where, op}, {left, right});
}

const Expression* ExpressionMaker::assignment(Operator op, const Expression* target, const Expression* value,
                                              Location where) {
  const Type& type = *target->type;
  if (!is_shift(op)) value = promote(value, type);
  const Type& result = op == Operator::kNone ? *value->type : *binary_type(op, type, *value->type, where);
  mark_written(*target);
  check_whole_use(type, "assigning", where);
  if (!same_type(result, type)) fail(where, "cannot assign ", result, " to ", type);
  return node({.kind = ExpressionKind::kAssignment, .type = &type, .where = where, .op = op, .must_be_guarded = true},
              {target, value});
}

const Expression* ExpressionMaker::conditional(const Expression* condition, const Expression* if_true,
                                               const Expression* if_false, Location where) {
  check_condition(*condition);
  if_true = promote(if_true, *if_false->type);
  if_false = promote(if_false, *if_true->type);
  if (!same_type(*if_true->type, *if_false->type)) {
    fail(where, "the branches of '?:' have different types, ", *if_true->type, " and ", *if_false->type);
  }
  check_whole_use(*if_true->type, "choosing", where);
  return node({ExpressionKind::kConditional, if_true->type, where}, {condition, if_true, if_false});
}

const Expression* ExpressionMaker::sequence(const Expression* first, const Expression* second, Location where) {
  if (first->is_constant() && second->is_constant() && !language_.has({430, 300})) return second;
  if (second->type->is_unsized() || second->type->without_array().is_block)
    check_whole_use(*second->type, "giving", where);
  return node({ExpressionKind::kSequence, second->type, where}, {first, second});
}

}  // namespace penumbra::glsl
