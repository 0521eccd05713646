// Plugs this layer into a context. state/compatibility.hpp says what each function does.
#pragma once

#include "legacy/common.hpp"
#include "state/compatibility.hpp"

namespace penumbra::legacy {

extern const Compatibility kPlugIn;

void flush_vertices(Context& ctx);
void record(Context& ctx, std::unique_ptr<RecordedCall> call);
void set_generic_attribute(Context& ctx, int attribute, Float4 value);
bool get_state(Context& ctx, GLenum pname, StateValue& value);
bool get_pointer(Context& ctx, GLenum pname, void** pointer);
bool set_enabled(Context& ctx, GLenum capability, bool on);
std::optional<bool> is_enabled(Context& ctx, GLenum capability);
void complete_key(Context& ctx, const glsl::LinkedProgram* user, const DrawnShapes& shapes, fixedfn::Key& key);
void write_builtin_uniforms(Context& ctx, std::span<const glsl::BuiltinUniform> uniforms, uint32_t* block);
bool captures_primitives(Context& ctx);

bool check_assembly_programs(Context& ctx);
std::shared_ptr<const Executable> add_assembly_stages(Context& ctx, const std::shared_ptr<const Executable>& user);

}  // namespace penumbra::legacy
