// Seeded scenes. Each has depth testing and triangles of all sizes, and as much else as is asked for.
#pragma once

#include <cstdint>

#include "reference/scene.hpp"

namespace penumbra::reference {

enum Feature : uint32_t {
  kClipping = 1U << 0,      // Perspective, clip distances, depth clamp, and viewports apart from the target.
  kWildVertices = 1U << 1,  // Huge, NaN and infinite coordinates, and indices past the end.
  kMultisampling = 1U << 2,
  kStencil = 1U << 3,     // With depth bounds and sample counting.
  kBlending = 1U << 4,    // With colour formats, masks and logic operations.
  kShaders = 1U << 5,     // Discards, depth outputs, derivatives, and all kinds of interpolation.
  kTopologies = 1U << 6,  // Strips, fans, quads, restarts, and either provoking vertex.
  kPointsAndLines = 1U << 7,
  kLargeMeshes = 1U << 8,  // Thousands of triangles, instanced, and drawn again from other sides.
  kAllOfTheReference = (1U << 9) - 1,
  kBeyondTheReference = 1U << 9,  // Aliased, stippled and smooth lines and points, and polygon modes.
};

Scene random_scene(uint32_t seed, uint32_t features);

}  // namespace penumbra::reference
