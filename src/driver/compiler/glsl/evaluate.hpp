// What operators, constructors and built-in functions compute. Given constants they give constants, so the checker's
// folding and lowering share one definition.
#pragma once

#include <span>
#include <vector>

#include "glsl/operators.hpp"
#include "glsl/type.hpp"
#include "ir/value.hpp"

namespace penumbra::glsl {

struct Expression;

// The scalars of one value.
using Values = std::vector<ir::Value>;

Values constant_values(std::span<const uint32_t> words);

ir::Value convert_scalar(ir::Value value, ScalarType from, ScalarType to);

// On two scalars of `type`.
ir::Value apply_to_scalars(Operator op, ScalarType type, ir::Value a, ir::Value b);

// The checker has made the operands' scalar types equal, but for a shift.
Values evaluate_binary(Operator op, const Type& left_type, const Values& left, const Type& right_type,
                       const Values& right);

// For kSwizzle, kUnary, kBinary, kConditional, kConstruct and kBuiltin. The values of a built-in function's out
// parameter follow its result.
Values evaluate(const Expression& expression, std::span<const Values> operands);

}  // namespace penumbra::glsl
