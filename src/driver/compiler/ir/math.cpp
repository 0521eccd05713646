// The polynomials are minimax fits of the relative error, rounded to float.
#include "ir/math.hpp"

#include <bit>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <numbers>

namespace penumbra::ir {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kPiRemainder = static_cast<float>(std::numbers::pi - kPi);
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kSmallestNormal = std::numeric_limits<float>::min();
// Adding this to a float below 2^22 rounds it to an integer, which the low bits of the sum then hold.
constexpr float kRounder = 0x1.8p23F;
constexpr uint32_t kSignBit = 1U << 31;

// Coefficients go from the highest power down.
Float horner(Float x, std::initializer_list<float> coefficients) {
  Float sum = *coefficients.begin();
  for (const float* next = coefficients.begin() + 1; next != coefficients.end(); ++next) sum = fma(sum, x, *next);
  return sum;
}

Float clamp_keeping_nan(Float x, Float low, Float high) {
  return Float(apply(Op::kMin, high, apply(Op::kMax, low, x)));
}

Float times_sign_of(Float x, Float source) { return Float(Uint(x) ^ (Uint(source) & kSignBit)); }

// sin(x - turns * pi), negated if the integer in `rounded` is odd.
Float reduced_sine(Float x, Float turns, Float rounded) {
  const Float r = fma(turns, -kPiRemainder, fma(turns, -kPi, x));
  const Float square = r * r;
  const Float sine = fma(r * square, horner(square, {2.60387128e-6F, -1.98087815e-4F, 0.00833306F, -0.166666597F}), r);
  return Float(Uint(clamp_keeping_nan(sine, -1.0F, 1.0F)) ^ (Uint(rounded) << 31U));
}

// asin(|x|) up to one half; beyond that, acos(|x|) / 2.
Float arc_kernel(Float x) {
  const Bool far = abs(x) > 0.5F;
  const Float square = select(far, fma(abs(x), -0.5F, 0.5F), x * x);
  const Float root = select(far, sqrt(square), abs(x));
  return fma(root * square, horner(square, {0.0422185659F, 0.0241475999F, 0.0454770997F, 0.0749524161F, 0.166667536F}),
             root);
}

Float atan_up_to_one(Float x) {
  const Float square = x * x;
  return fma(x * square,
             horner(square, {-0.00482253172F, 0.0247340538F, -0.0602031164F, 0.0996847227F, -0.140413269F, 0.199742138F,
                             -0.333323926F}),
             x);
}

// For finite, positive, normal x.
Float plain_log2(Float x) {
  const Int exponent = (Int(x) - Int(Float(std::numbers::sqrt2_v<float> / 2))) >> 23;
  const Float offset = Float(Int(x) - (exponent << 23)) - 1.0F;
  return fma(offset,
             horner(offset, {-0.145811617F, 0.234042332F, -0.24887687F, 0.287098706F, -0.360239625F, 0.480923235F,
                             -0.721352816F, 1.4426949F}),
             to_float(exponent));
}

Float log_of_one_plus(Float x) {
  const Float sum = x + 1.0F;
  return log(sum) + select(sum < 2.0F, (x - (sum - 1.0F)) / sum, Float(0.0F));
}

Float integer_power(Float x, unsigned exponent) {
  Float power = x;
  for (int bit = std::bit_width(exponent) - 2; bit >= 0; --bit) {
    power = power * power;
    if ((exponent >> bit) & 1) power = power * x;
  }
  return power;
}

// Rounding the argument of exp2 would cost an ulp for each unit of x, so what it loses is put back. As in GLSL's
// definitions of sinh and cosh, it overflows where exp does.
Float half_exp_of_magnitude(Float x) {
  constexpr float kLog2e = std::numbers::log2e_v<float>;
  constexpr auto kLog2eRest = static_cast<float>(std::numbers::log2e - kLog2e);
  const Float magnitude = clamp_keeping_nan(abs(x), 0.0F, 100.0F);
  const Float power = fma(magnitude, kLog2e, 0.0F);
  const Float lost = fma(magnitude, kLog2eRest, fma(magnitude, kLog2e, -power));
  return fma(exp2(power), fma(lost, 0.5F * std::numbers::ln2_v<float>, 0.5F), 0.0F);
}

}  // namespace

Float clamp(Float x, Float low, Float high) { return min(max(x, low), high); }
Float saturate(Float x) { return clamp(x, 0.0F, 1.0F); }
Float mix(Float a, Float b, Float share) { return fma(b, share, fma(-share, a, a)); }
// The difference is kept from fusing with a product in x, which could make it negative.
Float fract(Float x) { return fma(floor(x), -1.0F, x); }
Float mod(Float x, Float y) { return fma(-y, floor(x / y), x); }
Float sign(Float x) { return select(x > 0.0F, Float(1.0F), select(x < 0.0F, Float(-1.0F), Float(0.0F))); }

Float smoothstep(Float low, Float high, Float x) {
  const Float t = saturate((x - low) / (high - low));
  return t * t * fma(t, -2.0F, 3.0F);
}

Float inverse_sqrt(Float x) { return 1.0F / sqrt(x); }
Bool is_nan(Float x) { return Int(abs(x)) > Int(Float(kInfinity)); }
Bool is_inf(Float x) { return abs(x) == kInfinity; }

