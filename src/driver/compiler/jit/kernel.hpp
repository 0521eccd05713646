// A shader that can be run: interpreted at first, and as machine code once it has earned it. The bits are the same.
#pragma once

#include <memory>
#include <span>

#include "ir/facts.hpp"
#include "ir/invocation.hpp"
#include "ir/slots.hpp"

namespace penumbra::ir {
struct Program;
struct Shader;
}  // namespace penumbra::ir

namespace penumbra::jit {

class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  // The slots that are read, ascending. Row i of a vector's inputs is inputs()[i].
  [[nodiscard]] std::span<const ir::Slot> inputs() const { return inputs_; }
  // Those of the wanted slots that the shader writes, in the order asked. Row i of a vector's outputs is outputs()[i].
  [[nodiscard]] std::span<const ir::Slot> outputs() const { return outputs_; }
  [[nodiscard]] const ir::Facts& facts() const { return facts_; }
  // What it computes, for a stage that reasons about its results.
  [[nodiscard]] virtual const ir::Program& program() const = 0;

  // From any thread, inside a FloatEnvironment. Work on uniforms alone is done once a call, so pass many vectors.
  // Inputs and outputs must not overlap. Throws std::bad_alloc and ir::EndlessLoop.
  virtual void run(const ir::Invocation& invocation) const = 0;

 protected:
  std::span<const ir::Slot> inputs_;
  std::span<const ir::Slot> outputs_;
  ir::Facts facts_;
};

// Keeps only the work that the wanted outputs, discards and emitted vertices need. The shader need not outlive the
// call. Kernels that do the same work are one object, which goes with its last user.
std::shared_ptr<const Kernel> make_kernel(const ir::Shader& shader, std::span<const ir::Slot> wanted_outputs);

}  // namespace penumbra::jit
