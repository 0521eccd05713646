// Finds what each of a lens's rays hits. OpenGL can only sample on a regular grid, so this runs without the driver.
#pragma once

#include <functional>
#include <span>

#include "render/instance.hpp"
#include "render/lenses/lens_rays.hpp"
#include "render/lenses/surface.hpp"

namespace penumbra::render {

// The near and far distances count along the axis of each ray's face, as they do for the face's colour.
class RayCaster {
 public:
  RayCaster(const LensRays& rays, const scene::Snapshot& scene, const Camera& camera, double point_size);

  // For each pixel. Of two surfaces at one distance, the later in the scene wins.
  [[nodiscard]] std::vector<SeenElement> nearest() const;
  // The pixels whose rays hit any of the parts.
  [[nodiscard]] Mask silhouette(std::span<const scene::Part* const> parts) const;

 private:
  class PartCast;

  const LensRays& rays_;
  const scene::Snapshot& scene_;
  glm::dmat4 from_world_;
  double near_;
  double far_;
  double point_size_;
};

}  // namespace penumbra::render
