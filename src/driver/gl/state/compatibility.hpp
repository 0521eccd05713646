// The socket into which the compatibility profile plugs. The layer `legacy` fills it; this one and `api` never name
// that layer, and call these functions only in a compatibility context.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "state/gl.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::fixedfn {
struct Key;
}  // namespace penumbra::fixedfn

namespace penumbra::glsl {
struct BuiltinUniform;
struct LinkedProgram;
}  // namespace penumbra::glsl

namespace penumbra::pipeline {
struct CapturedPrimitive;
struct State;
}  // namespace penumbra::pipeline

namespace penumbra::state {

class Context;
class RecordedCall;
class StateValue;
struct DrawnShapes;
struct Executable;

// The base of what the profile keeps for each context.
struct CompatibilityState {
  virtual ~CompatibilityState() = default;
};

struct Compatibility {
  std::unique_ptr<CompatibilityState> (*make_state)();

  // Draws the immediate-mode vertices that wait to be batched, and clears kPendingVertices.
  void (*flush_vertices)(Context& ctx);
  // Appends to the display list that is being compiled.
  void (*record)(Context& ctx, std::unique_ptr<RecordedCall> call);
  // glVertexAttrib* for a valid index. Between glBegin and glEnd, attribute 0 makes a vertex.
  void (*set_generic_attribute)(Context& ctx, int attribute, Float4 value);
  void (*clear_accumulation)(Context& ctx);

  // Each answers false or nothing, and raises no error, for a name that is not its own.
  bool (*get_state)(Context& ctx, GLenum pname, StateValue& value);
  bool (*get_pointer)(Context& ctx, GLenum pname, void** pointer);
  bool (*set_enabled)(Context& ctx, GLenum capability, bool on);
  std::optional<bool> (*is_enabled)(Context& ctx, GLenum capability);
  bool (*set_point_parameter)(Context& ctx, GLenum pname, const float* values);  // Raises the errors of its own names.

  const char* (*program_error)(Context& ctx);     // GL_PROGRAM_ERROR_STRING_ARB
  bool (*check_assembly_programs)(Context& ctx);  // Whether a draw may use them. Asked again after kDirtyProgram.
  // `user`, which may be null, with those of the enabled programs for which it has no stage. Asked before complete_key.
  std::shared_ptr<const Executable> (*add_assembly_stages)(Context& ctx, const std::shared_ptr<const Executable>& user);
  // Adds the stages that `user`, which may be null, lacks, and the state that changes shader logic. Asked again when
  // the shapes change, and after any of kDirtyProgram, kDirtyFixedFunction, kDirtyTextures, kDirtyFramebuffer,
  // kDirtyRaster and kDirtyFragment.
  void (*complete_key)(Context& ctx, const glsl::LinkedProgram* user, const DrawnShapes& shapes, fixedfn::Key& key);
  // Stores these uniforms in a default block, but for the three of the depth range.
  void (*write_builtin_uniforms)(Context& ctx, std::span<const glsl::BuiltinUniform> uniforms, uint32_t* block);
  // Adds stipples, and what legacy state says of points, to a description that RenderState has filled.
  // Asked again after any of kDirtyFixedFunction, kDirtyFramebuffer, kDirtyRaster and kDirtyFragment.
  void (*complete_state)(Context& ctx, pipeline::State& state);
  // In selection and feedback mode, primitives go to take_primitives and are not drawn. Asked after
  // kDirtyFixedFunction.
  bool (*captures_primitives)(Context& ctx);
  void (*take_primitives)(Context& ctx, std::span<const pipeline::CapturedPrimitive> primitives);
};

}  // namespace penumbra::state
