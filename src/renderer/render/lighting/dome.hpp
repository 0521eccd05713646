// The dome is a set of small shadow maps, from directions all around the model, for its ambient occlusion. This decides
// what they look at. It makes no GL calls.
#pragma once

#include <functional>

#include "render/shadow_fit.hpp"

namespace penumbra::render {

// A cone is four directions, a quarter turn apart about the vertical. The first half of the cones point upwards.
inline constexpr size_t kDomeCones = 12;
inline constexpr size_t kDomeDirections = 4 * kDomeCones;
inline constexpr double kDomeMargin = 1.04;  // Half of a map's side, in radii.
inline constexpr double kDomeDepth = 4;      // The range of its depths.

// In the room's axes: across its map, along its map, and outwards.
glm::dmat3 dome_axes(size_t direction);

struct Dome {
  glm::dvec3 centre{0};
  double radius = 0;
  glm::dmat3 to_room{1};
  int map_size = 0;
  bool is_cropped = false;  // Whether it holds only a part of the model.

  bool operator==(const Dome&) const = default;
  // From the world to the room's axes, in radii from the centre.
  [[nodiscard]] glm::dmat4 from_world() const;
  [[nodiscard]] double texel() const { return 2 * kDomeMargin / map_size; }  // In radii.
};

Dome whole_dome(const scene::Snapshot& scene, size_t pixels, const glm::dmat3& to_room);

// Around the whole model, or for a close-up around what is seen. Only then is `look` called.
Dome fit_dome(const scene::Snapshot& scene, const View& view, const glm::dmat3& to_room,
              const std::function<std::vector<SeenPoint>()>& look);

}  // namespace penumbra::render
