// Those functions of math.hpp and bit_math.hpp that GLSL also has for doubles.
#pragma once

#include "ir/bit_math.hpp"
#include "ir/double.hpp"

namespace penumbra::ir {

Double clamp(Double x, Double low, Double high);
Double mix(Double a, Double b, Double share);
Double fract(Double x);
Double mod(Double x, Double y);
Double sign(Double x);
Double smoothstep(Double low, Double high, Double x);
Double inverse_sqrt(Double x);
Bool is_nan(Double x);
Bool is_inf(Double x);
Scaled<Double> frexp(Double x);
Double ldexp(Double x, Int exponent);

}  // namespace penumbra::ir
