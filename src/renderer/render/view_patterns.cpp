// A distance that suits every azimuth is the one that frames the solid which the model sweeps out as it turns.
#include "render/view_patterns.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "scene/error.hpp"

namespace penumbra::render {
namespace {

// Rings about the upright axis through the model's centre, each a radius and a height, that hold all its vertices.
std::vector<glm::dvec2> profile_of(const scene::Snapshot& scene) {
  constexpr int kSlices = 256;
  if (scene.bounds.empty()) return {};
  const double half_height = std::max(glm::dot(scene.bounds.size() / 2.0, glm::abs(scene.up)), 1e-300);
  std::vector<scene::Box> slices(kSlices);  // Of squared radius and height.
  for (const scene::Part& part : scene.parts) {
    const scene::Geometry& geometry = *part.geometry;
    const glm::dmat4 to_centre = scene::translation_by(-scene.bounds.centre()) * part.to_world;
    std::vector<bool> seen(geometry.positions.size());
    const size_t corners = scene::element_count(geometry) * scene::vertices_per_element(geometry.topology);
    for (size_t corner = 0; corner < corners; ++corner) {
      const uint32_t vertex = scene::vertex_at(geometry, corner);
      if (seen[vertex]) continue;
      seen[vertex] = true;
      const glm::dvec3 point = scene::transform_point(to_centre, geometry.positions[vertex]);
      if (!scene::is_finite(point)) continue;
      const double height = glm::dot(point, scene.up);
      const double slice = std::clamp((height / half_height + 1) / 2 * kSlices, 0.0, kSlices - 1.0);
      slices[static_cast<size_t>(slice)].add({std::max(glm::dot(point, point) - height * height, 0.0), height, 0});
    }
  }
  std::vector<glm::dvec2> rings;
  for (const scene::Box& slice : slices) {
    if (slice.empty()) continue;
    for (const double height : {slice.min.y, slice.max.y}) rings.emplace_back(std::sqrt(slice.max.x), height);
  }
  return rings;
}

// Of half the field of view that the model may fill, across and upwards.
glm::dvec2 filled_tangents(const Camera& camera, Resolution resolution) {
  constexpr double kFilledShare = 0.92;
  const Intrinsics lens = intrinsics_of(camera, resolution);
  const auto room = [](double centre, int size) {
    // In a small picture, the border is still a pixel.
    const double pixels = std::max(std::min(centre + 0.5, size - 0.5 - centre), size / 8.0);
    return std::clamp(pixels - 1, pixels / 2, kFilledShare * pixels);
  };
  return {room(lens.cx, resolution.width) / lens.fx, room(lens.cy, resolution.height) / lens.fy};
}

double shared_distance(const scene::Snapshot& scene, const CameraRequest& request, const Camera& camera,
                       Resolution resolution) {
  const std::vector<glm::dvec2>& rings = scene.profile.get([&] { return profile_of(scene); });
  if (rings.empty()) return 1;
  const glm::dvec3 shift = scene.bounds.centre() - request.focal_point.value_or(scene.bounds.centre());
  const double rise = glm::dot(shift, scene.up);
  const glm::dvec2 offset(glm::length(shift - rise * scene.up), rise);
  double radius = 0;
  for (const glm::dvec2& ring : rings) radius = std::max(radius, glm::length(ring + offset));
  if (radius == 0) return 1;
  if (camera.orthographic_height > 0) return 2 * radius;

  const glm::dvec2 tangent = filled_tangents(camera, resolution);
  double distance = 1.25 * radius;
  if (request.fit != CameraFit::kOrbit || request.view_up) {
    return std::max(distance, radius * std::hypot(1, 1 / std::min(tangent.x, tangent.y)));
  }
  // A point p is inside a side of the field of view once the distance is dot(p, side).
  const glm::dmat3 axes(scene::frame_towards({}, -bearing(scene.up, 0, request.elevation_degrees), scene.up));
  for (const glm::dvec3& side :
       {axes[2] + axes[0] / tangent.x, axes[2] + axes[1] / tangent.y, axes[2] - axes[1] / tangent.y}) {
    const double upwards = glm::dot(side, scene.up);
    const glm::dvec2 slope(glm::length(side - upwards * scene.up), upwards);
    for (const glm::dvec2& ring : rings) distance = std::max(distance, glm::dot(ring + offset, slope));
  }
  return distance;
}

}  // namespace

std::vector<CameraRequest> views_around(const CameraRequest& first, ViewPattern pattern, int count, uint64_t seed) {
  if (count < 1 || count > kMaxViews) scene::fail("the number of views must be from 1 to ", kMaxViews);
  if (count == 1 && pattern == ViewPattern::kOrbit) return {first};
  if (first.position || first.pose || first.index) {
    scene::fail("a pattern of views moves the camera around the model, so it cannot have a position, pose or index");
  }
  // Steps of the golden angle spread any number of points evenly. Equal steps in height give them equal areas.
  constexpr double kGoldenTurn = 2 - std::numbers::phi;
  std::mt19937_64 dice(seed);
  const auto roll = [&] { return std::ldexp(static_cast<double>(dice() >> 11U), -53); };
  std::vector<CameraRequest> views(count, first);
  for (int i = 0; i < count; ++i) {
    CameraRequest& view = views[i];
    if (view.fit == CameraFit::kView)
      view.fit = pattern == ViewPattern::kOrbit ? CameraFit::kOrbit : CameraFit::kSphere;
    if (pattern == ViewPattern::kOrbit) {
      view.azimuth_degrees += 360.0 * i / count;
      continue;
    }
    const bool random = pattern == ViewPattern::kRandom;
    const double descent = random ? roll() : (i + 0.5) / count;
    view.elevation_degrees = glm::degrees(std::asin(1 - descent * (pattern == ViewPattern::kHemisphere ? 1 : 2)));
    view.azimuth_degrees += 360 * (random ? roll() : std::fmod(i * kGoldenTurn, 1));
  }
  return views;
}

glm::dmat4 pose_at_shared_distance(const scene::Snapshot& scene, const CameraRequest& request, const Camera& camera,
                                   Resolution resolution) {
  if (request.distance && !(*request.distance >= 0 && std::isfinite(*request.distance))) {
    scene::fail("the camera's distance must be finite and not negative");
  }
  const glm::dvec3 up = request.view_up.value_or(scene.up);
  if (!scene::is_finite(up) || glm::length(up) == 0)
    scene::fail("the camera's up direction must be finite and not zero");
  const glm::dvec3 focus = request.focal_point.value_or(scene.bounds.empty() ? glm::dvec3(0) : scene.bounds.centre());
  const glm::dvec3 back = bearing(scene.up, request.azimuth_degrees, request.elevation_degrees);
  const double distance = request.distance ? *request.distance : shared_distance(scene, request, camera, resolution);
  return scene::frame_towards(focus + back * distance, -back, up);
}

}  // namespace penumbra::render
