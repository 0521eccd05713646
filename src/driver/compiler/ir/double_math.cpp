#include "ir/double_math.hpp"

#include <limits>

namespace penumbra::ir {
namespace {

constexpr int kDoubleBias = 1023;
constexpr int kHighFractionBits = 20;

Double double_power_of_two(Int exponent) { return {Uint(), (exponent + kDoubleBias) << kHighFractionBits}; }

Int exponent_field(Double x) { return Int((x.high >> uint32_t{kHighFractionBits}) & 0x7FFU); }

}  // namespace

Double clamp(Double x, Double low, Double high) { return min(max(x, low), high); }
Double mix(Double a, Double b, Double share) { return fma(b, share, fma(-share, a, a)); }
Double fract(Double x) { return x - floor(x); }
Double mod(Double x, Double y) { return fma(-y, floor(x / y), x); }
Double sign(Double x) { return select(x > 0.0, Double(1.0), select(x < 0.0, Double(-1.0), Double(0.0))); }

Double smoothstep(Double low, Double high, Double x) {
  const Double t = clamp((x - low) / (high - low), 0.0, 1.0);
  return t * t * fma(t, -2.0, 3.0);
}

Double inverse_sqrt(Double x) { return 1.0 / sqrt(x); }
Bool is_nan(Double x) { return x != x; }  // NOLINT(misc-redundant-expression)
Bool is_inf(Double x) { return abs(x) == std::numeric_limits<double>::infinity(); }

Scaled<Double> frexp(Double x) {
  constexpr int kLift = 54;  // Makes any denormal number normal.
  const Bool is_tiny = exponent_field(x) == 0;
  const Double lifted = select(is_tiny, x * double_power_of_two(kLift), x);
  const Int field = exponent_field(lifted);
  const Bool is_zero = field == 0;
  return {{lifted.low, select(is_zero, lifted.high, (lifted.high & 0x800FFFFFU) | Double(0.5).high)},
          select(is_zero, Int(), field - select(is_tiny, Int(kDoubleBias - 1 + kLift), Int(kDoubleBias - 1)))};
}

Double ldexp(Double x, Int exponent) {
  for (int step = 0; step < 3; ++step) {
    const Int part = min(max(exponent, 1 - kDoubleBias), kDoubleBias);
    x = x * double_power_of_two(part);
    exponent = exponent - part;
  }
  return select(exponent_field(x) == 0, Double(Uint(), x.high & 0x80000000U), x);
}

}  // namespace penumbra::ir
