// Filters the texels around a point, within a level and between two. Private to this layer.
#pragma once

#include "sample/cube.hpp"
#include "sample/texture_code.hpp"

namespace penumbra::sample {

// Where and how to filter, in each lane.
struct Probe {
  Vector3 coordinates;  // On a cube, the direction.
  Int layer;            // In range.
  Int lod;              // With kFractionBits, and within the descriptor's limits.
  Value reference_key;  // Of a comparison.
  std::array<Int, 3> offset;
  Bool lanes;  // Others may get anything.
};

// RGBA before the swizzle. Depth, or the share of comparisons that pass, is in R.
Words filter(const TextureCode& texture, const Probe& probe);

// One channel of the four texels that a linear filter would mix at the base level, or their comparisons, in the order
// of textureGather.
Words gather_channel(const TextureCode& texture, const Probe& probe, int channel);

// 1 where the comparison passes, and 0 elsewhere.
Float compare_key(const TextureCode& texture, Value reference_key, Value key);

}  // namespace penumbra::sample
