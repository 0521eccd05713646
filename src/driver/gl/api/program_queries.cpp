// What a program says of itself, its attributes and its outputs: GL 3.3, section 6.1.10.
#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "api/shader_objects.hpp"
#include "api/stage_queries.hpp"
#include "api/strings.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {
namespace {

template <typename Variables, typename Naming>
size_t longest_name(const Variables& variables, Naming naming) {
  size_t longest = 0;
  for (const auto& variable : variables) longest = std::max(longest, std::invoke(naming, variable).size() + 1);
  return longest;
}

bool find_program_parameter(Context& ctx, const ProgramObject& program, GLenum pname, StateValue& value) {
  const glsl::LinkedProgram& linked = interface_of(program);
  switch (pname) {
    case GL_ACTIVE_ATTRIBUTES:
      return value.set(linked.attributes().size());
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH:
      return value.set(longest_name(linked.attributes(), &glsl::InterfaceVariable::name));
    case GL_ACTIVE_UNIFORMS:
      return value.set(linked.uniforms.size());
    case GL_ACTIVE_UNIFORM_BLOCKS:
      return value.set(linked.blocks.size());
    case GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH:
      return value.set(longest_name(linked.blocks, &glsl::Block::name));
    case GL_ACTIVE_UNIFORM_MAX_LENGTH:
      return value.set(longest_name(linked.uniforms, listed_name<glsl::Uniform>));
    case GL_ATTACHED_SHADERS:
      return value.set(program.shaders.size());
    case GL_DELETE_STATUS:
      return value.set(program.deleted.load());
    case GL_INFO_LOG_LENGTH:
      return value.set(length_with_nul(program.log));
    case GL_LINK_STATUS:
      return value.set(program.linked != nullptr);
    case GL_PROGRAM_BINARY_LENGTH:
      return value.set(0);
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT:
      return value.set(program.binary_retrievable);
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
      return value.set(program.options.feedback_interleaved ? GL_INTERLEAVED_ATTRIBS : GL_SEPARATE_ATTRIBS);
    case GL_TRANSFORM_FEEDBACK_VARYINGS:
      return value.set(linked.feedback.size());
    case GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH:
      return value.set(longest_name(linked.feedback, &glsl::FeedbackVarying::name));
    case GL_VALIDATE_STATUS:
      return value.set(program.validated);
    default:
      return find_stage_parameter(ctx, linked, pname, value);
  }
}

struct VariableAnswer {
  GLsizei capacity;
  GLsizei* length;
  GLint* size;
  GLenum* type;
  GLchar* name;
};

template <typename List, typename Naming>
void describe_active_variable(Context& ctx, GLuint program_name, List list, GLuint index, Naming naming,
                              const VariableAnswer& answer) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, program_name);
  if (!program) return;
  const auto& variables = std::invoke(list, interface_of(*program));
  if (index >= variables.size()) return ctx.error(GL_INVALID_VALUE, "index is beyond the active variables");
  const auto& variable = variables[index];
  if (!return_string(ctx, std::invoke(naming, variable), answer.capacity, answer.length, answer.name)) return;
  if (answer.size) *answer.size = static_cast<GLint>(std::max(variable.array_size, 1U));
  if (answer.type) *answer.type = type_enumerant(variable.type);
}

// Gives locate(variable, element) for the variable that has this name, or -1.
template <typename List, typename Locate>
GLint locate_variable(Context& ctx, GLuint program_name, List list, const GLchar* name, Locate locate) {
  const std::shared_ptr<LoadedProgram> program = find_linked_program(ctx, program_name);
  if (!program) return -1;
  const ElementName wanted(given_string(name));
  for (const glsl::InterfaceVariable& variable : std::invoke(list, program->interface())) {
    if (variable.name == wanted.base && wanted.fits(variable.array_size) && variable.location >= 0) {
      return locate(variable, static_cast<GLint>(wanted.element.value_or(0)));
    }
  }
  return -1;
}

}  // namespace

void get_programiv(Context& ctx, GLuint name, GLenum pname, GLint* out) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (StateValue value; program && find_program_parameter(ctx, *program, pname, value)) value.store(out);
}

void get_program_info_log(Context& ctx, GLuint name, GLsizei capacity, GLsizei* length, GLchar* out) {
  if (const std::shared_ptr<ProgramObject> program = find_program(ctx, name))
    return_string(ctx, program->log, capacity, length, out);
}

void get_attached_shaders(Context& ctx, GLuint name, GLsizei capacity, GLsizei* count, GLuint* out) {
  if (capacity < 0) return ctx.error(GL_INVALID_VALUE, "maxCount is negative");
  const std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (!program) return;
  const GLsizei listed = std::min(capacity, static_cast<GLsizei>(program->shaders.size()));
  for (GLsizei i = 0; i < listed; ++i) out[i] = program->shaders[i]->name;
  if (count) *count = listed;
}

void get_active_attrib(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length, GLint* size,
                       GLenum* type, GLchar* name) {
  describe_active_variable(ctx, program, &glsl::LinkedProgram::attributes, index, &glsl::InterfaceVariable::name,
                           {capacity, length, size, type, name});
}

void get_active_uniform(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length, GLint* size,
                        GLenum* type, GLchar* name) {
  describe_active_variable(ctx, program, &glsl::LinkedProgram::uniforms, index, listed_name<glsl::Uniform>,
                           {capacity, length, size, type, name});
}

void get_active_uniform_name(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length,
                             GLchar* name) {
  get_active_uniform(ctx, program, index, capacity, length, nullptr, nullptr, name);
}

void get_transform_feedback_varying(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length,
                                    GLsizei* size, GLenum* type, GLchar* name) {
  describe_active_variable(ctx, program, &glsl::LinkedProgram::feedback, index, &glsl::FeedbackVarying::name,
                           {capacity, length, size, type, name});
}

GLint get_attrib_location(Context& ctx, GLuint program, const GLchar* name) {
  return locate_variable(ctx, program, &glsl::LinkedProgram::attributes, name,
                         [](const glsl::InterfaceVariable& attribute, GLint element) {
                           return attribute.location + (element * attribute.type.columns);
                         });
}

GLint get_frag_data_location(Context& ctx, GLuint program, const GLchar* name) {
  return locate_variable(
      ctx, program, &glsl::LinkedProgram::fragment_outputs, name,
      [](const glsl::InterfaceVariable& output, GLint element) { return output.location + element; });
}

GLint get_frag_data_index(Context& ctx, GLuint program, const GLchar* name) {
  return locate_variable(ctx, program, &glsl::LinkedProgram::fragment_outputs, name,
                         [](const glsl::InterfaceVariable& output, GLint /*element*/) { return output.index; });
}

}  // namespace penumbra::api
