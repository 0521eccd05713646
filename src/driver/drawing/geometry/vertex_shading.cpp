// Calls kernels.
#include "geometry/vertex_shading.hpp"

#include <array>

namespace penumbra::geometry {

VertexRows VertexShading::fetch(const VertexKernel& kernel, const Draw& draw, VertexIds ids) {
  Row* const inputs = inputs_.reserve(size_t{ids.vectors()} * kernel.inputs);
  PENUMBRA_FOR_ISA(fetch_inputs)(kernel, draw, ids, inputs);
  return {inputs, kernel.inputs, ids.count};
}

VertexRows VertexShading::run(const VertexKernel& kernel, const Draw& draw, VertexIds ids) {
  Row* const outputs = outputs_.reserve(size_t{ids.vectors()} * kernel.outputs);
  if (kernel.code && ids.count)
    kernel.code->run({draw.resources, fetch(kernel, draw, ids).rows, outputs, ids.vectors()});
  return {outputs, kernel.outputs, ids.count};
}

}  // namespace penumbra::geometry
