// What operators, constructors and built-in functions compute. Given constants they give constants, so the checker's
// folding and lowering share one definition.
#pragma once

#include <span>

#include "glsl/operators.hpp"
#include "glsl/type.hpp"
#include "glsl/values.hpp"

namespace penumbra::glsl {

struct Expression;

Values constant_values(std::span<const uint32_t> words);

Values convert_components(Values values, ScalarType from, ScalarType to);

// On two scalars of `type`, which is not a double.
ir::Value apply_to_scalars(Operator op, ScalarType type, ir::Value a, ir::Value b);

// On each component of two vectors or matrices, of which either may be a scalar.
Values apply_to_components(Operator op, ScalarType type, const Values& left, const Values& right);

// The checker has made the operands' scalar types equal, but for a shift.
Values evaluate_binary(Operator op, const Type& left_type, const Values& left, const Type& right_type,
                       const Values& right);

// For kSwizzle, kUnary, kBinary, kConditional, kConstruct and kBuiltin. The values of a built-in function's out
// parameters follow its result.
Values evaluate(const Expression& expression, std::span<const Values> operands);

}  // namespace penumbra::glsl
