// What a Program is made of. Private to this layer.
#pragma once

#include <memory>

#include "exec/program.hpp"
#include "geometry/stage.hpp"
#include "raster/fragment_stage.hpp"

namespace penumbra::exec {

struct Program {
  explicit Program(const pipeline::Shaders& shaders)
      : fragment(shaders), vertices(geometry::make_program(shaders, fragment.varyings)) {}

  raster::FragmentStage fragment;
  std::shared_ptr<const geometry::Program> vertices;
};

}  // namespace penumbra::exec
