// The constant part of polygon offset (GL 4.6, section 14.6.5), for filled polygons and for their points and lines.
#pragma once

#include <algorithm>

#include "format/format.hpp"

namespace penumbra::pipeline {

// `units` times the least difference that the buffer keeps apart. For Format::kZ32F that depends on the depth, so the
// caller multiplies the result by the largest power of two that is not above the polygon's greatest depth.
//
// Depth is rounded as a float before it is a key, which could swallow a step of exactly that size, so the first unit
// is made a little larger.
template <class Real>
[[gnu::always_inline]] inline Real offset_by_units(format::Format depth_format, Real units) {
  constexpr Real kFloatStep = 0x1p-23;
  const Real first_unit = std::clamp<Real>(units, -1, 1);
  if (depth_format == format::Format::kZ32F) return (units + first_unit) * kFloatStep;
  return depth_format == format::Format::kZ16 ? units / 0xFFFF + first_unit * (2 * kFloatStep) : units * kFloatStep;
}

}  // namespace penumbra::pipeline
