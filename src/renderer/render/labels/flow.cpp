// A part that only moves takes its pixels' points along by one matrix. In one that bends, a pixel keeps its place in
// its triangle.
#include "render/labels/flow.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "render/labels/rows.hpp"
#include "render/optics.hpp"

namespace penumbra::render {
namespace {

struct IdMotion {
  enum : uint8_t { kUnknown, kMoves, kBends } kind = kUnknown;
  glm::dmat4 matrix{1};  // From this camera's axes to the next one's.
};

// Whether its triangles are the same ones, wherever their corners are.
bool is_same_mesh(const scene::Geometry& one, const scene::Geometry& other) {
  return &one == &other || (one.topology == other.topology && one.positions.size() == other.positions.size() &&
                            one.indices == other.indices);
}

// For each part, itself in the next scene, or null.
std::vector<const scene::Part*> follow_parts(const scene::Snapshot& scene, const scene::Snapshot& next) {
  std::map<scene::PartKey, const scene::Part*> by_key;
  for (const scene::Part& part : next.parts) by_key[part.key] = &part;
  std::vector<const scene::Part*> followed;
  for (const scene::Part& part : scene.parts) {
    const auto found = by_key.find(part.key);
    followed.push_back(found != by_key.end() && is_same_mesh(*part.geometry, *found->second->geometry) ? found->second
                                                                                                       : nullptr);
  }
  return followed;
}

std::vector<IdMotion> motions_of_ids(const Frame& frame, std::span<const scene::Part* const> followed,
                                     const glm::dmat4& to_next_camera) {
  const scene::Snapshot& scene = *frame.scene;
  std::vector<IdMotion> motions(scene.id_names.size() + 1);
  for (size_t i = 0; i < scene.parts.size(); ++i) {
    const scene::Part& part = scene.parts[i];
    IdMotion& motion = motions[part.id];
    const bool keeps_shape = followed[i] && followed[i]->geometry == part.geometry;
    const bool stays = keeps_shape && followed[i]->to_world == part.to_world;
    const glm::dmat4 moved =
        keeps_shape && !stays ? followed[i]->to_world * glm::inverse(part.to_world) : glm::dmat4(1);
    const glm::dmat4 matrix = to_next_camera * moved * frame.camera.pose;
    const bool agrees =
        motion.kind == IdMotion::kUnknown || (motion.kind == IdMotion::kMoves && motion.matrix == matrix);
    motion = {keeps_shape && agrees && scene::is_finite(matrix) ? IdMotion::kMoves : IdMotion::kBends, matrix};
  }
  return motions;
}

// From the camera's axes to (x d, y d, d, 1).
glm::dmat4 pixel_matrix(const Intrinsics& lens) {
  return {{lens.fx, 0, 0, 0}, {0, -lens.fy, 0, 0}, {-lens.cx, -lens.cy, -1, 0}, {0, 0, 0, 1}};
}

}  // namespace

std::vector<float> optical_flow(const Frame& frame, const Motion& motion, std::span<const glm::vec3> directions,
                                const std::function<std::vector<SeenElement>()>& look) {
  const scene::Snapshot& scene = *frame.scene;
  const Camera& next_camera = motion.camera ? *motion.camera : frame.camera;
  const glm::dmat4 from_world = glm::inverse(frame.camera.pose);
  const glm::dmat4 to_next_camera = glm::inverse(next_camera.pose);
  const std::vector<const scene::Part*> followed = follow_parts(scene, motion.scene ? *motion.scene : scene);
  const std::vector<IdMotion> motions = motions_of_ids(frame, followed, to_next_camera);
  std::vector<SeenElement> seen;
  if (std::ranges::any_of(motions, [](const IdMotion& one) { return one.kind == IdMotion::kBends; })) seen = look();

  const Optics optics(frame.camera, frame.resolution);
  const Optics next_optics(next_camera, frame.resolution);
  const auto bent_point = [&](const glm::dvec2& pixel, size_t i) -> std::optional<glm::dvec3> {
    const scene::Part* next = seen[i].part == 0 ? nullptr : followed[seen[i].part - 1];
    if (!next) return std::nullopt;
    const scene::Part& part = scene.parts[seen[i].part - 1];
    const glm::dvec3 origin = directions.empty() ? optics.unproject(pixel, 0) : glm::dvec3(0);
    const glm::dvec3 direction = directions.empty() ? *optics.direction(pixel) : glm::dvec3(directions[i]);
    const SurfacePoint point = locate(*part.geometry, from_world * part.to_world, seen[i].element, origin, direction);
    return to_next_camera *
           (next->to_world * glm::dvec4(interpolate(*next->geometry, next->geometry->positions, point), 1));
  };
  const auto moved_point = [&](const glm::dvec2& pixel, size_t i) -> std::optional<glm::dvec3> {
    const IdMotion& own = motions[frame.ids[i]];
    if (own.kind != IdMotion::kMoves) return bent_point(pixel, i);
    const glm::dvec3 point = directions.empty() ? optics.unproject(pixel, frame.depth[i])
                                                : glm::dvec3(directions[i]) * double{frame.ray_distance[i]};
    return own.matrix * glm::dvec4(point, 1);
  };

  // Between two pinholes, a point's next place in homogeneous pixels is linear in (x d, y d, d, 1), d being its depth.
  const auto is_perspective = [](const Camera& camera) {
    return camera.is_pinhole() && camera.orthographic_height == 0;
  };
  std::vector<glm::dmat4x3> to_next_pixel;
  if (is_perspective(frame.camera) && is_perspective(next_camera)) {
    const glm::dmat4 from_pixel = glm::inverse(pixel_matrix(intrinsics_of(frame.camera, frame.resolution)));
    const glm::dmat4 to_pixel = pixel_matrix(intrinsics_of(next_camera, frame.resolution));
    for (const IdMotion& one : motions) to_next_pixel.emplace_back(to_pixel * one.matrix * from_pixel);
  }
  const auto next_pixel = [&](const glm::dvec2& pixel, size_t i) {
    const uint32_t id = frame.ids[i];
    if (!to_next_pixel.empty() && motions[id].kind == IdMotion::kMoves) {
      const glm::dvec3 place = to_next_pixel[id] * glm::dvec4(glm::dvec3(pixel, 1) * double{frame.depth[i]}, 1);
      return place.z > 0 ? glm::dvec2(place) / place.z : glm::dvec2(NAN);
    }
    const std::optional<glm::dvec3> point = moved_point(pixel, i);
    return (point ? next_optics.project(*point) : std::nullopt).value_or(glm::dvec2(NAN));
  };

  const bool wraps = next_camera.lens == LensModel::kEquirectangular;
  std::vector<float> flow(2 * frame.resolution.pixels());
  for_each_pixel(frame.resolution, [&](int x, int y, size_t i) {
    if (frame.ids[i] == 0) return;
    const glm::dvec2 pixel(x, y);
    glm::dvec2 shift = next_pixel(pixel, i) - pixel;
    if (wraps) shift.x = std::remainder(shift.x, frame.resolution.width);
    flow[2 * i] = static_cast<float>(shift.x);
    flow[2 * i + 1] = static_cast<float>(shift.y);
  });
  return flow;
}

}  // namespace penumbra::render
