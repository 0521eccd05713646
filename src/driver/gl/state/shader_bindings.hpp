// Describes the textures, images and buffers that a program's shaders name, for a draw or a dispatch.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "glsl/program.hpp"
#include "pipeline/draw.hpp"
#include "state/bound_textures.hpp"

namespace penumbra::state {

struct LoadedProgram;

class ShaderBindings {
 public:
  // `program` is that of `user`, perhaps completed by fixed function, and `uniforms` is its default block. The result
  // is the same object as before if nothing in it has changed.
  const std::shared_ptr<const pipeline::Bindings>& update(Context& ctx, const glsl::LinkedProgram& program,
                                                          const LoadedProgram* user, std::span<const uint32_t> uniforms,
                                                          Dirty changes);

 private:
  std::vector<SamplerUse> sampler_uses_;
  BoundTextures textures_;
  std::shared_ptr<const pipeline::Bindings> bindings_;
};

}  // namespace penumbra::state
