// Normals for triangle meshes that have none.
#pragma once

#include "scene/model.hpp"

namespace penumbra::scene {

// A copy with area-weighted normals. A vertex is split where its faces meet at more than 35 degrees, or at any angle if
// the geometry is flat. The extra vertices follow the original ones, which keep their indices.
Geometry with_normals(const Geometry& triangles);

}  // namespace penumbra::scene
