// What one draw has worked out for the next: the verdict on the state, and its description for the queue.
// Dirty bits say which parts must be worked out again, so a draw after a change of uniforms alone tests two words.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "exec/queue.hpp"
#include "state/context.hpp"
#include "state/framebuffer_state.hpp"
#include "state/primitive_modes.hpp"
#include "state/program_variants.hpp"
#include "state/shader_bindings.hpp"

namespace penumbra::state {

struct Executable;
struct VertexArray;

class DrawState {
 public:
  // Each raises the error if it answers false.
  bool allows(Context& ctx, GLenum mode) {
    return ((ctx.dirty() & kVerdictInputs) == 0 && (allowed_modes_ & mode_bit(mode)) != 0) || judge(ctx, mode);
  }
  bool allows_bound_arrays(Context& ctx) { return arrays_allowed_ || judge_bound_arrays(ctx); }

  // Brings what follows up to date, for a mode that is allowed. False if there are no shaders to draw with.
  bool prepare(Context& ctx, GLenum mode) {
    if (((ctx.dirty() | stale_) & ~ignored_) != 0 || (prepared_modes_ & mode_bit(mode)) == 0) refresh(ctx, mode);
    return parts_.program != nullptr;
  }
  // Describes the arrays that lie in buffers, and answers whether there are no others.
  bool use_bound_arrays(Context& ctx);
  bool use_arrays(const VertexArray& arrays);
  void use_arrays(std::shared_ptr<const pipeline::VertexArrays> arrays);

  [[nodiscard]] const exec::DrawDescription& parts() const { return parts_; }
  [[nodiscard]] std::span<const uint32_t> uniforms() const { return uniforms_; }
  [[nodiscard]] const pipeline::AttributeValues& attribute_values() const { return attribute_values_; }
  [[nodiscard]] uint32_t attributes_read() const { return attributes_read_; }
  ShaderBindings& dispatch_bindings() { return dispatch_bindings_; }
  [[nodiscard]] bool captures_primitives() const { return captures_; }
  [[nodiscard]] bool needs_results() const { return needs_results_; }

 private:
  static constexpr Dirty kVerdictInputs = kDirtyFramebuffer | kDirtyProgram | kDirtyTextures | kDirtyFeedback |
                                          kDirtyFragment | kDirtyRaster | kDirtyVertexArray;

  void absorb_changes(Context& ctx);
  bool judge(Context& ctx, GLenum mode);
  bool judge_bound_arrays(Context& ctx);

  void refresh(Context& ctx, GLenum mode);
  void refresh_program(Context& ctx, GLenum mode);
  void refresh_uniforms(Context& ctx);
  void refresh_render_state(Context& ctx);
  void refresh_results(Context& ctx);

  Modes allowed_modes_ = 0;  // Those that have passed since the state last changed.
  bool arrays_allowed_ = false;

  Dirty stale_ = kDirtyAll;  // Changes taken from the context and not yet described.
  Dirty ignored_ = 0;        // Changes that the program in use does not need described.
  Modes prepared_modes_ = 0;
  exec::DrawDescription parts_;
  DrawTarget target_;

  ProgramVariants variants_;
  std::shared_ptr<const Executable> executable_;
  uint32_t attributes_read_ = 0;
  bool describes_bound_arrays_ = false;  // All of them: none lies in the program's own memory.
  pipeline::AttributeValues attribute_values_{};

  std::span<const uint32_t> uniforms_;  // The program object's own, or `block_`.
  std::vector<uint32_t> block_;         // Those, with what fixed function and the built-in uniforms add.
  ShaderBindings bindings_, dispatch_bindings_;

  bool captures_ = false;
  bool needs_results_ = false;
};

}  // namespace penumbra::state
