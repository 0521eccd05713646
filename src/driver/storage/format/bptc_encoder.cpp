// Encodes BC7 and BC6H, in the mode of each that has one line of sixteen colours and the finest end points.
#include <algorithm>
#include <cstdint>

#include "format/wide_blocks.hpp"

namespace penumbra::format {
namespace {

using Point = std::array<int64_t, 4>;
using Points = std::array<Point, 16>;

class BitWriter {
 public:
  void put(int64_t value, int count) {
    bits_ |= WideBlock{static_cast<uint32_t>(value) & ((1U << count) - 1)} << next_;
    next_ += count;
  }
  [[nodiscard]] WideBlock bits() const { return bits_; }

 private:
  WideBlock bits_ = 0;
  int next_ = 0;
};

// The product of (a - origin) and (b - origin).
int64_t dot_from(const Point& origin, const Point& a, const Point& b) {
  int64_t sum = 0;
  for (size_t channel = 0; channel < 4; ++channel)
    sum += (a[channel] - origin[channel]) * (b[channel] - origin[channel]);
  return sum;
}

// The line between the two points that lie furthest apart, and each point's place on it from 0 to 15.
struct FittedLine {
  explicit FittedLine(const Points& points) : ends{points[0], points[0]} {
    int64_t squared_length = 0;
    for (size_t a = 0; a < points.size(); ++a) {
      for (size_t b = 0; b < a; ++b) {
        const int64_t distance = dot_from(points[a], points[b], points[b]);
        if (distance > squared_length) squared_length = distance, ends = {points[a], points[b]};
      }
    }
    if (squared_length == 0) return;
    for (size_t i = 0; i < points.size(); ++i)
      indices[i] = std::clamp<int64_t>(
          (dot_from(ends[0], points[i], ends[1]) * 15 + squared_length / 2) / squared_length, 0, 15);
    if (indices[0] < 8) return;  // The first index has no top bit.
    std::swap(ends[0], ends[1]);
    for (int64_t& index : indices) index = 15 - index;
  }

  WideBlock finish(BitWriter& writer) const {
    for (size_t i = 0; i < indices.size(); ++i) writer.put(indices[i], i == 0 ? 3 : 4);
    return writer.bits();
  }

  std::array<Point, 2> ends;
  std::array<int64_t, 16> indices{};
};

}  // namespace

WideBlock encode_bptc(const ColorBlock& texels) {
  Points points;
  for (size_t i = 0; i < points.size(); ++i) std::ranges::copy(texels[i], points[i].begin());
  const FittedLine line(points);
  BitWriter writer;
  writer.put(1 << 6, 7);
  for (size_t channel = 0; channel < 4; ++channel) {
    for (const Point& end : line.ends) writer.put(end[channel] >> 1, 7);
  }
  // An end point's channels share their lowest bit. Alpha decides it, so that what is opaque stays so.
  for (const Point& end : line.ends) writer.put(end[3], 1);
  return line.finish(writer);
}

WideBlock encode_bptc_float(const HalfBlock& texels, bool is_signed) {
  constexpr int kLargestHalf = 0x7BFF;
  Points points{};
  for (size_t i = 0; i < points.size(); ++i) {
    for (size_t channel = 0; channel < 3; ++channel) {
      const int size = std::min(texels[i][channel] & 0x7FFF, kLargestHalf);
      points[i][channel] = (texels[i][channel] & 0x8000) == 0 ? size : is_signed ? -size : 0;
    }
  }
  const FittedLine line(points);
  BitWriter writer;
  writer.put(3, 5);
  for (const Point& end : line.ends) {
    for (size_t channel = 0; channel < 3; ++channel) writer.put(end[channel] / (is_signed ? 62 : 31), 10);
  }
  return line.finish(writer);
}

}  // namespace penumbra::format
