// Calls kernels.
#include "geometry/vertex_shading.hpp"

#include <array>

#include "geometry/tessellation/evaluation.hpp"

namespace penumbra::geometry {

VertexRows VertexShading::fetch(const VertexKernel& kernel, const Draw& draw, VertexIds ids) {
  Row* const inputs = inputs_.reserve(size_t{ids.vectors()} * kernel.inputs);
  PENUMBRA_FOR_ISA(fetch_inputs)(kernel, draw, ids, inputs);
  return {inputs, kernel.inputs, ids.count};
}

VertexRows VertexShading::run(const VertexKernel& kernel, const Draw& draw, VertexIds ids, LaneBits lanes) {
  Row* const outputs = outputs_.reserve(size_t{ids.vectors()} * kernel.outputs);
  if (kernel.evaluation) {
    kernel.evaluation->run(draw.resources, ids, outputs);
  } else if (kernel.code && ids.count) {
    std::array<LaneBits, kMaxVectorsInRun> live;
    if (kernel.code->facts().has_effects) live = lanes_of_run(ids.count, lanes);
    kernel.code->run({draw.resources, fetch(kernel, draw, ids).rows, outputs, ids.vectors(), live.data()});
  }
  return {outputs, kernel.outputs, ids.count};
}

std::array<LaneBits, kMaxVectorsInRun> lanes_of_run(uint32_t count, LaneBits lanes) {
  std::array<LaneBits, kMaxVectorsInRun> live{};
  for (uint32_t first = 0; first < count; first += kLanes)
    live[first / kLanes] = lanes & first_lanes(static_cast<int>(count - first));
  return live;
}

}  // namespace penumbra::geometry
