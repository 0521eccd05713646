// The arithmetic of depth buffers: what each kind stores for a distance, and how finely.
#pragma once

#include <optional>

#include "render/options.hpp"

namespace penumbra::render {

struct DepthRange {
  DepthBuffer buffer = DepthBuffer::kReversed;
  bool orthographic = false;
  double near = 0;
  double far = 0;
};

// Whether nearer surfaces store greater values. `none` records distances as `reversed` does, but never compares them.
constexpr bool is_reversed(DepthBuffer buffer) {
  return buffer == DepthBuffer::kReversed || buffer == DepthBuffer::kNone;
}

// 0 for floating point.
int fixed_point_bits(DepthBuffer buffer);

// Clip-space z is `scale * distance + offset`, in a clip volume from 0 to w.
struct ClipDepth {
  double scale;
  double offset;
};
ClipDepth clip_depth(const DepthRange& range);

// The distance that a stored value from 0 to 1 stands for.
struct DepthDecoder {
  explicit DepthDecoder(const DepthRange& range);
  double operator()(double stored) const {
    const double value = at_zero + stored * slope;
    return reciprocal ? 1 / value : value;
  }

  bool reciprocal;
  double at_zero;
  double slope;
};

// The distance between neighbouring stored values there, if all arithmetic before the buffer were exact.
double depth_step(const DepthRange& range, double distance);

// The smallest near distance at which the step at `distance` is at most `gap`: 0 if any will do, nothing if none.
std::optional<double> near_that_resolves(DepthRange range, double distance, double gap);

}  // namespace penumbra::render
