// Normals for triangle meshes that have none.
#pragma once

#include "scene/model.hpp"

namespace penumbra::scene {

// A copy with area-weighted normals. A vertex is split where its faces meet at more than `crease_degrees`; the extra
// vertices follow the original ones, which keep their indices.
Geometry with_normals(const Geometry& triangles, float crease_degrees);

}  // namespace penumbra::scene
