// A camera made ready to draw one scene.
#pragma once

#include "render/depth_buffer.hpp"

namespace penumbra::render {

struct View {
  Resolution resolution;
  Intrinsics lens;
  DepthRange range;
  glm::dmat4 to_world{1};
  glm::dmat4 from_world{1};

  // From the camera's axes. The picture is upside down for GL, so that it is read back with the top row first.
  [[nodiscard]] glm::dmat4 projection() const;
  [[nodiscard]] glm::dmat4 world_to_clip() const { return projection() * from_world; }
  // The width of a pixel there, in model units.
  [[nodiscard]] double pixel_size(double distance) const;
  [[nodiscard]] glm::dvec3 world_point(const glm::dvec2& pixel, double distance) const;
  // The same field of view in other pixels.
  [[nodiscard]] View resized(Resolution other) const;
};

// Fits whichever of near and far the camera leaves open. `corner` is the camera's pixel that is the view's first.
View make_view(const scene::Snapshot& scene, const Camera& camera, Resolution resolution, DepthBuffer buffer,
               const glm::ivec2& corner = {0, 0});

// False if the box is wholly beyond one of the four sides of the clip volume.
bool may_be_seen(const scene::Box& box, const glm::dmat4& to_clip);

}  // namespace penumbra::render
