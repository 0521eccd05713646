// A part of a tessellation evaluation shader. It stands where a part of the vertex shader would, so that tessellated
// triangles are culled, and their varyings shaded, as any others are.
#pragma once

#include <memory>

#include "geometry/tessellation/control.hpp"

namespace penumbra::geometry {

class Evaluation {
 public:
  Evaluation(std::shared_ptr<const shading::ShaderCode> code, const ControlStage& control);

  // On vertices that the tessellator has named, of the thread's Patches.
  void run(const shading::Resources& resources, VertexIds ids, Row* outputs) const;

 private:
  [[nodiscard]] ir::Function make_kernel(const shading::TextureKeys& textures, bool mixes_patches) const;

  std::shared_ptr<const shading::ShaderCode> code_;
  const ControlStage& control_;
  mutable shading::Variants variants_;
};

}  // namespace penumbra::geometry
