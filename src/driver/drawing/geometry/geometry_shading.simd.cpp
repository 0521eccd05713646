// Lanes: one input primitive each.
#include "geometry/geometry_shading.hpp"

#include "base/simd.hpp"

namespace penumbra::geometry::PENUMBRA_ISA {

using namespace simd;

void gather_corners(const GeometryKernel& kernel, const VertexRows& vertices, const Chunk& chunk, Row* inputs) {
  for (uint32_t first = 0; first < chunk.primitive_count; first += kLanes) {
    for (int k = 0; k < kernel.vertices_in; ++k) {
      const auto vertex = convert<VInt>(load<Vector<uint8_t>>(&chunk.corners[k][first]));
      const VInt word = (vertex & -kLanes) * static_cast<int>(vertices.stride) + (vertex & (kLanes - 1));
      Row* const rows = inputs;
      for (const RowIndex source : kernel.input_sources)
        store(inputs++, source == kAbsent ? VInt(0) : gather<VInt>(vertices.rows + source, word));
      if (kernel.primitive_id != kAbsent) store(&rows[kernel.primitive_id], load<VInt>(&chunk.primitive_ids[first]));
    }
  }
}

}  // namespace penumbra::geometry::PENUMBRA_ISA
