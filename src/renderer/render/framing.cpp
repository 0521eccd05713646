// Each side of the field of view is a plane, which is pushed in until it touches the model or its shadow.
#include "render/framing.hpp"

#include <algorithm>
#include <cmath>

#include "render/lights.hpp"

namespace penumbra::render {
namespace {

// How far something reaches towards the right, left, top and bottom sides.
using Reaches = glm::dvec4;
// Columns: the outward normal of each side, whose part across the picture has length 1.
using Sides = glm::dmat4x3;

constexpr double kEndless = std::numeric_limits<double>::infinity();

// Of the box, which is exact if it is not turned.
Reaches box_reaches(const scene::Box& box, const glm::dmat4& to_view, const Sides& sides) {
  Reaches most(-kEndless);
  for (const glm::dvec3& corner : box.corners()) most = glm::max(most, scene::transform_point(to_view, corner) * sides);
  return most;
}

// Calls `visit` with some of the part's drawn vertices, in its own axes: all of them if it has few corners.
void visit_vertices(const scene::Geometry& geometry, size_t most, const auto& visit) {
  const size_t corners = scene::element_count(geometry) * scene::vertices_per_element(geometry.topology);
  const size_t stride = corners / most / 3 * 3 + 1;  // It comes to each corner of a triangle in turn.
  for (size_t corner = 0; corner < corners; corner += stride)
    visit(geometry.positions[scene::vertex_at(geometry, corner)]);
}

Reaches model_reaches(const scene::Snapshot& scene, const glm::dmat4& from_world, const Sides& sides) {
  const Reaches whole = box_reaches(scene.bounds, from_world, sides);
  Reaches most(-kEndless);
  for (const scene::Part& part : scene.parts) {
    const glm::dmat4 to_view = from_world * part.to_world;
    const Reaches box = glm::min(box_reaches(part.local_bounds, to_view, sides), whole);
    if (glm::all(glm::lessThanEqual(box, most))) continue;
    const glm::dmat3x4 to_reaches = glm::transpose(sides) * glm::dmat3(to_view);
    Reaches own(-kEndless);
    // Vertices that are not drawn count too, but only within the box of those that are.
    for (const glm::vec3& position : part.geometry->positions) own = glm::max(own, to_reaches * glm::dvec3(position));
    most = glm::max(most, glm::min(own + glm::dvec3(to_view[3]) * sides, box));
  }
  return most;
}

// Each point darkens a disc of the ground below it, and another where the key light throws it, if the model has no
// lights of its own.
Reaches shadow_reaches(const scene::Snapshot& scene, const glm::dmat4& from_world, const Sides& sides) {
  constexpr size_t kSamples = 6000;
  constexpr double kVisiblePenumbra = 0.85;  // The rest is too faint to see, and fits in the border.
  const glm::dvec3 up = scene::transform_direction(from_world, scene.up);
  const glm::dvec3 to_key =
      scene::transform_direction(from_world, bearing(scene.up, kKeyAzimuthDegrees, kKeyElevationDegrees));
  const double eye_height = glm::dot(glm::dvec3(glm::inverse(from_world)[3]), scene.up) - ground_height(scene);
  const double sine = glm::dot(to_key, up);
  const double penumbra = kVisiblePenumbra * std::tan(glm::radians(kKeySizeDegrees) / 2) / sine;
  const double widest_shade = 0.3 * kGroundShadeReach * scene.bounds.radius();
  Reaches of_unit_disc;
  for (int i = 0; i < 4; ++i) of_unit_disc[i] = glm::length(sides[i] - up * glm::dot(sides[i], up));
  const Reaches below = -up * sides;
  const bool has_key = std::ranges::none_of(scene.lights, [](const scene::Light& own) { return own.intensity > 0; });
  const Reaches thrown = has_key ? -to_key / sine * sides + penumbra * of_unit_disc : Reaches(0);

  Reaches most(-kEndless);
  for (const scene::Part& part : scene.parts) {
    const glm::dmat4 to_view = from_world * part.to_world;
    visit_vertices(*part.geometry, std::max<size_t>(kSamples / scene.parts.size(), 36), [&](const glm::vec3& position) {
      const glm::dvec3 point = to_view * glm::dvec4(position, 1);
      const double height = glm::dot(point, up) + eye_height;
      const Reaches own = point * sides;
      most = glm::max(most, own + height * thrown);
      if (height < 2 * widest_shade) most = glm::max(most, own + height * below + widest_shade * of_unit_disc);
    });
  }
  return most;
}

}  // namespace

glm::dmat4 framed_pose(const scene::Snapshot& scene, const Camera& camera, const glm::dmat4& pose,
                       Resolution resolution, bool may_slide) {
  constexpr double kFilledShare = 0.91;
  if (scene.bounds.empty() || scene.bounds.radius() == 0) return pose * scene::translation_by({0, 0, 1});
  const Intrinsics lens = intrinsics_of(camera, resolution);
  const auto room = [](double centre, int size) {
    return std::max(std::min(centre + 0.5, size - 0.5 - centre), size / 8.0);
  };
  const glm::dvec2 tangent =
      kFilledShare * glm::dvec2(room(lens.cx, resolution.width) / lens.fx, room(lens.cy, resolution.height) / lens.fy);
  const glm::dmat4 from_world = glm::inverse(pose);
  const double nearest = scene.bounds.transformed(from_world).max.z;
  if (camera.orthographic_height > 0) return pose * scene::translation_by({0, 0, nearest + scene.bounds.radius()});

  const Sides sides({1, 0, tangent.x}, {-1, 0, tangent.x}, {0, 1, tangent.y}, {0, -1, tangent.y});
  const Reaches model = model_reaches(scene, from_world, sides);
  const bool sees_ground = glm::dot(glm::dvec3(pose[2]), scene.up) > 0;
  const Reaches both = sees_ground ? glm::max(model, shadow_reaches(scene, from_world, sides)) : model;
  const glm::dvec2 ahead(both[0], both[2]);
  const glm::dvec2 behind(both[1], both[3]);
  const glm::dvec2 needed = (may_slide ? (ahead + behind) / 2.0 : glm::max(ahead, behind)) / tangent;
  const double distance = std::max({needed.x, needed.y, nearest + scene.bounds.radius() / 4});
  // The model itself is in the middle, as far as its shadow allows.
  const glm::dvec2 middle = glm::dvec2(model[0] - model[1], model[2] - model[3]) / 2.0;
  const glm::dvec2 slide = glm::min(glm::max(middle, ahead - distance * tangent), distance * tangent - behind);
  return pose * scene::translation_by({may_slide ? slide : glm::dvec2(0), distance});
}

}  // namespace penumbra::render
