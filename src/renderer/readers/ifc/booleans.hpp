// Cutting one closed mesh with others, as openings cut a wall.
#pragma once

#include "readers/common/polygons.hpp"

namespace penumbra::scene::ifc {

// Meshes may wind either way. The new faces have the surface of the body's first.
Polygons subtract(Polygons body, std::span<const Polygons> tools);
Polygons intersect(const Polygons& body, const Polygons& tool);

Box bounds_of(const Polygons& mesh);

}  // namespace penumbra::scene::ifc
