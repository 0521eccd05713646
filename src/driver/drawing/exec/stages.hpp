// The parts of DrawKernels. Private to this layer.
#pragma once

#include <memory>

#include "exec/program.hpp"
#include "geometry/stage.hpp"
#include "raster/fragment_stage.hpp"

namespace penumbra::exec {

struct DrawKernels {
  explicit DrawKernels(const pipeline::Shaders& shaders)
      : fragment(shaders), vertices(geometry::make_kernels(shaders, fragment.varyings)) {}

  raster::FragmentStage fragment;
  std::shared_ptr<const geometry::Kernels> vertices;
};

}  // namespace penumbra::exec
