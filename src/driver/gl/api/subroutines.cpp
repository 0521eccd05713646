// Subroutines and the uniforms that choose among them: GL 4.6, section 7.10.
#include <algorithm>
#include <span>

#include "api/program_resources.hpp"
#include "api/strings.hpp"
#include "state/enumerants.hpp"

namespace penumbra::api {
namespace {

// Its ir::Stage, or -1 after an error.
int find_stage(Context& ctx, GLenum shader_type) {
  const int stage = index_in(kShaderTypes, shader_type);
  if (stage < 0) ctx.error(GL_INVALID_ENUM, "shadertype is not a type of shader");
  return stage;
}

// `of_vertex_stage` is GL_VERTEX_SUBROUTINE or GL_VERTEX_SUBROUTINE_UNIFORM. Nothing after an error.
std::optional<ResourceList> find_list(Context& ctx, GLuint program, GLenum shader_type, GLenum of_vertex_stage) {
  const int stage = find_stage(ctx, shader_type);
  return stage < 0 ? std::nullopt : ResourceList::find(ctx, program, of_vertex_stage + stage);
}

void return_name(Context& ctx, const std::optional<ResourceList>& list, GLuint index, GLsizei capacity, GLsizei* length,
                 GLchar* name) {
  if (const std::optional<ProgramResource> resource = list ? list->require(ctx, index) : std::nullopt)
    return_string(ctx, resource->listed_name(), capacity, length, name);
}

struct StageInUse {
  [[nodiscard]] const glsl::Subroutines& subroutines() const {
    return program.interface().subroutines[static_cast<size_t>(stage)];
  }

