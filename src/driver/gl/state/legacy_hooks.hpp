// What the rest of GL asks of the compatibility profile. Defined in legacy/, and called only in such a context.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "state/gl.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::glsl {
struct BuiltinUniform;
}  // namespace penumbra::glsl

namespace penumbra::pipeline {
struct CapturedPrimitive;
struct State;
}  // namespace penumbra::pipeline

namespace penumbra::state {

class Context;
class RecordedCall;
class StateValue;
struct Executable;

// What reaches the rasteriser, before any polygon mode.
enum class PrimitiveClass : uint8_t { kPoints, kLines, kTriangles };

namespace legacy {

// Draws the immediate-mode vertices that wait to be batched, and clears kPendingVertices.
void flush_vertices(Context& ctx);

// Appends to the display list that is being compiled.
void record(Context& ctx, std::unique_ptr<RecordedCall> call);

// glVertexAttrib* for a valid index. Between glBegin and glEnd, attribute 0 makes a vertex.
void set_generic_attribute(Context& ctx, int attribute, Float4 value);

// Each answers false or nothing, and raises no error, for a name that is not its own.
bool get_state(Context& ctx, GLenum pname, StateValue& value);
bool get_pointer(Context& ctx, GLenum pname, void** pointer);
bool set_enabled(Context& ctx, GLenum capability, bool on);
bool set_point_parameter(Context& ctx, GLenum pname, const float* values);  // Raises the errors of its own names.
std::optional<bool> is_enabled(Context& ctx, GLenum capability);

// The program to draw with: `user`, which may be null, with its missing stages supplied and the state that changes
// shader logic lowered. Its default block starts as the user's does, and its own words after that are used as they
// are, but for built-in uniforms. Asked again when the primitive class changes, and after any of kDirtyProgram,
// kDirtyFixedFunction, kDirtyTextures, kDirtyFramebuffer, kDirtyRaster and kDirtyFragment.
// A core context calls it too, but only for smooth lines and polygons, and points that fade.
std::shared_ptr<const Executable> complete_program(Context& ctx, const std::shared_ptr<const Executable>& user,
                                                   PrimitiveClass primitives);

// Stores these uniforms in a default block, but for the three of the depth range.
void write_builtin_uniforms(Context& ctx, std::span<const glsl::BuiltinUniform> uniforms, uint32_t* block);

// Adds stipples, and what legacy state says of points, to a description that RenderState has filled.
// Asked again after any of kDirtyFixedFunction, kDirtyFramebuffer, kDirtyRaster and kDirtyFragment.
void complete_state(Context& ctx, pipeline::State& state);

// In selection and feedback mode, primitives go to take_primitives and are not drawn. Asked after kDirtyFixedFunction.
bool captures_primitives(Context& ctx);
void take_primitives(Context& ctx, std::span<const pipeline::CapturedPrimitive> primitives);

}  // namespace legacy
}  // namespace penumbra::state
