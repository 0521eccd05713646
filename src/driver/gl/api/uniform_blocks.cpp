// Uniform blocks, and the layout of uniforms in them: GL 3.3, section 2.11.4.
#include <algorithm>
#include <optional>
#include <span>

#include "api/shader_objects.hpp"
#include "api/strings.hpp"
#include "state/limits.hpp"

namespace penumbra::api {
namespace {

// The program, if it has that block. Null after an error.
std::shared_ptr<LoadedProgram> find_program_with_block(Context& ctx, GLuint name, GLuint block) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (!program) return nullptr;
  if (block < interface_of(*program).blocks.size()) return program->linked;
  ctx.error(GL_INVALID_VALUE, "the index is beyond the active uniform blocks");
  return nullptr;
}

std::optional<GLint> uniform_parameter(const glsl::Uniform& uniform, GLenum pname) {
  const auto in_block = [&](uint32_t bytes) { return uniform.block < 0 ? -1 : static_cast<GLint>(bytes); };
  switch (pname) {
    case GL_UNIFORM_ARRAY_STRIDE:
      return in_block(uniform.array_stride_bytes);
    case GL_UNIFORM_BLOCK_INDEX:
      return uniform.block;
    case GL_UNIFORM_IS_ROW_MAJOR:
      return uniform.row_major && uniform.type.is_matrix();
    case GL_UNIFORM_MATRIX_STRIDE:
      return in_block(uniform.matrix_stride_bytes);
    case GL_UNIFORM_NAME_LENGTH:
      return length_with_nul(listed_name(uniform));
    case GL_UNIFORM_OFFSET:
      return in_block(uniform.byte_offset);
    case GL_UNIFORM_SIZE:
      return std::max(uniform.array_size, 1U);
    case GL_UNIFORM_TYPE:
      return type_enumerant(uniform.type);
    default:
      return std::nullopt;
  }
}

std::optional<GLint> block_parameter(const Context& ctx, const LoadedProgram& program, GLuint index, GLenum pname) {
  const glsl::Block& block = program.interface().blocks[index];
  const auto is_used_by = [&](ir::Stage stage) { return (block.stages & glsl::stage_bit(stage)) != 0; };
  switch (pname) {
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS:
      return block.members.size();
    case GL_UNIFORM_BLOCK_BINDING:
      return program.block_bindings[index];
    case GL_UNIFORM_BLOCK_DATA_SIZE:
      return block.size_bytes;
    case GL_UNIFORM_BLOCK_NAME_LENGTH:
      return length_with_nul(block.name);
    case GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER:
      return is_used_by(ir::Stage::kFragment);
    case GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER:
      return is_used_by(ir::Stage::kVertex);
    case GL_UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER:
      return ctx.is_es() ? std::nullopt : std::optional<GLint>(is_used_by(ir::Stage::kGeometry));
    default:
      return std::nullopt;
  }
}

}  // namespace

void get_uniform_indices(Context& ctx, GLuint name, GLsizei count, const GLchar* const* names, GLuint* out) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (!program) return;
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "uniformCount is negative");
  for (GLsizei i = 0; i < count; ++i) {
    const ElementName wanted(given_string(names[i]));
    const int index = program->linked ? program->linked->find_uniform(wanted.base) : -1;
    const bool is_found = index >= 0 && wanted.fits(std::min(interface_of(*program).uniforms[index].array_size, 1U));
    out[i] = is_found ? index : GL_INVALID_INDEX;
  }
}

void get_active_uniformsiv(Context& ctx, GLuint name, GLsizei count, const GLuint* indices, GLenum pname, GLint* out) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "uniformCount is negative");
  const std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (!program) return;
  const std::vector<glsl::Uniform>& uniforms = interface_of(*program).uniforms;
  if (std::any_of(indices, indices + count, [&](GLuint index) { return index >= uniforms.size(); })) {
    return ctx.error(GL_INVALID_VALUE, "an index is beyond the active uniforms");
  }
  if (!uniform_parameter({}, pname)) return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of uniforms");
  for (GLsizei i = 0; i < count; ++i) out[i] = uniform_parameter(uniforms[indices[i]], pname).value_or(0);
}

GLuint get_uniform_block_index(Context& ctx, GLuint program_name, const GLchar* name) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, program_name);
  if (!program) return GL_INVALID_INDEX;
  const std::vector<glsl::Block>& blocks = interface_of(*program).blocks;
  const std::string_view wanted = given_string(name);
  const auto found = std::ranges::find_if(blocks, [&](const glsl::Block& block) {
    const ElementName listed(block.name);
    return block.name == wanted || (listed.element == 0U && listed.base == wanted);
  });
  return found == blocks.end() ? GL_INVALID_INDEX : static_cast<GLuint>(found - blocks.begin());
}

void get_active_uniform_blockiv(Context& ctx, GLuint name, GLuint index, GLenum pname, GLint* out) {
  const std::shared_ptr<LoadedProgram> program = find_program_with_block(ctx, name, index);
  if (!program) return;
  if (pname == GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES) {
    std::ranges::copy(program->interface().blocks[index].members, out);
  } else if (const std::optional<GLint> value = block_parameter(ctx, *program, index, pname)) {
    *out = *value;
  } else {
    ctx.error(GL_INVALID_ENUM, "pname is not a parameter of uniform blocks");
  }
}

void get_active_uniform_block_name(Context& ctx, GLuint name, GLuint index, GLsizei capacity, GLsizei* length,
                                   GLchar* out) {
  const std::shared_ptr<LoadedProgram> program = find_program_with_block(ctx, name, index);
  if (program) return_string(ctx, program->interface().blocks[index].name, capacity, length, out);
}

void uniform_block_binding(Context& ctx, GLuint name, GLuint index, GLuint binding) {
  const std::shared_ptr<LoadedProgram> program = find_program_with_block(ctx, name, index);
  if (!program) return;
  if (binding >= kMaxUniformBufferBindings)
    return ctx.error(GL_INVALID_VALUE, "the binding is not less than GL_MAX_UNIFORM_BUFFER_BINDINGS");
  program->block_bindings[index] = binding;
  ctx.touch(kDirtyBufferRanges);
}

}  // namespace penumbra::api
