// GLSL 3.30, sections 5.4 to 5.10.
#include "glsl/evaluate.hpp"

#include <algorithm>

#include "glsl/builtin/functions.hpp"
#include "glsl/tree.hpp"

namespace penumbra::glsl {
namespace {

template <typename T>
ir::Value apply_numeric(Operator op, T a, T b) {
  switch (op) {
    case Operator::kMultiply:
      return a * b;
    case Operator::kDivide:
      return a / b;
    case Operator::kAdd:
      return a + b;
    case Operator::kSubtract:
      return a - b;
    case Operator::kLess:
      return a < b;
    case Operator::kGreater:
      return a > b;
    case Operator::kLessEqual:
      return a <= b;
    case Operator::kGreaterEqual:
      return a >= b;
    case Operator::kEqual:
      return a == b;
    default:
      return a != b;
  }
}

template <typename T>
ir::Value apply_integer(Operator op, T a, T b) {
  switch (op) {
    case Operator::kRemainder:
      return a % b;
    case Operator::kShiftLeft:
      return a << b;
    case Operator::kShiftRight:
      return a >> b;
    case Operator::kBitAnd:
      return a & b;
    case Operator::kBitXor:
      return a ^ b;
    case Operator::kBitOr:
      return a | b;
    default:
      return apply_numeric(op, a, b);
  }
}

ir::Value apply_logical(Operator op, ir::Bool a, ir::Bool b) {
  switch (op) {
    case Operator::kAnd:
      return a & b;
    case Operator::kOr:
      return a | b;
    case Operator::kEqual:
      return !(a ^ b);
    default:
      return a ^ b;
  }
}

ir::Value apply_unary(Operator op, ScalarType type, ir::Value value) {
  if (op == Operator::kNot) return !ir::Bool(value);
  if (op == Operator::kBitNot) return ~ir::Int(value);
  if (op == Operator::kPlus) return value;
  if (type == ScalarType::kFloat) return -ir::Float(value);
  return -ir::Int(value);
}

ir::Bool all_scalars_equal(const Type& type, const Values& left, const Values& right) {
  ir::Bool equal = true;
  size_t i = 0;
  for_each_leaf(type, [&](const Type& leaf) {
    for (const size_t end = i + leaf.scalars; i < end; ++i) {
      const ir::Bool same(apply_to_scalars(Operator::kEqual, leaf.value.scalar, left[i], right[i]));
      equal = i == 0 ? same : equal & same;
    }
  });
  return equal;
}

// A vector is a row on the left and a column on the right. ftransform() relies on the fixed pipeline summing in this
// order: the first product, then a fused multiply-add for each of the others.
Values multiply_matrices(const Values& left, const Values& right, size_t inner) {
  const size_t rows = left.size() / inner;
  const size_t columns = right.size() / inner;
  Values result;
  for (size_t column = 0; column < columns; ++column) {
    for (size_t row = 0; row < rows; ++row) {
      ir::Float sum = ir::Float(left[row]) * ir::Float(right[column * inner]);
      for (size_t k = 1; k < inner; ++k)
        sum = fma(ir::Float(left[k * rows + row]), ir::Float(right[column * inner + k]), sum);
      result.push_back(sum);
    }
  }
  return result;
}

// What `source` does not cover comes from a matrix with `diagonal` on its diagonal.
Values fill_matrix(ValueType target, ValueType source, const Values& values, ir::Value diagonal) {
  Values result;
  for (int column = 0; column < target.columns; ++column) {
    for (int row = 0; row < target.rows; ++row) {
      const bool covered = column < source.columns && row < source.rows;
      result.push_back(covered ? values[column * source.rows + row] : row == column ? diagonal : ir::Value());
    }
  }
  return result;
}

Values construct_values(const Expression& expression, std::span<const Values> operands) {
  const Type& type = *expression.type;
  Values result;
  for (size_t i = 0; i < operands.size(); ++i) {
    const ScalarType from = expression.operands[i]->type->value.scalar;
    for (const ir::Value value : operands[i]) {
      result.push_back(type.is_basic() ? convert_scalar(value, from, type.value.scalar) : value);
    }
  }
  const Type& first = *expression.operands[0]->type;
  if (type.is_matrix() && first.is_matrix()) return fill_matrix(type.value, first.value, result, ir::Float(1.0F));
  if (type.is_matrix() && result.size() == 1) return fill_matrix(type.value, first.value, result, result[0]);
  result.resize(type.scalars, ir::Value(result[0]));  // Repeats a lone scalar, or drops what is left over.
  return result;
}

Values call_builtin_function(const Expression& call, std::span<const Values> operands) {
  if (call.builtin->whole != nullptr) return call.builtin->whole({*call.operands[0]->type, operands});
  Values result(call.type->scalars);
  for (size_t i = 0; i < result.size(); ++i) {
    std::array<ir::Value, 3> arguments;
    for (size_t k = 0; k < operands.size(); ++k) arguments[k] = operands[k][operands[k].size() == 1 ? 0 : i];
    result[i] = call.builtin->each({call.operands[0]->type->value.scalar, arguments[0], arguments[1], arguments[2]});
  }
  return result;
}

}  // namespace

Values constant_values(std::span<const uint32_t> words) {
  Values values(words.size());
  std::transform(words.begin(), words.end(), values.begin(), ir::Value::constant);
  return values;
}

ir::Value convert_scalar(ir::Value value, ScalarType from, ScalarType to) {
  using enum ScalarType;
  if (from == to) return value;
  if (to == kBool) return apply_to_scalars(Operator::kNotEqual, from, value, {});
  if (to == kFloat) {
    return from == kBool  ? to_float(ir::Bool(value))
           : from == kInt ? to_float(ir::Int(value))
                          : to_float(ir::Uint(value));
  }
  if (from == kBool) return to_int(ir::Bool(value));
  if (from != kFloat) return value;
  if (to == kInt) return to_int(ir::Float(value));
  return to_uint(ir::Float(value));
}

ir::Value apply_to_scalars(Operator op, ScalarType type, ir::Value a, ir::Value b) {
  switch (type) {
    case ScalarType::kFloat:
      return apply_numeric(op, ir::Float(a), ir::Float(b));
    case ScalarType::kInt:
      return apply_integer(op, ir::Int(a), ir::Int(b));
    case ScalarType::kUint:
      return apply_integer(op, ir::Uint(a), ir::Uint(b));
    default:
      return apply_logical(op, ir::Bool(a), ir::Bool(b));
  }
}

Values evaluate_binary(Operator op, const Type& left_type, const Values& left, const Type& right_type,
                       const Values& right) {
  if (op == Operator::kEqual) return {all_scalars_equal(left_type, left, right)};
  if (op == Operator::kNotEqual) return {!all_scalars_equal(left_type, left, right)};
  if (op == Operator::kMultiply && (left_type.is_matrix() || right_type.is_matrix()) && !left_type.is_scalar() &&
      !right_type.is_scalar()) {
    return multiply_matrices(left, right, right_type.value.rows);
  }
  Values result(std::max(left.size(), right.size()));
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] =
        apply_to_scalars(op, left_type.value.scalar, left[left.size() == 1 ? 0 : i], right[right.size() == 1 ? 0 : i]);
  }
  return result;
}

Values evaluate(const Expression& expression, std::span<const Values> operands) {
  switch (expression.kind) {
    case ExpressionKind::kBinary:
      return evaluate_binary(expression.op, *expression.operands[0]->type, operands[0], *expression.operands[1]->type,
                             operands[1]);
    case ExpressionKind::kConstruct:
      return construct_values(expression, operands);
    case ExpressionKind::kBuiltin:
      return call_builtin_function(expression, operands);
    default:
      break;
  }
  Values result(expression.type->scalars);
  for (size_t i = 0; i < result.size(); ++i) {
    if (expression.kind == ExpressionKind::kSwizzle) {
      result[i] = operands[0][expression.swizzle[i]];
    } else if (expression.kind == ExpressionKind::kUnary) {
      result[i] = apply_unary(expression.op, expression.type->value.scalar, operands[0][i]);
    } else {
      result[i] = select(ir::Bool(operands[0][0]), operands[1][i], operands[2][i]);
    }
  }
  return result;
}

}  // namespace penumbra::glsl
