#include "ir/bit_math.hpp"

namespace penumbra::ir {
namespace {

constexpr int kFloatBias = 127;
constexpr int kFloatFractionBits = 23;

Uint swap_fields(Uint x, uint32_t width, uint32_t low_fields) {
  return ((x >> width) & low_fields) | ((x & low_fields) << width);
}

template <class Integer>
Integer extracted_field(Integer x, Int offset, Int count) {
  return select(count == 0, Integer(), (x << Integer(32 - offset - count)) >> Integer(32 - count));
}

Float float_power_of_two(Int exponent) { return Float((exponent + kFloatBias) << kFloatFractionBits); }

}  // namespace

Int bit_count(Uint x) {
  const Uint pairs = x - ((x >> 1U) & 0x55555555U);
  const Uint nibbles = (pairs & 0x33333333U) + ((pairs >> 2U) & 0x33333333U);
  const Uint bytes = (nibbles + (nibbles >> 4U)) & 0x0F0F0F0FU;
  return Int((bytes * 0x01010101U) >> 24U);
}

// The exponent of the number as a float. With the bit below the highest cleared, rounding cannot raise it.
Int highest_bit(Uint x) {
  const Int exponent = (Int(to_float(Int(x & ~(x >> 1U)))) >> kFloatFractionBits) - kFloatBias;
  return select(Int(x) < 0, Int(31), max(exponent, -1));
}

Int lowest_bit(Uint x) { return highest_bit(x & -x); }

Uint reverse_bits(Uint x) {
  x = swap_fields(swap_fields(swap_fields(x, 1, 0x55555555U), 2, 0x33333333U), 4, 0x0F0F0F0FU);
  return swap_fields(swap_fields(x, 8, 0x00FF00FFU), 16, 0x0000FFFFU);
}

Uint extract_bits(Uint x, Int offset, Int count) { return extracted_field(x, offset, count); }
Int extract_bits(Int x, Int offset, Int count) { return extracted_field(x, offset, count); }

Uint insert_bits(Uint base, Uint field, Int offset, Int count) {
  const Uint mask = select(count == 0, Uint(), (Uint(~0U) >> Uint(32 - count)) << Uint(offset));
  return base ^ ((base ^ (field << Uint(offset))) & mask);
}

Uint multiply_high(Uint a, Uint b) {
  const Uint a_low = a & 0xFFFFU, a_high = a >> 16U, b_low = b & 0xFFFFU, b_high = b >> 16U;
  const Uint first = a_high * b_low + ((a_low * b_low) >> 16U);
  const Uint second = a_low * b_high + (first & 0xFFFFU);
  return a_high * b_high + (first >> 16U) + (second >> 16U);
}

Int multiply_high(Int a, Int b) { return Int(multiply_high(Uint(a), Uint(b))) - ((a >> 31) & b) - ((b >> 31) & a); }

Scaled<Float> frexp(Float x) {
  constexpr int kLift = 24;  // Makes any denormal number normal.
  const Bool is_tiny = abs(x) < float_power_of_two(1 - kFloatBias);
  const Uint bits(select(is_tiny, x * float_power_of_two(kLift), x));
  const Int field((bits >> uint32_t{kFloatFractionBits}) & 0xFFU);
  const Bool is_zero = field == 0;
  return {Float(select(is_zero, bits, (bits & 0x807FFFFFU) | Uint(Float(0.5F)))),
          select(is_zero, Int(), field - select(is_tiny, Int(kFloatBias - 1 + kLift), Int(kFloatBias - 1)))};
}

// In three steps, since the whole power may not be a float. A result that would be denormal is 0.
Float ldexp(Float x, Int exponent) {
  for (int step = 0; step < 3; ++step) {
    const Int part = min(max(exponent, 1 - kFloatBias), kFloatBias);
    x = x * float_power_of_two(part);
    exponent = exponent - part;
  }
  return select(abs(x) < float_power_of_two(1 - kFloatBias), Float(Uint(x) & 0x80000000U), x);
}

}  // namespace penumbra::ir
