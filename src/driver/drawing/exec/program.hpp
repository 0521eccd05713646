// The kernels of all the stages of a draw.
#pragma once

#include <memory>

#include "pipeline/draw.hpp"

namespace penumbra::compute {
class Program;
}

namespace penumbra::exec {

struct Program;

// Runs the IR passes, so keep the result. Machine code is made later, if the program is used enough.
std::shared_ptr<const Program> make_program(const pipeline::Shaders& shaders);
std::shared_ptr<const compute::Program> make_compute_program(const ir::Shader& shader);

}  // namespace penumbra::exec
