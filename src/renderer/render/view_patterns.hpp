// Many cameras around one model, all at one distance from it.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "render/camera.hpp"

namespace penumbra::render {

enum class ViewPattern : uint8_t { kOrbit, kSphere, kHemisphere, kRandom };
inline constexpr std::array<std::string_view, 4> kViewPatternNames{"orbit", "sphere", "hemisphere", "random"};

inline constexpr int kMaxViews = 100'000;

// Cameras like `first`, at other bearings. An orbit keeps its elevation. `seed` counts only for the random pattern,
// whose first cameras do not depend on `count`. Throws scene::Error if `first` has a place of its own.
std::vector<CameraRequest> views_around(const CameraRequest& first, ViewPattern pattern, int count, uint64_t seed = 0);

// For choose_camera: the pose of a request that has a distance or a fit. `camera` gives the lens.
glm::dmat4 pose_at_shared_distance(const scene::Snapshot& scene, const CameraRequest& request, const Camera& camera,
                                   Resolution resolution);

}  // namespace penumbra::render
