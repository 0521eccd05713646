// Doubles in a shader, each a pair of words. As with Float, operations on constants give constants and need no builder.
// Every result is correctly rounded, and nothing is fused.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "ir/value.hpp"

namespace penumbra::ir {

struct Double {
  Uint low, high;

  Double() = default;
  Double(Value low, Value high) : low(low), high(high) {}
  // NOLINTNEXTLINE(google-explicit-constructor): constants mix with values.
  Double(double number)
      : low(static_cast<uint32_t>(std::bit_cast<uint64_t>(number))),
        high(static_cast<uint32_t>(std::bit_cast<uint64_t>(number) >> 32)) {}
};

Double operator+(Double a, Double b);
Double operator-(Double a, Double b);
Double operator*(Double a, Double b);
Double operator/(Double a, Double b);
Double operator-(Double a);
Bool operator<(Double a, Double b);
Bool operator<=(Double a, Double b);
Bool operator>(Double a, Double b);
Bool operator>=(Double a, Double b);
Bool operator==(Double a, Double b);
Bool operator!=(Double a, Double b);
Double fma(Double a, Double b, Double c);
Double min(Double a, Double b);  // b if either is NaN.
Double max(Double a, Double b);
Double abs(Double a);
Double sqrt(Double a);
Double floor(Double a);
Double ceil(Double a);
Double trunc(Double a);
Double round_even(Double a);
Double select(Bool condition, Double if_true, Double if_false);

Double to_double(Float a);
Double to_double(Int a);
Double to_double(Uint a);
Float to_float(Double a);
// Towards zero, and modulo 2^32. NaN and what is beyond 2^63 give 0.
Int to_int(Double a);
Uint to_uint(Double a);

// The `detail` of Op::kDouble. An operand or result that is not a double lies in the low word.
// clang-format off
enum class DoubleOp : uint8_t {
  kAdd, kMultiply, kDivide, kLess, kLessEqual, kEqual, kFma,
  kSqrt, kFloor, kRoundEven, kFromFloat, kFromInt, kFromUint, kToFloat, kToInteger,
};
// clang-format on
inline constexpr int kDoubleOps = static_cast<int>(DoubleOp::kToInteger) + 1;

constexpr int operand_count(DoubleOp op) { return op < DoubleOp::kFma ? 2 : op == DoubleOp::kFma ? 3 : 1; }

// The one definition of these operations. Call it inside a FloatEnvironment.
[[gnu::always_inline]] inline uint64_t evaluate(DoubleOp op, uint64_t a, uint64_t b, uint64_t c) {
  // CPUs differ in which NaN they give, and the words of a double are there for a shader to see.
  const auto bits = [](double number) { return number == number ? std::bit_cast<uint64_t>(number) : 0xFFFULL << 51; };
  const auto x = std::bit_cast<double>(a), y = std::bit_cast<double>(b);
  const auto word = static_cast<uint32_t>(a);
  switch (op) {
      // clang-format off
    case DoubleOp::kAdd: return bits(x + y);
    case DoubleOp::kMultiply: return bits(x * y);
    case DoubleOp::kDivide: return bits(x / y);
    case DoubleOp::kLess: return x < y;
    case DoubleOp::kLessEqual: return x <= y;
    case DoubleOp::kEqual: return x == y;
    case DoubleOp::kFma: return bits(__builtin_fma(x, y, std::bit_cast<double>(c)));
    case DoubleOp::kSqrt: return bits(__builtin_sqrt(x));
    case DoubleOp::kFloor: return bits(__builtin_floor(x));
    case DoubleOp::kRoundEven: return bits(__builtin_nearbyint(x));
    case DoubleOp::kFromFloat: return bits(std::bit_cast<float>(word));
    case DoubleOp::kFromInt: return bits(static_cast<int32_t>(word));
    case DoubleOp::kFromUint: return bits(word);
    case DoubleOp::kToFloat: return std::bit_cast<uint32_t>(static_cast<float>(x));
    case DoubleOp::kToInteger: return __builtin_fabs(x) < 0x1p63 ? static_cast<uint32_t>(static_cast<int64_t>(x)) : 0;
      // clang-format on
  }
  return 0;
}

// On constants, whatever the thread's floating-point environment.
uint64_t fold(DoubleOp op, const std::array<uint64_t, 3>& operands);

}  // namespace penumbra::ir
