// Work on a picture's rows, on all cores.
#pragma once

#include <algorithm>

#include "base/tasks.hpp"
#include "render/camera.hpp"

namespace penumbra::render {

// Calls `visit(x, y, index)` for each pixel.
void for_each_pixel(Resolution resolution, const auto& visit) {
  constexpr int kRowsInJob = 32;
  parallel_for((resolution.height + kRowsInJob - 1) / kRowsInJob, [&](uint32_t job) {
    const int first = static_cast<int>(job) * kRowsInJob;
    for (int y = first; y < std::min(first + kRowsInJob, resolution.height); ++y) {
      const size_t row = static_cast<size_t>(y) * resolution.width;
      for (int x = 0; x < resolution.width; ++x) visit(x, y, row + x);
    }
  });
}

}  // namespace penumbra::render
