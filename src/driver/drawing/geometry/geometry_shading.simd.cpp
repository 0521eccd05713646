// Lanes: one invocation each.
#include "geometry/geometry_shading.hpp"

#include "base/simd.hpp"

namespace penumbra::geometry::PENUMBRA_ISA {

using namespace simd;

void gather_corners(const GeometryKernel& kernel, const VertexRows& vertices, const Chunk& chunk, uint32_t first,
                    uint32_t vectors, Row* inputs) {
  const auto invocations = static_cast<int>(kernel.invocations);
  for (const uint32_t end = first + vectors * kLanes; first < end; first += kLanes) {
    // The lanes' primitives lie within a vector from the first one's.
    const uint32_t first_primitive = first / kernel.invocations;
    const VInt from_first = kLaneIndex + static_cast<int>(first % kernel.invocations);
    const VInt primitives =
        invocations == 1 ? kLaneIndex : truncate_to_int(to_float(from_first) / static_cast<float>(invocations));
    for (int k = 0; k < kernel.vertices_in; ++k) {
      const VInt vertex = permute(convert<VInt>(load<Vector<uint8_t>>(&chunk.corners[k][first_primitive])), primitives);
      const VInt word = (vertex & -kLanes) * static_cast<int>(vertices.stride) + (vertex & (kLanes - 1));
      Row* const rows = inputs;
      for (const RowIndex source : kernel.input_sources)
        store(inputs++, source == kAbsent ? VInt(0) : gather<VInt>(vertices.rows + source, word));
      if (kernel.primitive_id != kAbsent)
        store(&rows[kernel.primitive_id], permute(load<VInt>(&chunk.primitive_ids[first_primitive]), primitives));
      if (kernel.invocation_id != kAbsent) store(&rows[kernel.invocation_id], from_first - primitives * invocations);
    }
  }
}

}  // namespace penumbra::geometry::PENUMBRA_ISA