  ir::Stage stage;
  const LoadedProgram& program;
};

// Nothing after an error.
std::optional<StageInUse> find_stage_in_use(Context& ctx, GLenum shader_type) {
  const int index = find_stage(ctx, shader_type);
  if (index < 0) return std::nullopt;
  const auto stage = static_cast<ir::Stage>(index);
  if (const LoadedProgram* program = ctx.programs().of_stage(stage).get()) return StageInUse{stage, *program};
  ctx.error(GL_INVALID_OPERATION, "no program is in use for that stage");
  return std::nullopt;
}

// Null for a location that layout qualifiers have left out.
const glsl::SubroutineUniform* uniform_at(const glsl::Subroutines& subroutines, int location) {
  const auto found = std::ranges::find_if(subroutines.uniforms, [&](const glsl::SubroutineUniform& uniform) {
    return static_cast<uint32_t>(location - uniform.location) < std::max(uniform.array_size, 1U);
  });
  return found == subroutines.uniforms.end() ? nullptr : &*found;
}

}  // namespace

GLint get_subroutine_uniform_location(Context& ctx, GLuint program, GLenum shader_type, const GLchar* name) {
  const std::optional<ResourceList> list = find_list(ctx, program, shader_type, GL_VERTEX_SUBROUTINE_UNIFORM);
  return list && find_linked_program(ctx, program) ? list->locate(given_string(name)).location : -1;
}

GLuint get_subroutine_index(Context& ctx, GLuint program, GLenum shader_type, const GLchar* name) {
  const std::optional<ResourceList> list = find_list(ctx, program, shader_type, GL_VERTEX_SUBROUTINE);
  return list ? list->index_of(given_string(name)) : GL_INVALID_INDEX;
}

void get_active_subroutine_name(Context& ctx, GLuint program, GLenum shader_type, GLuint index, GLsizei capacity,
                                GLsizei* length, GLchar* name) {
  return_name(ctx, find_list(ctx, program, shader_type, GL_VERTEX_SUBROUTINE), index, capacity, length, name);
}

void get_active_subroutine_uniform_name(Context& ctx, GLuint program, GLenum shader_type, GLuint index,
                                        GLsizei capacity, GLsizei* length, GLchar* name) {
  return_name(ctx, find_list(ctx, program, shader_type, GL_VERTEX_SUBROUTINE_UNIFORM), index, capacity, length, name);
}

void get_active_subroutine_uniformiv(Context& ctx, GLuint program, GLenum shader_type, GLuint index, GLenum pname,
                                     GLint* out) {
  const std::optional<ResourceList> list = find_list(ctx, program, shader_type, GL_VERTEX_SUBROUTINE_UNIFORM);
  const std::optional<ProgramResource> uniform = list ? list->require(ctx, index) : std::nullopt;
  if (!uniform) return;
  if (pname == GL_UNIFORM_SIZE)
    *out = uniform->array_size;
  else if (pname == GL_UNIFORM_NAME_LENGTH)
    *out = length_with_nul(uniform->listed_name());
  else if (is_among(pname, {GL_NUM_COMPATIBLE_SUBROUTINES, GL_COMPATIBLE_SUBROUTINES}))
    std::ranges::copy(uniform->values_of(pname), out);
  else
    ctx.error(GL_INVALID_ENUM, "pname is not a parameter of subroutine uniforms");
}

void get_program_stageiv(Context& ctx, GLuint name, GLenum shader_type, GLenum pname, GLint* out) {
  const int stage = find_stage(ctx, shader_type);
  const std::shared_ptr<ProgramObject> program = stage < 0 ? nullptr : find_program(ctx, name);
  if (!program) return;
  const ResourceList functions(*program, GL_VERTEX_SUBROUTINE + stage);
  const ResourceList uniforms(*program, GL_VERTEX_SUBROUTINE_UNIFORM + stage);
  if (pname == GL_ACTIVE_SUBROUTINES)
    *out = functions.count();
  else if (pname == GL_ACTIVE_SUBROUTINE_MAX_LENGTH)
    *out = functions.largest(GL_NAME_LENGTH);
  else if (pname == GL_ACTIVE_SUBROUTINE_UNIFORMS)
    *out = uniforms.count();
  else if (pname == GL_ACTIVE_SUBROUTINE_UNIFORM_MAX_LENGTH)
    *out = uniforms.largest(GL_NAME_LENGTH);
  else if (pname == GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS)
    *out = interface_of(*program).subroutines[stage].locations;
  else
    ctx.error(GL_INVALID_ENUM, "pname is not a parameter of a program's stages");
}

void uniform_subroutinesuiv(Context& ctx, GLenum shader_type, GLsizei count, const GLuint* indices) {
  const std::optional<StageInUse> used = find_stage_in_use(ctx, shader_type);
  if (!used) return;
  const glsl::Subroutines& subroutines = used->subroutines();
  if (count != subroutines.locations)
    return ctx.error(GL_INVALID_VALUE, "count is not GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS");
  const std::span functions(indices, count);
  for (const glsl::SubroutineUniform& uniform : subroutines.uniforms) {
    for (const GLuint function : functions.subspan(uniform.location, std::max(uniform.array_size, 1U))) {
      if (function >= subroutines.functions.size() || subroutines.functions[function].empty())
        return ctx.error(GL_INVALID_VALUE, "an index is not that of a subroutine");
      if (std::ranges::count(uniform.compatibles, function) == 0)
        return ctx.error(GL_INVALID_OPERATION, "a subroutine does not have the type of its uniform");
    }
  }
  ctx.programs().subroutines.choose(used->stage, used->program, functions);
  ctx.touch(kDirtyProgram);
}

void get_uniform_subroutineuiv(Context& ctx, GLenum shader_type, GLint location, GLuint* out) {
  const std::optional<StageInUse> used = find_stage_in_use(ctx, shader_type);
  if (!used) return;
  if (location < 0 || location >= used->subroutines().locations)
    return ctx.error(GL_INVALID_VALUE, "location is not less than GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS");
  const std::span<const uint32_t> chosen = ctx.programs().subroutines.of(used->stage, used->program);
  const glsl::SubroutineUniform* uniform = uniform_at(used->subroutines(), location);
  *out = !uniform         ? GL_INVALID_INDEX
         : chosen.empty() ? used->program.values[uniform->word_offset + location - uniform->location]
                          : chosen[location];
}

}  // namespace penumbra::api
