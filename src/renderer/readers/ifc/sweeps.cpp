// Solids that a profile makes as it moves.
#include <numbers>

#include "readers/ifc/solids.hpp"

namespace penumbra::scene::ifc {
namespace {

// A frame at each point of the path, with +Z along it. At a corner it is sheared onto the plane that halves the angle.
// +X stays near `reference`, or without one turns as little as it can.
std::vector<glm::dmat4> frames_along(const Path& path, std::optional<glm::dvec3> reference) {
  std::vector<glm::dmat4> frames;
  glm::dvec3 x(1, 0, 0);
  for (size_t i = 0; i < path.size() && path.size() > 1; ++i) {
    const glm::dvec3 before = glm::normalize(i > 0 ? path[i] - path[i - 1] : path[1] - path[0]);
    const glm::dvec3 after = i + 1 < path.size() ? glm::normalize(path[i + 1] - path[i]) : before;
    const glm::dvec3 y = glm::cross(before, reference.value_or(x));
    glm::dmat4 frame = frame_towards(path[i], -before, glm::length(y) > 1e-9 ? y : glm::dvec3(0, 1, 0));
    const glm::dvec3 mitre = before + after;
    for (int axis = 0; axis < 2 && glm::length(mitre) > 0.1; ++axis) {
      frame[axis] -= glm::dvec4(before, 0) * (glm::dot(glm::dvec3(frame[axis]), mitre) / glm::dot(before, mitre));
    }
    x = frame[0];
    frames.push_back(frame);
  }
  return frames;
}

std::vector<glm::dmat4> frames_around(const glm::dmat4& axis, double radians) {
  std::vector<glm::dmat4> frames;
  const size_t count = arc({1, 1}, 0, radians).size();
  for (size_t i = 0; i < count; ++i) {
    frames.push_back(axis *
                     rotation_about({0, 0, 1}, radians * static_cast<double>(i) / static_cast<double>(count - 1)) *
                     glm::inverse(axis));
  }
  return frames;
}

// Part of the way from one region to another that has the same rings.
Region blend(Region from, const Region& to, double share) {
  const auto count = [](const Path& ring) { return ring.size(); };
  if (!std::ranges::equal(from, to, {}, count, count)) fail("the two profiles of a tapered solid do not match");
  for (size_t ring = 0; ring < from.size(); ++ring) {
    for (size_t i = 0; i < from[ring].size(); ++i) from[ring][i] = glm::mix(from[ring][i], to[ring][i], share);
  }
  return from;
}

}  // namespace

bool add_swept_solid(const StepFile& file, CurveReader& curves, const Entity& item, Polygons& mesh) {
  const bool is_disk = item.type.starts_with("SWEPTDISKSOLID");
  std::vector<glm::dmat4> frames;
  bool capped = true;
  if (item.type.starts_with("EXTRUDEDAREASOLID")) {
    frames = {glm::dmat4(1), translation_by(curves.direction(item[2]) * item[3].number())};
  } else if (item.type.starts_with("REVOLVEDAREASOLID")) {
    constexpr double kWholeTurn = 2 * std::numbers::pi;
    const double angle = std::clamp(curves.radians(item[3]), -kWholeTurn, kWholeTurn);
    frames = frames_around(curves.frame(item[2]), angle);
    capped = std::abs(angle) < kWholeTurn - 1e-4;
  } else if (is_disk) {
    frames = frames_along(curves.curve(item[0]), std::nullopt);
  } else if (item.type == "FIXEDREFERENCESWEPTAREASOLID") {
    frames = frames_along(curves.curve(item[2]), curves.direction(item[5]));
  } else if (item.type == "SURFACECURVESWEPTAREASOLID") {
    // The profile's X axis is the surface's normal.
    const Entity surface = file[item[5]];
    if (surface.type == "PLANE") {
      frames = frames_along(curves.curve(item[2]), curves.frame(surface[0])[2]);
    } else if (surface.type == "SURFACEOFLINEAREXTRUSION") {
      frames = frames_along(curves.curve(item[2]),
                            transform_direction(curves.frame(surface[1]), curves.direction(surface[2])));
      for (glm::dmat4& frame : frames) frame *= rotation_about({0, 0, 1}, -std::numbers::pi / 2);
    } else {
      throw Unsupported{surface.type};
    }
  } else {
    return false;
  }

  std::vector<Region> regions =
      is_disk ? std::vector<Region>{{circle(glm::dvec2(item[1].number()))}} : curves.profile(item[0]);
  if (is_disk && item[2]) regions[0].push_back(circle({item[2].number(), -item[2].number()}));
  const std::vector<Region> ends = item.type.ends_with("TAPERED") ? curves.profile(item[4]) : regions;
  const glm::dmat4 placement = is_disk ? glm::dmat4(1) : curves.frame(item[1]);
  for (size_t i = 0; i < std::min(regions.size(), ends.size()); ++i) {
    std::vector<Region> sections;
    for (const glm::dmat4& frame : frames) {
      sections.push_back(placed(
          blend(regions[i], ends[i], static_cast<double>(sections.size()) / static_cast<double>(frames.size() - 1)),
          placement * frame));
    }
    add_loft(sections, capped, mesh);
  }
  return true;
}

}  // namespace penumbra::scene::ifc
