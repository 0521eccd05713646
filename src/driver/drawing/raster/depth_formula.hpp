// The one formula for a sample's depth, for vectors in C++ and for values in the IR alike.
#pragma once

#include "resource/image_tiles.hpp"

namespace penumbra::raster {

// Never decreases along an axis whose slope is positive, so a rectangle's corners bound it exactly.
template <class Number, class Field, class Fma, class Clamp>
[[gnu::always_inline]] inline Number evaluate_depth(const resource::DepthPlaneOf<Field>& plane, Number x, Number y,
                                                    Fma fma, Clamp clamp) {
  const Number row = fma(Number(plane.slope_y), y - plane.anchor_y, Number(plane.anchor_z));
  return clamp(fma(Number(plane.slope_x), x - plane.anchor_x, row), Number(plane.lowest), Number(plane.highest));
}

}  // namespace penumbra::raster
