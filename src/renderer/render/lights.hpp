// The lights that a picture gets, and where its ground lies.
#pragma once

#include <span>
#include <vector>

#include "render/options.hpp"

namespace penumbra::render {

// The studio's key light stands high to the default camera's left, so that its shadow is short and falls behind.
inline constexpr double kKeyAzimuthDegrees = -22;
inline constexpr double kKeyElevationDegrees = 60;
inline constexpr double kKeySizeDegrees = 26;

// How far from the model its ambient occlusion darkens the ground, in the dome's radii.
inline constexpr double kGroundShadeReach = 0.4;

struct Lighting {
  std::vector<scene::Light> lights;  // With unit directions, and a size. The first kMaxShadowLights may cast shadows.
  ShadowMode shadows = ShadowMode::kOff;  // Never kAuto.
  bool is_models_own = false;
};

// `sources` are those of the surroundings, in the room's axes. If `for_screen`, and no exposure is given, a file's
// lights that would leave the picture all white are dimmed. That changes nothing but their intensities.
Lighting choose_lighting(const scene::Snapshot& scene, const Options& options,
                         std::span<const scene::Light> sources = {}, bool for_screen = false);

// From the world's axes to the room's, in which the surroundings stand still and +Y is up.
glm::dmat3 world_to_room(const glm::dvec3& up, double rotation_degrees = 0);

// Along the scene's up direction.
double ground_height(const scene::Snapshot& scene);

}  // namespace penumbra::render
