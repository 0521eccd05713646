// What is really there, by Embree. It shares no camera arithmetic with the renderer.
#pragma once

#include <embree3/rtcore.h>

#include <functional>

#include "render/stage.hpp"

namespace penumbra::render_test {

struct Hit {
  uint32_t id = 0;  // 0 for nothing.
  double depth = 0;
  glm::dvec3 position{0};
  glm::dvec3 normal{0};  // The triangle's, towards the ray.
};

class Rays {
 public:
  explicit Rays(const Scene& scene);
  Rays(const Rays&) = delete;
  Rays& operator=(const Rays&) = delete;
  ~Rays();

  // Through each pixel's centre, top row first.
  [[nodiscard]] std::vector<Hit> trace(const Camera& camera, render::Resolution size) const;
  [[nodiscard]] bool reaches(const Hit& from, const scene::Light& light) const;
  // Its depth is the multiple of `direction` that leads to it.
  [[nodiscard]] Hit first_hit(const glm::dvec3& origin, const glm::dvec3& direction) const;

 private:
  std::shared_ptr<const scene::Snapshot> snapshot_;
  RTCDevice device_ = rtcNewDevice("threads=1");
  RTCScene scene_ = rtcNewScene(device_);
};

// Whether each pixel is more than `reach` pixels, along both axes, from two neighbours that `differ`.
std::vector<bool> away_from_edges(render::Resolution size, int reach,
                                  const std::function<bool(size_t, size_t)>& differ);

}  // namespace penumbra::render_test
