// What the entry points of shaders, programs and uniforms share.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "api/common.hpp"
#include "state/program.hpp"

namespace penumbra::api {

// By ir::Stage.
inline constexpr std::array<GLenum, glsl::kStages> kShaderTypes{GL_VERTEX_SHADER,          GL_TESS_CONTROL_SHADER,
                                                                GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                                                GL_FRAGMENT_SHADER,        GL_COMPUTE_SHADER};

// Each is null after an error.
std::shared_ptr<ShaderObject> find_shader(Context& ctx, GLuint name);
std::shared_ptr<ProgramObject> find_program(Context& ctx, GLuint name);
std::shared_ptr<LoadedProgram> find_linked_program(Context& ctx, GLuint name);

// Of its last link if that succeeded, and otherwise one with nothing in it.
const glsl::LinkedProgram& interface_of(const ProgramObject& program);

GLenum type_enumerant(const glsl::ValueType& type);

// "colours[2]" is element 2 of "colours". A name without a last subscript has no element.
struct ElementName {
  explicit ElementName(std::string_view name);

  std::string_view base;
  std::optional<uint32_t> element;
};

// Entry points that others stand for.
GLuint create_shader(Context& ctx, GLenum type);
void shader_source(Context& ctx, GLuint name, GLsizei count, const GLchar* const* strings, const GLint* lengths);
void compile_shader(Context& ctx, GLuint name);
void delete_shader(Context& ctx, GLuint name);
void get_shaderiv(Context& ctx, GLuint name, GLenum pname, GLint* out);
void get_programiv(Context& ctx, GLuint name, GLenum pname, GLint* out);

}  // namespace penumbra::api
