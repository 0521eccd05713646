// A linked program, ready to draw with. Immutable, and shared by every draw and context that uses it.
#pragma once

#include <cstdint>
#include <memory>
#include "base/fork.hpp"

namespace penumbra::glsl {
struct LinkedProgram;
}  // namespace penumbra::glsl

namespace penumbra::compute {
class ComputeKernel;
}  // namespace penumbra::compute

namespace penumbra::exec {
struct DrawKernels;
}  // namespace penumbra::exec

namespace penumbra::state {

struct Executable {
  uint64_t id = 0;  // Never 0 and never used again, so it can key a cache.
  std::shared_ptr<const glsl::LinkedProgram> linked;
  uint32_t attributes_read = 0;  // A bit for each that the vertex shader reads.

  // Its kernels, made at the first draw. It must have a vertex shader.
  [[nodiscard]] const std::shared_ptr<const exec::DrawKernels>& code() const;
  // Likewise, of its compute shader.
  [[nodiscard]] const std::shared_ptr<const compute::ComputeKernel>& compute_code() const;

 private:
  mutable Mutex mutex_;
  mutable std::shared_ptr<const exec::DrawKernels> code_;
  mutable std::shared_ptr<const compute::ComputeKernel> compute_code_;
};

std::shared_ptr<const Executable> make_executable(std::shared_ptr<const glsl::LinkedProgram> linked);

}  // namespace penumbra::state
