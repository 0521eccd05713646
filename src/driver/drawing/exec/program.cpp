#include "exec/program.hpp"

#include "base/float_environment.hpp"
#include "base/stack.hpp"
#include "compute/program.hpp"
#include "exec/stages.hpp"

namespace penumbra::exec {

std::shared_ptr<const DrawKernels> make_draw_kernels(const pipeline::Shaders& shaders) {
  const FloatEnvironment environment;
  return with_ample_stack([&] { return std::make_shared<const DrawKernels>(shaders); });
}

std::shared_ptr<const compute::ComputeKernel> make_compute_kernel(const ir::Shader& shader) {
  const FloatEnvironment environment;
  return with_ample_stack([&] { return std::make_shared<const compute::ComputeKernel>(shader); });
}

}  // namespace penumbra::exec
