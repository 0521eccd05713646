#include "exec/program.hpp"

#include "base/float_environment.hpp"
#include "base/stack.hpp"
#include "exec/stages.hpp"

namespace penumbra::exec {

std::shared_ptr<const Program> make_program(const pipeline::Shaders& shaders) {
  const FloatEnvironment environment;
  return with_ample_stack([&] { return std::make_shared<const Program>(shaders); });
}

}  // namespace penumbra::exec
