#include "ir/double.hpp"

#include "base/float_environment.hpp"
#include "ir/builder.hpp"

namespace penumbra::ir {
namespace {

constexpr uint32_t kSignOfDouble = 1U << 31;

// Not inlined, so that the arithmetic stays inside its caller's FloatEnvironment.
[[gnu::noinline]] uint64_t evaluate_apart(DoubleOp op, const std::array<uint64_t, 3>& operands) {
  return evaluate(op, operands[0], operands[1], operands[2]);
}

Double operate(DoubleOp op, Double a, Double b = {}, Double c = {}) {
  for (const Value word : {a.low, a.high, b.low, b.high, c.low, c.high})
    if (!word.is_constant()) return static_cast<Builder*>(word.maker())->compute(op, a, b, c);
  const auto bits = [](Double number) { return number.low.bits() | uint64_t{number.high.bits()} << 32; };
  const uint64_t result = fold(op, {bits(a), bits(b), bits(c)});
  return {Uint(static_cast<uint32_t>(result)), Uint(static_cast<uint32_t>(result >> 32))};
}

}  // namespace

uint64_t fold(DoubleOp op, const std::array<uint64_t, 3>& operands) {
  const FloatEnvironment environment;
  return evaluate_apart(op, operands);
}

Double operator+(Double a, Double b) { return operate(DoubleOp::kAdd, a, b); }
Double operator-(Double a, Double b) { return a + -b; }
Double operator*(Double a, Double b) { return operate(DoubleOp::kMultiply, a, b); }
Double operator/(Double a, Double b) { return operate(DoubleOp::kDivide, a, b); }
Double operator-(Double a) { return {a.low, a.high ^ kSignOfDouble}; }
Bool operator<(Double a, Double b) { return operate(DoubleOp::kLess, a, b).low != 0U; }
Bool operator<=(Double a, Double b) { return operate(DoubleOp::kLessEqual, a, b).low != 0U; }
Bool operator>(Double a, Double b) { return b < a; }
Bool operator>=(Double a, Double b) { return b <= a; }
Bool operator==(Double a, Double b) { return operate(DoubleOp::kEqual, a, b).low != 0U; }
Bool operator!=(Double a, Double b) { return !(a == b); }
Double fma(Double a, Double b, Double c) { return operate(DoubleOp::kFma, a, b, c); }
Double min(Double a, Double b) { return select(a < b, a, b); }
Double max(Double a, Double b) { return select(a > b, a, b); }
Double abs(Double a) { return {a.low, a.high & ~kSignOfDouble}; }
Double sqrt(Double a) { return operate(DoubleOp::kSqrt, a); }
Double floor(Double a) { return operate(DoubleOp::kFloor, a); }
Double ceil(Double a) { return -floor(-a); }
Double round_even(Double a) { return operate(DoubleOp::kRoundEven, a); }

Double trunc(Double a) {
  const Double magnitude = floor(abs(a));
  return {magnitude.low, magnitude.high | (a.high & kSignOfDouble)};
}

Double select(Bool condition, Double if_true, Double if_false) {
  return {select(condition, if_true.low, if_false.low), select(condition, if_true.high, if_false.high)};
}

Double to_double(Float a) { return operate(DoubleOp::kFromFloat, {a, {}}); }
Double to_double(Int a) { return operate(DoubleOp::kFromInt, {a, {}}); }
Double to_double(Uint a) { return operate(DoubleOp::kFromUint, {a, {}}); }
Float to_float(Double a) { return Float(operate(DoubleOp::kToFloat, a).low); }
Int to_int(Double a) { return Int(to_uint(a)); }
Uint to_uint(Double a) { return operate(DoubleOp::kToInteger, a).low; }

}  // namespace penumbra::ir
