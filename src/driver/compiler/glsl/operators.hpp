// The operators of the language, and the precedence of the binary ones.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace penumbra::glsl {

enum class Operator : uint8_t {
  kMultiply,
  kDivide,
  kRemainder,
  kAdd,
  kSubtract,
  kShiftLeft,
  kShiftRight,
  kLess,
  kGreater,
  kLessEqual,
  kGreaterEqual,
  kEqual,
  kNotEqual,
  kBitAnd,
  kBitXor,
  kBitOr,
  kAnd,
  kXor,
  kOr,
  // Unary.
  kPlus,
  kNegate,
  kNot,
  kBitNot,
  kIncrement,
  kDecrement,
  kNone,  // Of a plain assignment.
};

std::optional<Operator> binary_operator(std::string_view text);
std::optional<Operator> unary_operator(std::string_view text);
// kNone for "=", kAdd for "+=".
std::optional<Operator> assignment_operator(std::string_view text);

// From 1 for || upwards; higher binds tighter.
int precedence(Operator binary);
std::string_view spelling(Operator op);

}  // namespace penumbra::glsl
