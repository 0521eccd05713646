// ARB_vertex_program, ARB_fragment_program and EXT_gpu_program_parameters.
#include <algorithm>
#include <cstring>

#include "api/recording.hpp"
#include "assembly/assembler.hpp"
#include "legacy/commands/parameters.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

using legacy::AssemblyTarget;

enum class Scope : bool { kEnvironment, kLocal };

// Null after an error.
AssemblyTarget* find_assembly_target(Context& ctx, GLenum target) {
  legacy::AssemblyState& state = legacy::state_of(ctx).assembly;
  if (target == GL_VERTEX_PROGRAM_ARB) return &state.vertex;
  if (target == GL_FRAGMENT_PROGRAM_ARB) return &state.fragment;
  ctx.error(GL_INVALID_ENUM, "target is not GL_VERTEX_PROGRAM_ARB or GL_FRAGMENT_PROGRAM_ARB");
  return nullptr;
}

// Empty after an error.
std::span<Float4> find_parameters(Context& ctx, GLenum target_name, Scope scope, GLuint first, GLsizei count) {
  AssemblyTarget* target = find_assembly_target(ctx, target_name);
  if (!target) return {};
  const size_t end = size_t{first} + count;
  if (count < 0 ||
      end > (scope == Scope::kLocal ? size_t{kMaxProgramLocalParameters} : size_t{kMaxProgramEnvParameters})) {
    ctx.error(GL_INVALID_VALUE, "count is negative, or there are not so many parameters");
    return {};
  }
  if (scope == Scope::kEnvironment) return std::span(target->environment).subspan(first, count);
  // All at once, since another thread's context may be reading them.
  target->bound->locals.resize(kMaxProgramLocalParameters);
  return std::span(target->bound->locals).subspan(first, count);
}

template <typename T>
void set_parameters(Context& ctx, GLenum target, Scope scope, GLuint first, GLsizei count, const T* values) {
  for (Float4& parameter : find_parameters(ctx, target, scope, first, count))
    for (float& component : parameter) component = static_cast<float>(*values++);
  ctx.touch(kDirtyBuiltinUniforms);
}

template <typename T>
void get_parameter(Context& ctx, GLenum target, Scope scope, GLuint index, T* values) {
  for (const Float4& parameter : find_parameters(ctx, target, scope, index, 1)) std::ranges::copy(parameter, values);
}

// Native counts and limits are the same as the plain ones.
std::optional<int> usage_property(GLenum target, const assembly::Usage& used, GLenum pname) {
  using assembly::Usage;
  // Four names for each: the count, its limit, the native count and its limit.
  constexpr std::array kOfBoth{&Usage::instructions, &Usage::temporaries, &Usage::parameters, &Usage::attributes,
                               &Usage::address_registers};
  // The three counts, the native ones, the limits and the native ones.
  constexpr std::array kOfFragments{&Usage::arithmetic_instructions, &Usage::texture_instructions,
                                    &Usage::texture_indirections};
  Usage most = assembly::kMostUsage;
  if (target == GL_FRAGMENT_PROGRAM_ARB) most.address_registers = 0;
  if (const GLenum at = pname - GL_PROGRAM_INSTRUCTIONS_ARB; at < 4 * kOfBoth.size())
    return (at % 2 ? most : used).*kOfBoth[at / 4];
  if (const GLenum at = pname - GL_PROGRAM_ALU_INSTRUCTIONS_ARB;
      at < 4 * kOfFragments.size() && target == GL_FRAGMENT_PROGRAM_ARB)
    return (at >= 6 ? most : used).*kOfFragments[at % 3];
  return std::nullopt;
}

std::optional<int64_t> assembly_property(const AssemblyProgram& program, GLenum pname) {
  switch (pname) {
    case GL_PROGRAM_LENGTH_ARB:
      return std::ssize(program.text);
    case GL_PROGRAM_FORMAT_ARB:
      return GL_PROGRAM_FORMAT_ASCII_ARB;
    case GL_PROGRAM_BINDING_ARB:
      return program.name;
    case GL_PROGRAM_UNDER_NATIVE_LIMITS_ARB:
      return GL_TRUE;
    case GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB:
      return kMaxProgramLocalParameters;
    case GL_MAX_PROGRAM_ENV_PARAMETERS_ARB:
      return kMaxProgramEnvParameters;
    default:
      return usage_property(program.target, program.listing ? program.listing->usage : assembly::Usage(), pname);
  }
}

}  // namespace

void gen_programs_arb(Context& ctx, GLsizei count, GLuint* names) {
  generate_names(ctx, ctx.shared().assembly_programs, count, names);
}

GLboolean is_program_arb(Context& ctx, GLuint name) {
  return to_boolean(ctx.shared().assembly_programs.find(name) != nullptr);
}

void bind_program_arb(Context& ctx, GLenum target_name, GLuint name) {
  AssemblyTarget* target = find_assembly_target(ctx, target_name);
  if (!target) return;
  std::shared_ptr<AssemblyProgram> program =
      name == 0 ? target->default_program : ctx.shared().assembly_programs.find_or_create(name, target_name);
  if (program->target != target_name) return ctx.error(GL_INVALID_OPERATION, "the program belongs to the other target");
  target->bound = std::move(program);
  ctx.touch(kDirtyProgram);
}

void delete_programs_arb(Context& ctx, GLsizei count, const GLuint* names) {
  delete_names(ctx, ctx.shared().assembly_programs, count, names, [&](const std::shared_ptr<AssemblyProgram>& program) {
    if (find_assembly_target(ctx, program->target)->bound == program) bind_program_arb(ctx, program->target, 0);
  });
}

