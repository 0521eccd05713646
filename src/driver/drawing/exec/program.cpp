#include "exec/program.hpp"

#include "base/float_environment.hpp"
#include "base/stack.hpp"
#include "compute/program.hpp"
#include "exec/stages.hpp"

namespace penumbra::exec {

std::shared_ptr<const Program> make_program(const pipeline::Shaders& shaders) {
  const FloatEnvironment environment;
  return with_ample_stack([&] { return std::make_shared<const Program>(shaders); });
}

std::shared_ptr<const compute::Program> make_compute_program(const ir::Shader& shader) {
  const FloatEnvironment environment;
  return with_ample_stack([&] { return std::make_shared<const compute::Program>(shader); });
}

}  // namespace penumbra::exec
