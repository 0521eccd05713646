// From depth back to points.
#include "render/frame.hpp"

#include "render/optics.hpp"
#include "scene/error.hpp"

namespace penumbra::render {

std::vector<glm::dvec3> point_cloud(const Frame& frame) {
  if (frame.depth.empty()) scene::fail("the frame was rendered without depth");
  const Optics optics(frame.camera, frame.resolution);
  std::vector<glm::dvec3> points;
  for (size_t i = 0; i < frame.depth.size(); ++i) {
    if (frame.depth[i] == 0) continue;
    const glm::dvec2 pixel(i % frame.resolution.width, i / frame.resolution.width);
    const glm::dvec3 seen = optics.unproject(pixel, frame.depth[i]);
    points.push_back(scene::transform_point(frame.camera.pose, seen));
  }
  return points;
}

}  // namespace penumbra::render
