// Resampling with a box filter, which keeps the light of a sun that is one texel wide.
#include "scene/panorama.hpp"

#include <algorithm>

namespace penumbra::scene {

PanoramaResampler::PanoramaResampler(const glm::ivec2& from, const glm::ivec2& to)
    : columns_(overlaps(from.x, to.x)),
      rows_(overlaps(from.y, to.y)),
      result_{to.x, to.y, std::vector(static_cast<size_t>(to.x) * to.y, glm::vec3(0))} {}

std::vector<PanoramaResampler::Overlap> PanoramaResampler::overlaps(int from, int to) {
  // An old texel is `to` units long, and a new one `from`.
  std::vector<Overlap> found;
  for (int64_t start = 0; start < int64_t{from} * to;) {
    const int64_t end = std::min((start / to + 1) * to, (start / from + 1) * from);
    found.push_back({static_cast<int>(start / to), static_cast<int>(start / from),
                     static_cast<float>(end - start) / static_cast<float>(from)});
    start = end;
  }
  return found;
}

void PanoramaResampler::add_row(int row, std::span<const glm::vec3> texels) {
  narrowed_.assign(result_.width, glm::vec3(0));
  for (const Overlap& column : columns_) narrowed_[column.to] += texels[column.from] * column.share;
  for (const Overlap& overlap : std::ranges::equal_range(rows_, row, {}, &Overlap::from)) {
    glm::vec3* into = &result_.texels[overlap.to * narrowed_.size()];
    for (size_t x = 0; x < narrowed_.size(); ++x) into[x] += narrowed_[x] * overlap.share;
  }
}

Panorama resampled(const Panorama& panorama, int width, int height) {
  PanoramaResampler resampler({panorama.width, panorama.height}, {width, height});
  for (int row = 0; row < panorama.height; ++row)
    resampler.add_row(row,
                      std::span(panorama.texels).subspan(static_cast<size_t>(row) * panorama.width, panorama.width));
  return resampler.finish();
}

}  // namespace penumbra::scene
