// Polygons to triangles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/math.hpp"

namespace penumbra::scene {

// Twice the area, along the normal about which the ring runs anticlockwise.
glm::dvec3 area_vector(std::span<const glm::dvec3> ring);

// Appends triangles, as places in `points`, that wind as the outline does. The outline comes first, and a hole begins
// at each of the ascending `hole_starts`. The outline may be concave, and may touch itself as a keyhole does. One that
// crosses itself has no inside, and gets some triangles between its corners.
void triangulate(std::span<const glm::dvec3> points, std::span<const uint32_t> hole_starts,
                 std::vector<uint32_t>& triangles);

}  // namespace penumbra::scene
