// A flat shader, with the kernels that have been made from it.
#pragma once

#include <memory>
#include <span>

#include "base/lanes.hpp"
#include "ir/flat_shader.hpp"
#include "shading/resources.hpp"
#include "shading/variants.hpp"

namespace penumbra::shading {

// Runs a shader on `vectors` groups of 16 lanes, whose inputs and outputs are rows in memory and do not overlap.
//
// With I inputs and O outputs, vector v reads rows [v * I, (v + 1) * I) and writes rows [v * O, (v + 1) * O).
//
// A geometry shader, with a primitive in each lane, N vertices in and at most M out, reads N * I rows a vector, vertex
// by vertex (kPrimitiveId is repeated in each). It writes 1 + M * (O + 1) rows a vector: the number of vertices that
// each lane emitted, then for each vertex its O outputs and a row of marks: true where it starts a strip of
// stream 0, and else the number of its stream.
struct RowCall {
  Resources resources;
  const Row* inputs;
  Row* outputs;
  uint32_t vectors;
  // One for each vector, if the shader discards or has effects; other shaders run every lane. In: the lanes to run.
  // Out: less those that were discarded.
  LaneBits* lanes = nullptr;
};

class ShaderCode {
 public:
  explicit ShaderCode(ir::FlatShader flat);

  [[nodiscard]] const ir::FlatShader& flat() const { return flat_; }
  [[nodiscard]] std::span<const ir::Slot> inputs() const { return flat_.inputs; }
  [[nodiscard]] std::span<const ir::Slot> outputs() const { return flat_.outputs; }
  [[nodiscard]] const ir::Facts& facts() const { return flat_.facts; }
  [[nodiscard]] uint32_t input_rows() const { return flat_.vertices_in * static_cast<uint32_t>(flat_.inputs.size()); }
  [[nodiscard]] uint32_t output_rows() const;

  // From any thread, inside a FloatEnvironment. Work on uniforms alone is done once a call, so pass many vectors.
  // Throws std::bad_alloc and ir::EndlessLoop.
  void run(RowCall call) const;

  // For stages that put the shader into kernels of their own. Those must not be run after this object has gone.
  [[nodiscard]] Variants& variants() const { return variants_; }

 private:
  ir::FlatShader flat_;
  jit::Kernel without_textures_;
  mutable Variants variants_;
};

// Keeps only the work that the wanted outputs, discards and emitted vertices need. The shader need not outlive the
// call. Shaders that do the same work are one object, which goes with its last user.
std::shared_ptr<const ShaderCode> make_code(const ir::Shader& shader, std::span<const ir::Slot> wanted_outputs);

}  // namespace penumbra::shading
