// What the entry points of shaders, programs and uniforms share.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "api/common.hpp"
#include "state/program.hpp"

namespace penumbra::api {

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

  // Whether it names a variable of that size as a whole, or an element that the variable has.
  [[nodiscard]] bool fits(uint32_t array_size) const { return !element || *element < array_size; }

  std::string_view base;
  std::optional<uint32_t> element;
};

// The name by which an active variable is listed: an array's ends in "[0]".
template <typename Variable>
std::string listed_name(const Variable& variable) {
  return variable.array_size > 0 ? variable.name + "[0]" : variable.name;
}

// Entry points that those of ARB_shader_objects stand for.
void get_shaderiv(Context& ctx, GLuint name, GLenum pname, GLint* out);
void get_programiv(Context& ctx, GLuint name, GLenum pname, GLint* out);

}  // namespace penumbra::api
