// What a pass draws into.
#pragma once

#include <array>

#include "ir/slots.hpp"
#include "resource/image.hpp"

namespace penumbra::pipeline {

// Any image may be null, or larger than the target. All have the same number of samples.
struct Target {
  std::array<resource::ImageLayer, ir::kDrawBuffers> colors;  // By draw buffer.
  resource::ImageLayer depth;
  resource::ImageLayer stencil;
  int width = 0;
  int height = 0;
  int layers = 1;  // More if layered; they count from each image's `layer`.
  int samples = 1;

  bool operator==(const Target&) const = default;
};

inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;

// From the pixel's lower left corner, in subpixels.
struct SamplePosition {
  int x, y;
};

// The standard positions, for 1, 2, 4 or 8 samples.
constexpr SamplePosition sample_position(int samples, int index) {
  // In sixteenths of a pixel. The four patterns follow each other, so that of n samples starts at n - 1.
  constexpr std::array<SamplePosition, 15> kSixteenths{{{8, 8},
                                                        {12, 12},
                                                        {4, 4},
                                                        {6, 2},
                                                        {14, 6},
                                                        {2, 10},
                                                        {10, 14},
                                                        {9, 5},
                                                        {7, 11},
                                                        {13, 9},
                                                        {5, 3},
                                                        {3, 13},
                                                        {1, 7},
                                                        {11, 15},
                                                        {15, 1}}};
  const SamplePosition position = kSixteenths[samples - 1 + index];
  return {position.x * kSubpixels / 16, position.y * kSubpixels / 16};
}

}  // namespace penumbra::pipeline
