// Calls kernels.
#include "geometry/vertex_shading.hpp"

#include <array>

namespace penumbra::geometry {

void run_kernel(const jit::Kernel& kernel, const Draw& draw, const Row* inputs, Row* outputs, uint32_t vectors) {
  std::array<LaneBits, kMaxVectorsInRun> lanes;
  lanes.fill(kAllLanes);
  kernel.run({inputs, outputs, lanes.data(), vectors, draw.uniforms, draw.blocks, draw.textures});
}

VertexRows VertexShading::fetch(const VertexKernel& kernel, const Draw& draw, VertexIds ids) {
  Row* const inputs = inputs_.reserve(size_t{ids.vectors()} * kernel.inputs);
  PENUMBRA_FOR_ISA(fetch_inputs)(kernel, draw, ids, inputs);
  return {inputs, kernel.inputs, ids.count};
}

VertexRows VertexShading::run(const VertexKernel& kernel, const Draw& draw, VertexIds ids) {
  Row* const outputs = outputs_.reserve(size_t{ids.vectors()} * kernel.outputs);
  if (kernel.code) run_kernel(*kernel.code, draw, fetch(kernel, draw, ids).rows, outputs, ids.vectors());
  return {outputs, kernel.outputs, ids.count};
}

}  // namespace penumbra::geometry
