// The makers of single shaders. Each lists the state and the textures that it reads in `program`.
#pragma once

#include "fixedfn/emitter.hpp"
#include "fixedfn/key.hpp"

namespace penumbra::fixedfn {

// Computes the position, and of the varyings only those that `fragment` reads. It may be null.
ShaderPtr fixed_vertex_shader(glsl::LinkedProgram& program, const Key& key, const ir::Shader* fragment);
// Writes the four lit colours, or the front two. `eye` and `normal` are in eye space.
void emit_lighting(Emitter& emitter, const LightingKey& key, const Vec3& eye, const Vec3& normal);

ShaderPtr fixed_fragment_shader(glsl::LinkedProgram& program, const Key& key);

Vec4 fogged(Emitter& emitter, Fog fog, Vec4 color);

// These give `shader` itself if no state applies to it.
ShaderPtr lower_last_vertex_stage(glsl::LinkedProgram& program, const LoweringKey& key, const ShaderPtr& shader);
ShaderPtr lower_fragment_stage(glsl::LinkedProgram& program, const LoweringKey& key, const ShaderPtr& shader);

ShaderPtr capturing_shader(glsl::LinkedProgram& program);
ShaderPtr pixel_vertex_shader(glsl::LinkedProgram& program);
// `fragment`, fed from a rectangle of pixels.
ShaderPtr pixel_fragment_shader(glsl::LinkedProgram& program, Purpose purpose, const ir::Shader& fragment);

}  // namespace penumbra::fixedfn
