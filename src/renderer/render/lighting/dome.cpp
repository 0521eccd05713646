// The dome's directions, and its place.
#include "render/lighting/dome.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace penumbra::render {
namespace {

// The nearer three quarters of what is seen, and all that is not much farther.
std::vector<SeenPoint> foreground_of(std::vector<SeenPoint> points, const scene::Box& bounds) {
  const double slack = bounds.radius() / 100;
  std::erase_if(points, [&](const SeenPoint& point) {
    return glm::distance(point.position, glm::clamp(point.position, bounds.min, bounds.max)) > slack;
  });
  if (points.empty()) return points;
  std::ranges::stable_sort(points, {}, &SeenPoint::distance);
  const double farthest = std::max(points[points.size() * 3 / 4].distance, 2.5 * points[points.size() / 2].distance);
  std::erase_if(points, [&](const SeenPoint& point) { return point.distance > farthest; });
  return points;
}

}  // namespace

glm::dmat3 dome_axes(size_t direction) {
  // Equal areas. Taken modulo a quarter turn, the cones' headings follow the golden ratio; each cone by itself also
  // spreads all the way round.
  const size_t cone = direction / 4;
  const double height = 1 - static_cast<double>(2 * cone + 1) / kDomeCones;
  const double turn =
      (static_cast<double>(cone) * std::numbers::phi + static_cast<double>(direction % 4)) * std::numbers::pi / 2;
  const double ring = std::sqrt(1 - height * height);
  const glm::dvec3 outwards(ring * std::sin(turn), height, ring * std::cos(turn));
  const glm::dvec3 across(std::cos(turn), 0, -std::sin(turn));
  return {across, glm::cross(outwards, across), outwards};
}

glm::dmat4 Dome::from_world() const { return glm::dmat4(to_room / radius) * scene::translation_by(-centre); }

Dome whole_dome(const scene::Snapshot& scene, size_t pixels, const glm::dmat3& to_room) {
  const int side = static_cast<int>(std::sqrt(pixels));
  return {scene.bounds.centre(), scene.bounds.radius(), to_room, std::clamp(side / 256 * 32 + 96, 128, 512)};
}

Dome fit_dome(const scene::Snapshot& scene, const View& view, const glm::dmat3& to_room,
              const std::function<std::vector<SeenPoint>()>& look) {
  constexpr double kCoarsestPixelsPerTexel = 10;
  const int side = static_cast<int>(std::sqrt(view.resolution.pixels()));
  const Dome dome = whole_dome(scene, view.resolution.pixels(), to_room);
  const double distance = glm::distance(glm::dvec3(view.to_world[3]), dome.centre);
  if (dome.texel() * dome.radius <= kCoarsestPixelsPerTexel * view.pixel_size(distance) && distance > dome.radius)
    return dome;

  const std::vector<SeenPoint> points = foreground_of(look(), scene.bounds);
  if (points.empty()) return dome;
  scene::Box box;
  for (const SeenPoint& point : points) box.add(point.position);
  double radius = 0;
  for (const SeenPoint& point : points)
    radius =
        std::max({radius, glm::distance(point.position, box.centre()), side * view.pixel_size(point.distance) / 8});
  radius *= 1.25;  // Its rim fades.
  return radius < 0.6 * dome.radius ? Dome{box.centre(), radius, to_room, dome.map_size, true} : dome;
}

}  // namespace penumbra::render
