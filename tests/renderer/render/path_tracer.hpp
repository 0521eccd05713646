// Light followed from the eye through every bounce, on Embree. It shares no shading with the renderer.
#pragma once

#include <filesystem>

#include "render/rays.hpp"

namespace penumbra::render_test {

// The radiance that arrives from a direction.
using Sky = std::function<glm::dvec3(const glm::dvec3&)>;

// A Radiance file of a sky, for as long as it lives.
class SkyFile {
 public:
  explicit SkyFile(const Sky& sky, int width = 32);
  SkyFile(const SkyFile&) = delete;
  SkyFile& operator=(const SkyFile&) = delete;
  ~SkyFile();

  [[nodiscard]] std::string path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// The share of the sky that a point sees, weighted by the cosine.
double traced_occlusion(const Rays& rays, const Hit& hit, int samples);

// For each pixel, or 0 where nothing is hit. Every surface has glTF's material with that colour, metalness and
// roughness.
std::vector<glm::dvec3> trace_paths(const Scene& scene, const scene::Material& material, const Camera& camera,
                                    render::Resolution size, const Sky& sky, int samples);

}  // namespace penumbra::render_test
