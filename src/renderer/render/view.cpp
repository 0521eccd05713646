// Projection matrices, and near and far planes that hug the scene.
#include "render/view.hpp"

#include <algorithm>
#include <limits>

#include "base/assert.hpp"

namespace penumbra::render {
namespace {

// The least and greatest distance of the parts in the field of view; the first is negative if one surrounds the camera.
glm::dvec2 distances_in_view(const scene::Snapshot& scene, const View& view) {
  glm::dvec2 span(std::numeric_limits<double>::infinity(), 0);
  const glm::dmat4 to_clip = view.world_to_clip();
  for (const scene::Part& part : scene.parts) {
    if (!may_be_seen(part.local_bounds, to_clip * part.to_world)) continue;
    const scene::Box box = part.local_bounds.transformed(view.from_world * part.to_world);
    if (box.min.z < 0) span = {std::min(span.x, -box.max.z), std::max(span.y, -box.min.z)};
  }
  return span.y > 0 ? span : glm::dvec2(1, 2);
}

}  // namespace

glm::dmat4 View::projection() const {
  PENUMBRA_ASSERT(resolution.width > 0 && resolution.height > 0 && lens.fx > 0 && lens.fy > 0);
  const glm::dvec2 size(resolution.width, resolution.height);
  const glm::dvec2 scale = 2.0 * glm::dvec2(lens.fx, -lens.fy) / size;
  const glm::dvec2 centre = 2.0 * (glm::dvec2(lens.cx, lens.cy) + 0.5) / size - 1.0;
  const ClipDepth depth = clip_depth(range);
  glm::dmat4 matrix(0);
  matrix[0].x = scale.x;
  matrix[1].y = scale.y;
  matrix[2].z = -depth.scale;
  matrix[3].z = depth.offset;
  if (range.orthographic) {
    matrix[3] += glm::dvec4(centre, 0, 1);
  } else {
    matrix[2] -= glm::dvec4(centre, 0, 1);
  }
  return matrix;
}

double View::pixel_size(double distance) const {
  return (range.orthographic ? 1 : distance) / std::max(lens.fx, lens.fy);
}

glm::dvec3 View::world_point(const glm::dvec2& pixel, double distance) const {
  return scene::transform_point(to_world, unproject(lens, range.orthographic, pixel, distance));
}

View View::resized(Resolution other) const {
  View view = *this;
  view.resolution = other;
  view.lens = render::resized(lens, resolution, other);
  return view;
}

View make_view(const scene::Snapshot& scene, const Camera& camera, Resolution resolution, DepthBuffer buffer,
               const glm::ivec2& corner) {
  const bool orthographic = camera.orthographic_height > 0;
  View view{resolution,
            intrinsics_of(camera, resolution),
            {buffer, orthographic, 1, 2},
            camera.pose,
            glm::inverse(camera.pose)};
  view.lens.cx -= corner.x;
  view.lens.cy -= corner.y;
  const glm::dvec2 span = distances_in_view(scene, view);
  constexpr double kSlack = 1.01;
  const double far = camera.far.value_or(std::max(span.y, camera.near.value_or(0)) * kSlack);
  // From inside a part's box the nearest surface is unknown. Only reversed floating point can afford to allow for any.
  const double least_near = far * (orthographic ? 0 : is_reversed(buffer) ? 1e-6 : 1e-4);
  view.range.near = camera.near.value_or(std::max(std::min(span.x, far) / kSlack, least_near));
  view.range.far = far;
  return view;
}

bool may_be_seen(const scene::Box& box, const glm::dmat4& to_clip) {
  const glm::dmat4 rows = glm::transpose(to_clip);
  const glm::dvec4 centre(box.centre(), 1);
  const glm::dvec3 half = box.size() / 2.0;
  return std::ranges::all_of(
      std::array{rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]},
      [&](const glm::dvec4& side) { return glm::dot(side, centre) + glm::dot(glm::abs(glm::dvec3(side)), half) >= 0; });
}

}  // namespace penumbra::render
