// The shaders of the scenes. Varyings 0 to 3 are attribute 1; the next two depend on the vertex's and instance's
// numbers.
#pragma once

#include <memory>

#include "pipeline/draw.hpp"

namespace penumbra::reference {

// clang-format off
enum class Placing {
  kAsGiven,
  kByMatrix,   // Of the position plus attribute 2.
  kWarped,     // Then through products, a quotient and a choice, which no matrix could do.
};
enum class Shading { kColor, kNone, kDiscard, kOwnDepth, kDerivatives, kFragCoord, kPrimitiveId, kPointCoord };
// clang-format on
inline constexpr int kPlacings = 3, kShadings = 8;

std::shared_ptr<pipeline::Shaders> make_shaders(Placing placing, Shading shading);

}  // namespace penumbra::reference