void program_string_arb(Context& ctx, GLenum target_name, GLenum format, GLsizei length, const void* string) {
  const AssemblyTarget* target = find_assembly_target(ctx, target_name);
  if (!target) return;
  if (format != GL_PROGRAM_FORMAT_ASCII_ARB)
    return ctx.error(GL_INVALID_ENUM, "format is not GL_PROGRAM_FORMAT_ASCII_ARB");
  if (length < 0) return ctx.error(GL_INVALID_VALUE, "len is negative");
  const std::string_view text(static_cast<const char*>(string), string ? length : 0);
  auto outcome =
      assembly::assemble(target_name == GL_VERTEX_PROGRAM_ARB ? ir::Stage::kVertex : ir::Stage::kFragment, text);
  legacy::AssemblyState& state = legacy::state_of(ctx).assembly;
  if (const auto* fault = std::get_if<assembly::Fault>(&outcome)) {
    state.error_position = static_cast<GLint>(fault->position);
    state.error =
        "line " + std::to_string(1 + std::ranges::count(text.substr(0, fault->position), '\n')) + ": " + fault->cause;
    return ctx.error(GL_INVALID_OPERATION, state.error);
  }
  state.error_position = -1;
  state.error.clear();
  target->bound->listing = std::make_shared<const assembly::Listing>(std::get<assembly::Listing>(std::move(outcome)));
  target->bound->text = text;
  ctx.touch(kDirtyProgram);
}

void record_program_string_arb(Context& ctx, GLenum target, GLenum format, GLsizei length, const void* string) {
  record_call(ctx, Gating::kOutsidePrimitives, &program_string_arb, target, format, length,
              keep(static_cast<const char*>(string), length));
}

void get_program_string_arb(Context& ctx, GLenum target_name, GLenum pname, void* string) {
  const AssemblyTarget* target = find_assembly_target(ctx, target_name);
  if (!target) return;
  if (pname != GL_PROGRAM_STRING_ARB) return ctx.error(GL_INVALID_ENUM, "pname is not GL_PROGRAM_STRING_ARB");
  std::ranges::copy(target->bound->text, static_cast<char*>(string));
}

void get_programiv_arb(Context& ctx, GLenum target_name, GLenum pname, GLint* value) {
  const AssemblyTarget* target = find_assembly_target(ctx, target_name);
  if (!target) return;
  const std::optional<int64_t> property = assembly_property(*target->bound, pname);
  if (!property) return ctx.error(GL_INVALID_ENUM, "pname is not a property of this kind of program");
  *value = static_cast<GLint>(*property);
}

void program_env_parameters4fv_ext(Context& ctx, GLenum target, GLuint first, GLsizei count, const GLfloat* values) {
  set_parameters(ctx, target, Scope::kEnvironment, first, count, values);
}
void program_env_parameter4fv_arb(Context& ctx, GLenum target, GLuint index, const GLfloat* values) {
  set_parameters(ctx, target, Scope::kEnvironment, index, 1, values);
}
void program_env_parameter4dv_arb(Context& ctx, GLenum target, GLuint index, const GLdouble* values) {
  set_parameters(ctx, target, Scope::kEnvironment, index, 1, values);
}
void program_env_parameter4f_arb(Context& ctx, GLenum target, GLuint index, GLfloat x, GLfloat y, GLfloat z,
                                 GLfloat w) {
  program_env_parameter4fv_arb(ctx, target, index, std::array{x, y, z, w}.data());
}
void program_env_parameter4d_arb(Context& ctx, GLenum target, GLuint index, GLdouble x, GLdouble y, GLdouble z,
                                 GLdouble w) {
  program_env_parameter4dv_arb(ctx, target, index, std::array{x, y, z, w}.data());
}
void get_program_env_parameterfv_arb(Context& ctx, GLenum target, GLuint index, GLfloat* values) {
  get_parameter(ctx, target, Scope::kEnvironment, index, values);
}
void get_program_env_parameterdv_arb(Context& ctx, GLenum target, GLuint index, GLdouble* values) {
  get_parameter(ctx, target, Scope::kEnvironment, index, values);
}

void program_local_parameters4fv_ext(Context& ctx, GLenum target, GLuint first, GLsizei count, const GLfloat* values) {
  set_parameters(ctx, target, Scope::kLocal, first, count, values);
}
void program_local_parameter4fv_arb(Context& ctx, GLenum target, GLuint index, const GLfloat* values) {
  set_parameters(ctx, target, Scope::kLocal, index, 1, values);
}
void program_local_parameter4dv_arb(Context& ctx, GLenum target, GLuint index, const GLdouble* values) {
  set_parameters(ctx, target, Scope::kLocal, index, 1, values);
}
void program_local_parameter4f_arb(Context& ctx, GLenum target, GLuint index, GLfloat x, GLfloat y, GLfloat z,
                                   GLfloat w) {
  program_local_parameter4fv_arb(ctx, target, index, std::array{x, y, z, w}.data());
}
void program_local_parameter4d_arb(Context& ctx, GLenum target, GLuint index, GLdouble x, GLdouble y, GLdouble z,
                                   GLdouble w) {
  program_local_parameter4dv_arb(ctx, target, index, std::array{x, y, z, w}.data());
}
void get_program_local_parameterfv_arb(Context& ctx, GLenum target, GLuint index, GLfloat* values) {
  get_parameter(ctx, target, Scope::kLocal, index, values);
}
void get_program_local_parameterdv_arb(Context& ctx, GLenum target, GLuint index, GLdouble* values) {
  get_parameter(ctx, target, Scope::kLocal, index, values);
}

}  // namespace penumbra::api
