// Masks as runs.
#include "render/instance.hpp"

#include <algorithm>
#include <numeric>

#include "scene/error.hpp"

namespace penumbra::render {

std::vector<uint8_t> Mask::pixels(Resolution resolution, uint8_t inside) const {
  if (std::accumulate(runs.begin(), runs.end(), size_t{0}) != resolution.pixels())
    scene::fail("a mask does not have its picture's size");
  const size_t width = resolution.width;
  const size_t height = resolution.height;
  std::vector<uint8_t> values(resolution.pixels());
  size_t start = 0;
  for (size_t i = 0; i < runs.size(); start += runs[i++]) {
    size_t column = start / height;
    size_t row = start % height;
    for (size_t left = i % 2 * runs[i]; left > 0; --left) {
      values[row * width + column] = inside;
      if (++row < height) continue;
      row = 0;
      ++column;
    }
  }
  return values;
}

Mask mask_from_edges(MaskEdges edges, Resolution resolution) {
  std::ranges::sort(edges);
  const auto height = static_cast<uint32_t>(resolution.height);
  Mask mask;
  uint32_t top = height;
  uint32_t bottom = 0;
  uint32_t done = 0;
  for (size_t i = 0; i + 1 < edges.size(); i += 2) {
    const uint32_t length = edges[i + 1] - edges[i];
    top = std::min(top, edges[i] % height);
    bottom = std::max(bottom, edges[i] % height + length);
    mask.area += length;
    if (i > 0 && edges[i] == done) {
      mask.runs.back() += length;
    } else {
      mask.runs.insert(mask.runs.end(), {edges[i] - done, length});
    }
    done = edges[i + 1];
  }
  if (done < resolution.pixels()) mask.runs.push_back(static_cast<uint32_t>(resolution.pixels() - done));
  if (mask.area == 0) return mask;
  const uint32_t left = edges.front() / height;
  mask.box = {left, top, (done - 1) / height + 1 - left, bottom - top};
  return mask;
}

}  // namespace penumbra::render
