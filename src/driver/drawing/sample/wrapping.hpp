// From a coordinate to texel indices and weights, along one axis (GL 4.6, section 8.14.2). Private to this layer.
#pragma once

#include "sample/texture_code.hpp"

namespace penumbra::sample {

struct Axis {
  pipeline::Wrap wrap;
  bool is_normalised;
  Int size;    // Of the level, at most 2^14.
  Int offset;  // In texels, within 2^7 of 0.
};

struct WrappedIndex {
  Int index;  // Always within the level.
  Bool is_border;
};

// The two texels that a linear filter mixes.
struct TexelPair {
  // Within the level, or -1 if the axis has a border. The second texel follows it in memory, if only as the margin.
  Int first;
  // Of the second texel: a float, or in fixed point the low byte of an integer.
  Value weight;
  std::array<Bool, 2> is_border;
};

WrappedIndex nearest_texel(const Axis& axis, Float coordinate);
// Lanes outside `is_linear` get the nearest texel, and no weight on the next.
TexelPair linear_texels(const Axis& axis, Float coordinate, Bool is_linear, bool in_fixed_point);

// For those who need each texel of a linear filter by itself: the first index, unwrapped but within 2^17 of 0.
Int first_linear_index(const Axis& axis, Float coordinate);
WrappedIndex wrap_index(const Axis& axis, Int index);

}  // namespace penumbra::sample
