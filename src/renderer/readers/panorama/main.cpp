// The program that reads panoramas. It is one of its own, so that models need not wait for OpenEXR to load.
#include <algorithm>
#include <cmath>

#include "readers/common/allowance.hpp"
#include "readers/panorama/panorama.hpp"
#include "readers/readers.hpp"
#include "scene/wire.hpp"

namespace penumbra::scene {
namespace {

PanoramaResampler resampler_for(int64_t width, int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxPanoramaSide) {
    fail("it is ", width, "x", height, "; each side must be from 1 to ", kMaxPanoramaSide);
  }
  allow_for_image(static_cast<size_t>(width * height));
  const glm::ivec2 size(width, height);
  return {size, glm::min(size, glm::ivec2(kKeptPanoramaWidth, kKeptPanoramaWidth / 2))};
}

Panorama read_panorama(Bytes file) {
  const std::string_view bytes = as_text(file);
  if (bytes.starts_with("#?")) return read_radiance(bytes);
  if (bytes.starts_with("v/1\x01")) return read_exr(bytes);
  if (bytes.starts_with("version https://git-lfs"))
    fail("it is only a Git LFS pointer; 'git lfs pull' fetches the file itself");
  fail("it is not a Radiance (.hdr) or OpenEXR (.exr) picture");
}

}  // namespace

PanoramaRows::PanoramaRows(int64_t width, int64_t height) : resampler_(resampler_for(width, height)) {}

void PanoramaRows::add(int row, std::span<glm::vec3> texels) {
  constexpr float kLargestHalf = 65504;
  constexpr float kBrightest = 1e20F;  // Sums of it still fit a float.
  for (glm::vec3& texel : texels) {
    for (int i = 0; i < 3; ++i)
      texel[i] = !(texel[i] > 0) ? 0 : std::isinf(texel[i]) ? kLargestHalf : std::min(texel[i], kBrightest);
  }
  resampler_.add_row(row, texels);
}

}  // namespace penumbra::scene

int main(int argc, char** argv) {
  using namespace penumbra::scene;
  return serve({argv, static_cast<size_t>(argc)},
               [](ModelFiles& files, Reply& reply) { reply.panorama = read_panorama(files.read_model()); });
}
