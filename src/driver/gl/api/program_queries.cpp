// What a program says of itself: GL 4.6, section 7.14.
#include <algorithm>
#include <array>

#include "api/program_resources.hpp"
#include "api/shader_objects.hpp"
#include "api/stage_queries.hpp"
#include "api/strings.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {
namespace {

// With its NUL, and without the "[0]" that the list of inputs gives an array.
size_t longest_attribute_name(const glsl::LinkedProgram& program) {
  size_t longest = 0;
  for (const glsl::InterfaceVariable& attribute : program.attributes())
    longest = std::max(longest, attribute.name.size() + 1);
  return longest;
}

bool find_program_parameter(Context& ctx, const ProgramObject& program, GLenum pname, StateValue& value) {
  const glsl::LinkedProgram& linked = interface_of(program);
  const auto longest_name = [&](GLenum interface) { return ResourceList(program, interface).largest(GL_NAME_LENGTH); };
  switch (pname) {
    case GL_ACTIVE_ATTRIBUTES:
      return value.set(linked.attributes().size());
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH:
      return value.set(longest_attribute_name(linked));
    case GL_ACTIVE_ATOMIC_COUNTER_BUFFERS:
      return value.set(linked.atomic_buffers.size());
    case GL_ACTIVE_UNIFORMS:
      return value.set(linked.uniforms.size());
    case GL_ACTIVE_UNIFORM_BLOCKS:
      return value.set(linked.blocks.size());
    case GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH:
      return value.set(longest_name(GL_UNIFORM_BLOCK));
    case GL_ACTIVE_UNIFORM_MAX_LENGTH:
      return value.set(longest_name(GL_UNIFORM));
    case GL_ATTACHED_SHADERS:
      return value.set(program.shaders.size());
    case GL_COMPLETION_STATUS_KHR:
      return value.set(true);
    case GL_DELETE_STATUS:
      return value.set(program.deleted.load());
    case GL_INFO_LOG_LENGTH:
      return value.set(length_with_nul(program.log));
    case GL_LINK_STATUS:
      return value.set(program.linked != nullptr);
    case GL_PROGRAM_BINARY_LENGTH:
      return value.set(program.linked ? glsl::to_binary(program.linked->recipe).size() : 0);
    case GL_PROGRAM_SEPARABLE:
      return value.set(program.options.separable);
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT:
      return value.set(program.binary_retrievable);
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
      return value.set((program.linked ? linked.feedback_interleaved : program.options.feedback_interleaved)
                           ? GL_INTERLEAVED_ATTRIBS
                           : GL_SEPARATE_ATTRIBS);
    case GL_TRANSFORM_FEEDBACK_VARYINGS:
      return value.set(linked.feedback.size());
    case GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH:
      return value.set(longest_name(GL_TRANSFORM_FEEDBACK_VARYING));
    case GL_VALIDATE_STATUS:
      return value.set(program.validated);
    default:
      return find_stage_parameter(ctx, linked, pname, value);
  }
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

}  // namespace penumbra::api
