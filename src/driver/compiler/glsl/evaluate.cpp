// GLSL 4.60, sections 5.4 to 5.10.
#include "glsl/evaluate.hpp"

#include <algorithm>

#include "glsl/builtin/functions.hpp"
#include "glsl/tree.hpp"

namespace penumbra::glsl {
namespace {

bool is_comparison(Operator op) { return op >= Operator::kLess && op <= Operator::kNotEqual; }

template <typename T>
T apply_arithmetic(Operator op, T a, T b) {
  switch (op) {
    case Operator::kMultiply:
      return a * b;
    case Operator::kDivide:
      return a / b;
    case Operator::kAdd:
      return a + b;
    default:
      return a - b;
  }
}

template <typename T>
ir::Bool apply_comparison(Operator op, T a, T b) {
  switch (op) {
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
ir::Value apply_numeric(Operator op, T a, T b) {
  return is_comparison(op) ? ir::Value(apply_comparison(op, a, b)) : apply_arithmetic(op, a, b);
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
    for (const size_t end = i + leaf.words; i < end; i += leaf.value.component_words()) {
      const ir::Bool same = leaf.is_of(ScalarType::kDouble)
                                ? ir::Double(left[i], left[i + 1]) == ir::Double(right[i], right[i + 1])
                                : ir::Bool(apply_to_scalars(Operator::kEqual, leaf.value.scalar, left[i], right[i]));
      equal = i == 0 ? same : equal & same;
    }
  });
  return equal;
}

// A vector is a row on the left and a column on the right. ftransform() relies on the fixed pipeline summing in this
// order: the first product, then a fused multiply-add for each of the others.
template <typename Real>
Values multiply_matrices(const Values& left, const Values& right, size_t inner) {
  const size_t rows = component_count<Real>(left) / inner;
  return generate(rows * component_count<Real>(right) / inner, [&](size_t i) {
    const size_t column = i / rows;
    const size_t row = i % rows;
    Real sum = component<Real>(left, row) * component<Real>(right, column * inner);
    for (size_t k = 1; k < inner; ++k)
      sum = fma(component<Real>(left, k * rows + row), component<Real>(right, column * inner + k), sum);
    return sum;
  });
}

// From a scalar for the diagonal, or from another matrix and then the identity.
template <typename Real>
Values fill_matrix(ValueType target, ValueType source, const Values& values) {
  const Real diagonal = source.is_matrix() ? Real(1.0F) : component<Real>(values, 0);
  return generate(target.components(), [&](size_t i) {
    const size_t column = i / target.rows;
    const size_t row = i % target.rows;
    const bool covered = column < source.columns && row < source.rows;
    return covered ? component<Real>(values, column * source.rows + row) : row == column ? diagonal : Real();
  });
}

Values construct_values(const Expression& expression, std::span<const Values> operands) {
  const Type& type = *expression.type;
  Values result;
  result.reserve(type.words);
  const auto add = [&](const Values& part) { result.insert(result.end(), part.begin(), part.end()); };
  for (size_t i = 0; i < operands.size(); ++i) {
    const ScalarType from = expression.operands[i]->type->value.scalar;
    if (type.is_basic() && from != type.value.scalar) {
      add(convert_components(operands[i], from, type.value.scalar));
    } else {
      add(operands[i]);
    }
  }
  const Type& first = *expression.operands[0]->type;
  if (type.is_matrix() && operands.size() == 1 && !first.is_vector()) {
    return type.is_of(ScalarType::kDouble) ? fill_matrix<ir::Double>(type.value, first.value, result)
                                           : fill_matrix<ir::Float>(type.value, first.value, result);
  }
  // Repeats a lone scalar, or drops what is left over.
  for (size_t i = 0; result.size() < type.words; ++i) result.push_back(result[i]);
  result.resize(type.words);
  return result;
}

Values call_builtin_function(const Expression& call, std::span<const Values> operands) {
  if (call.builtin->whole != nullptr) return call.builtin->whole({call.operands, operands});
  Values result(call.type->words);
  for (size_t i = 0; i < result.size(); ++i) {
    std::array<ir::Value, 4> arguments;
    for (size_t k = 0; k < operands.size(); ++k) arguments[k] = operands[k][operands[k].size() == 1 ? 0 : i];
    result[i] = call.builtin->each(
        {call.operands[0]->type->value.scalar, arguments[0], arguments[1], arguments[2], arguments[3]});
  }
  return result;
}

ir::Value convert_word(ir::Value value, ScalarType from, ScalarType to) {
  using enum ScalarType;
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

ir::Double widen(ir::Value value, ScalarType from) {
  if (from == ScalarType::kBool) return select(ir::Bool(value), ir::Double(1.0), ir::Double(0.0));
  if (from == ScalarType::kFloat) return to_double(ir::Float(value));
  return from == ScalarType::kInt ? to_double(ir::Int(value)) : to_double(ir::Uint(value));
}

ir::Value narrow(ir::Double value, ScalarType to) {
  if (to == ScalarType::kBool) return value != 0.0;
  if (to == ScalarType::kFloat) return to_float(value);
  return to == ScalarType::kInt ? ir::Value(to_int(value)) : to_uint(value);
}

}  // namespace

Values constant_values(std::span<const uint32_t> words) {
  Values values(words.size());
  std::transform(words.begin(), words.end(), values.begin(), ir::Value::constant);
  return values;
}

Values convert_components(Values values, ScalarType from, ScalarType to) {
  if (from == to) return values;
  if (to == ScalarType::kDouble) return generate(values.size(), [&](size_t i) { return widen(values[i], from); });
  if (from == ScalarType::kDouble)
    return generate(values.size() / 2, [&](size_t i) { return narrow(component<ir::Double>(values, i), to); });
  return generate(values.size(), [&](size_t i) { return convert_word(values[i], from, to); });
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

Values apply_to_components(Operator op, ScalarType type, const Values& left, const Values& right) {
  const size_t words = std::max(left.size(), right.size());
  if (type != ScalarType::kDouble) {
    return generate(words, [&](size_t i) {
      return apply_to_scalars(op, type, component_or_scalar<ir::Value>(left, i),
                              component_or_scalar<ir::Value>(right, i));
    });
  }
  const auto at = component_or_scalar<ir::Double>;
  if (is_comparison(op))
    return generate(words / 2, [&](size_t i) { return apply_comparison(op, at(left, i), at(right, i)); });
  return generate(words / 2, [&](size_t i) { return apply_arithmetic(op, at(left, i), at(right, i)); });
}

Values evaluate_binary(Operator op, const Type& left_type, const Values& left, const Type& right_type,
                       const Values& right) {
  if (op == Operator::kEqual) return {all_scalars_equal(left_type, left, right)};
  if (op == Operator::kNotEqual) return {!all_scalars_equal(left_type, left, right)};
  if (op == Operator::kMultiply && (left_type.is_matrix() || right_type.is_matrix()) && !left_type.is_scalar() &&
      !right_type.is_scalar()) {
    return left_type.is_of(ScalarType::kDouble) ? multiply_matrices<ir::Double>(left, right, right_type.value.rows)
                                                : multiply_matrices<ir::Float>(left, right, right_type.value.rows);
  }
  return apply_to_components(op, left_type.value.scalar, left, right);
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
  if (expression.op == Operator::kNegate && expression.type->is_of(ScalarType::kDouble)) {
    return generate(operands[0].size() / 2, [&](size_t i) { return -component<ir::Double>(operands[0], i); });
  }
  const size_t width = expression.type->value.component_words();
  Values result(expression.type->words);
  for (size_t i = 0; i < result.size(); ++i) {
    if (expression.kind == ExpressionKind::kSwizzle) {
      result[i] = operands[0][expression.swizzle[i / width] * width + i % width];
    } else if (expression.kind == ExpressionKind::kUnary) {
      result[i] = apply_unary(expression.op, expression.type->value.scalar, operands[0][i]);
    } else {
      result[i] = select(ir::Bool(operands[0][0]), operands[1][i], operands[2][i]);
    }
  }
  return result;
}

}  // namespace penumbra::glsl