Float sin(Float x) {
  const Float rounded = fma(x, std::numbers::inv_pi_v<float>, kRounder);
  return reduced_sine(x, rounded - kRounder, rounded);
}

Float cos(Float x) {
  const Float rounded = fma(x, std::numbers::inv_pi_v<float>, 0.5F) + kRounder;
  return reduced_sine(x, (rounded - kRounder) - 0.5F, rounded);
}

Float tan(Float x) { return sin(x) / cos(x); }

Float asin(Float x) {
  const Float arc = arc_kernel(x);
  return times_sign_of(select(abs(x) > 0.5F, fma(arc, -2.0F, kPi / 2), arc), x);
}

Float acos(Float x) {
  const Float arc = times_sign_of(arc_kernel(x), x);
  return select(abs(x) > 0.5F, fma(arc, 2.0F, select(x < 0.0F, Float(kPi), Float(0.0F))), kPi / 2 - arc);
}

Float atan(Float x) {
  const Bool steep = abs(x) > 1.0F;
  const Float arc = atan_up_to_one(select(steep, 1.0F / abs(x), abs(x)));
  return times_sign_of(select(steep, kPi / 2 - arc, arc), x);
}

Float atan2(Float y, Float x) {
  const Bool steep = abs(y) > abs(x);
  const Float shorter = select(steep, abs(x), abs(y));
  const Float longer = select(steep, abs(y), abs(x));
  // 0 / 0 counts as 0, and infinity / infinity as 1.
  const Float arc = atan_up_to_one(select(shorter == longer, to_float(longer > 0.0F), shorter / longer));
  const Float in_quadrant = select(steep, kPi / 2 - arc, arc);
  return times_sign_of(select(x < 0.0F, kPi - in_quadrant, in_quadrant), y);
}

Float exp2(Float x) {
  const Float bounded = clamp_keeping_nan(x, -127.0F, 128.0F);
  const Float rounded = bounded + kRounder;
  const Float mantissa = horner(bounded - (rounded - kRounder),
                                {0.00132647273F, 0.00967151299F, 0.0555073358F, 0.240222424F, 0.693147004F, 1.0F});
  return Float(Int(mantissa) + (Int(rounded) << 23));
}

Float exp(Float x) { return exp2(x * std::numbers::log2e_v<float>); }

Float log2(Float x) {
  const Float at_or_below_zero = select(x < 0.0F, Float(std::numeric_limits<float>::quiet_NaN()), Float(-kInfinity));
  return select(x < kSmallestNormal, at_or_below_zero, select(x < kInfinity, plain_log2(x), x));
}

Float log(Float x) { return log2(x) * std::numbers::ln2_v<float>; }

Float pow(Float x, Float y) {
  if (y.is_constant()) {
    const auto exponent = std::bit_cast<float>(y.bits());
    if (exponent == 0.0F) return 1.0F;
    if (exponent == 0.5F) return sqrt(select(x < 0.0F, Float(0.0F), x));
    if (exponent >= 1.0F && exponent <= 128.0F && exponent == std::floor(exponent)) {
      // High powers of small numbers would be denormal, and those are slow on some CPUs.
      const Float base = exponent > 4.0F ? select(x < exp2(-120.0F / y), Float(0.0F), x) : x;
      return integer_power(base, static_cast<unsigned>(exponent));
    }
  }
  // Finite at 0, so that pow(0, 0) is 1 as lighting needs.
  return exp2(y * select(x < kSmallestNormal, Float(-1e30F), select(x < kInfinity, plain_log2(x), x)));
}

Float sinh(Float x) {
  const Float square = x * x;
  const Float series = fma(x * square, horner(square, {1.0F / 362880, 1.0F / 5040, 1.0F / 120, 1.0F / 6}), x);
  const Float half = half_exp_of_magnitude(x);
  return select(abs(x) < 1.0F, series, times_sign_of(half - 0.25F / half, x));
}

Float cosh(Float x) {
  const Float half = half_exp_of_magnitude(x);
  return half + 0.25F / half;
}

Float tanh(Float x) {
  const Float square = x * x;
  const Float series = fma(x * square, horner(square, {62.0F / 2835, -17.0F / 315, 2.0F / 15, -1.0F / 3}), x);
  const Float far = 1.0F - 2.0F / (exp2(abs(x) * (2 * std::numbers::log2e_v<float>)) + 1.0F);
  return select(abs(x) < 0.3F, series, times_sign_of(far, x));
}

Float asinh(Float x) {
  const Float near = log_of_one_plus(abs(x) + x * x / (sqrt(fma(x, x, 1.0F)) + 1.0F));
  return times_sign_of(select(abs(x) > 1e9F, log(abs(x)) + std::numbers::ln2_v<float>, near), x);
}

Float acosh(Float x) {
  const Float above = x - 1.0F;
  return select(x > 1e9F, log(x) + std::numbers::ln2_v<float>, log_of_one_plus(above + sqrt(above) * sqrt(x + 1.0F)));
}

Float atanh(Float x) { return times_sign_of(0.5F * log_of_one_plus(2.0F * abs(x) / (1.0F - abs(x))), x); }

// All NaNs become one, since their bits depend on the CPU that made them.
Uint pack_half(Float x) { return select(is_nan(x), Uint(0x7E00U), Uint(apply(Op::kFloatToHalf, x))); }

Float unpack_half(Uint bits) { return Float(apply(Op::kHalfToFloat, bits)); }

}  // namespace penumbra::ir
