// The kernels of all the stages of a draw.
#pragma once

#include <memory>

#include "pipeline/draw.hpp"

namespace penumbra::compute {
class ComputeKernel;
}

namespace penumbra::exec {

struct DrawKernels;

// Runs the IR passes, so keep the result. Machine code is made later, if the program is used enough.
std::shared_ptr<const DrawKernels> make_draw_kernels(const pipeline::Shaders& shaders);
std::shared_ptr<const compute::ComputeKernel> make_compute_kernel(const ir::Shader& shader);

}  // namespace penumbra::exec
