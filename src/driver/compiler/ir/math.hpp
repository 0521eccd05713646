// GLSL's mathematical functions, built from the IR's primitives. docs/shader-maths.md states their errors.
#pragma once

#include "ir/value.hpp"

namespace penumbra::ir {

Float clamp(Float x, Float low, Float high);  // NaN gives `low`.
Float saturate(Float x);
Float mix(Float a, Float b, Float share);  // Exact at 0 and 1.
Float fract(Float x);
Float mod(Float x, Float y);
Float sign(Float x);
Float smoothstep(Float low, Float high, Float x);
Float inverse_sqrt(Float x);
Bool is_nan(Float x);
Bool is_inf(Float x);

Float sin(Float x);
Float cos(Float x);
Float tan(Float x);
Float asin(Float x);
Float acos(Float x);
Float atan(Float x);
Float atan2(Float y, Float x);

Float exp(Float x);
Float exp2(Float x);
Float log(Float x);
Float log2(Float x);
Float pow(Float x, Float y);

Float sinh(Float x);
Float cosh(Float x);
Float tanh(Float x);
Float asinh(Float x);
Float acosh(Float x);
Float atanh(Float x);

Uint pack_half(Float x);       // To nearest even, in the low 16 bits.
Float unpack_half(Uint bits);  // From the low 16 bits.

}  // namespace penumbra::ir
