// GLSL's functions on the bits of integers and floats, built from the IR's primitives.
#pragma once

#include "ir/value.hpp"

namespace penumbra::ir {

Int bit_count(Uint x);
Int highest_bit(Uint x);  // -1 for 0.
Int lowest_bit(Uint x);   // Likewise.
Uint reverse_bits(Uint x);
// The field must lie within the word. It may be empty.
Uint extract_bits(Uint x, Int offset, Int count);
Int extract_bits(Int x, Int offset, Int count);
Uint insert_bits(Uint base, Uint field, Int offset, Int count);
// The upper half of the 64-bit product.
Uint multiply_high(Uint a, Uint b);
Int multiply_high(Int a, Int b);

template <class Real>
struct Scaled {
  Real significand;  // 0, or with a magnitude in [0.5, 1).
  Int exponent;
};

Scaled<Float> frexp(Float x);
Float ldexp(Float x, Int exponent);

}  // namespace penumbra::ir
