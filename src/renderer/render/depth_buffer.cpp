// A Z-buffer stores a value that is linear in 1 / distance, or in distance if the camera is orthographic.
#include "render/depth_buffer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace penumbra::render {

int fixed_point_bits(DepthBuffer buffer) {
  switch (buffer) {
    case DepthBuffer::kZ8:
      return 8;
    case DepthBuffer::kZ16:
      return 16;
    case DepthBuffer::kZ24:
    case DepthBuffer::kW:
      return 24;
    case DepthBuffer::kZ32:
      return 32;
    default:
      return 0;
  }
}

ClipDepth clip_depth(const DepthRange& range) {
  const auto [at_zero, at_one] =
      is_reversed(range.buffer) ? std::pair(range.far, range.near) : std::pair(range.near, range.far);
  const double scale = (range.orthographic ? 1 : at_one) / (at_one - at_zero);
  return {scale, -scale * at_zero};
}

DepthDecoder::DepthDecoder(const DepthRange& range)
    : reciprocal(!range.orthographic && range.buffer != DepthBuffer::kW) {
  const double near = reciprocal ? 1 / range.near : range.near;
  const double far = reciprocal ? 1 / range.far : range.far;
  at_zero = is_reversed(range.buffer) ? far : near;
  slope = is_reversed(range.buffer) ? near - far : far - near;
}

double depth_step(const DepthRange& range, double distance) {
  const DepthDecoder decoder(range);
  const double stored = ((decoder.reciprocal ? 1 / distance : distance) - decoder.at_zero) / decoder.slope;
  const int bits = fixed_point_bits(range.buffer);
  const float rounded =
      std::clamp(static_cast<float>(stored), std::numeric_limits<float>::min(), std::nextafter(1.0F, 0.0F));
  const double stored_step =
      bits > 0 ? 1 / (std::ldexp(1.0, bits) - 1) : double{std::nextafter(rounded, 2.0F)} - rounded;
  return stored_step * std::abs(decoder.slope) * (decoder.reciprocal ? distance * distance : 1);
}

std::optional<double> near_that_resolves(DepthRange range, double distance, double gap) {
  const auto resolves = [&](double near) {
    range.near = near;
    return depth_step(range, distance) <= gap;
  };
  double fails = distance * 1e-12;
  double works = distance * (1 - 1e-6);
  if (resolves(fails)) return 0;
  if (!resolves(works)) return std::nullopt;
  while (works > fails * (1 + 1e-9)) {
    const double middle = std::sqrt(fails) * std::sqrt(works);
    (resolves(middle) ? works : fails) = middle;
  }
  return works;
}

}  // namespace penumbra::render
