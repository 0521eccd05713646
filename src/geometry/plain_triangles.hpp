// The short path, for filled triangles that need no clipping: all of it in vectors, and varyings only for survivors.
#pragma once

#include <array>
#include <cstdint>

#include "geometry/batch_builder.hpp"
#include "geometry/vertex_shading.hpp"
#include "geometry/view.hpp"

namespace penumbra::geometry {

// No more than a Chunk holds, and padded like one.
struct PlainTriangles {
  VertexRows placements;
  VertexIds ids;
  std::array<const uint8_t*, 3> corners;  // The provoking one first.
  uint32_t count;
};

// False if they must take the general path, which gives the same picture. Then nothing has been binned.
PENUMBRA_DECLARE_PER_ISA(bool bin_plain_triangles(const View& view, const PlainTriangles& triangles,
                                                  BatchBuilder& builder))

}  // namespace penumbra::geometry
