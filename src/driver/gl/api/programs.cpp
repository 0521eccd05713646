// Builds, links and installs program objects: GL 3.3, section 2.11.2.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "api/shader_objects.hpp"
#include "api/strings.hpp"
#include "glsl/limits.hpp"
#include "state/feedback_state.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

bool check_bindable_name(Context& ctx, const GLchar* name) {
  return name && (!given_string(name).starts_with("gl_") ||
                  ctx.fail(GL_INVALID_OPERATION, "names that start with gl_ are reserved"));
}

// Also while it is paused, or not bound.
bool is_used_by_feedback(Context& ctx, const ProgramObject& program) {
  const FeedbackState& state = ctx.feedback();
  return program.linked && (state.default_object->program == program.linked ||
                            std::ranges::any_of(state.names.names_between(1, UINT32_MAX), [&](GLuint name) {
                              const std::shared_ptr<Feedback> feedback = state.names.find(name);
                              return feedback && feedback->program == program.linked;
                            }));
}

// Without a recipe the link fails, and the log is left as it is.
void link_anew(Context& ctx, const std::shared_ptr<ProgramObject>& program, std::optional<glsl::ProgramRecipe> recipe,
               std::span<const std::shared_ptr<const glsl::CompiledShader>> shaders) {
  program->linked = nullptr;
  program->validated = false;
  program->binary_retrievable = program->wants_binary;
  if (!recipe) return;
  recipe->options.api = ctx.api();
  glsl::LinkResult result = glsl::link(shaders, recipe->options);
  program->log = std::move(result.log);
  if (!result.program) return;
  program->linked = std::make_shared<LoadedProgram>(std::move(result.program));
  program->linked->recipe = std::move(*recipe);
  if (program == ctx.programs().current)
    state::use_program(ctx, program);
  else if (ctx.programs().pipeline)
    install_pipeline(ctx);
}

// Null after an error.
std::shared_ptr<ProgramObject> find_linkable_program(Context& ctx, GLuint name) {
  std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (!program || !is_used_by_feedback(ctx, *program)) return program;
  ctx.error(GL_INVALID_OPERATION, "transform feedback is using the program");
  return nullptr;
}

// GL 4.6, section 11.1.2.1.
bool check_feedback_markers(Context& ctx, std::span<const GLchar* const> varyings, GLenum mode) {
  int buffers = 1;
  for (const GLchar* varying : varyings) {
    const std::string_view name = given_string(varying);
    if (ctx.is_es() || (name != "gl_NextBuffer" && !name.starts_with("gl_SkipComponents"))) continue;
    if (mode != GL_INTERLEAVED_ATTRIBS)
      return ctx.fail(GL_INVALID_OPERATION, "only interleaved varyings can skip components or change buffers");
    buffers += name == "gl_NextBuffer";
  }
  return buffers <= kMaxFeedbackBuffers || ctx.fail(GL_INVALID_OPERATION, "there are not so many feedback buffers");
}

}  // namespace

GLuint create_program(Context& ctx) {
  GLuint name = 0;
  ctx.shared().shaders_and_programs.generate(1, &name);
  ctx.shared().shaders_and_programs.replace(name, std::make_shared<ProgramObject>(name));
  return name;
}

void delete_program(Context& ctx, GLuint name) {
  if (name == 0) return;
  if (const std::shared_ptr<ProgramObject> program = find_program(ctx, name)) mark_deleted(ctx.shared(), *program);
}

GLboolean is_program(Context& ctx, GLuint name) {
  const std::shared_ptr<ShaderOrProgram> object = ctx.shared().shaders_and_programs.find(name);
  return to_boolean(object && object->is_program);
}

void attach_shader(Context& ctx, GLuint program_name, GLuint shader_name) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, program_name);
  const std::shared_ptr<ShaderObject> shader = program ? find_shader(ctx, shader_name) : nullptr;
  if (!shader) return;
  for (const std::shared_ptr<ShaderObject>& other : program->shaders) {
    if (other == shader) return ctx.error(GL_INVALID_OPERATION, "the shader is already attached");
    if (ctx.is_es() && other->type == shader->type)
      return ctx.error(GL_INVALID_OPERATION, "a shader of that stage is already attached");
  }
  attach(ctx.shared(), *program, shader);
}

void detach_shader(Context& ctx, GLuint program_name, GLuint shader_name) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, program_name);
  const std::shared_ptr<ShaderObject> shader = program ? find_shader(ctx, shader_name) : nullptr;
  if (!shader) return;
  if (std::ranges::count(program->shaders, shader) == 0)
    return ctx.error(GL_INVALID_OPERATION, "the shader is not attached");
  detach(ctx.shared(), *program, shader);
}

void bind_attrib_location(Context& ctx, GLuint program_name, GLuint index, const GLchar* name) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, program_name);
  if (!program || !check_bindable_name(ctx, name)) return;
  if (index >= kMaxVertexAttribs) return ctx.error(GL_INVALID_VALUE, "index is not less than GL_MAX_VERTEX_ATTRIBS");
  program->options.attribute_bindings[name] = static_cast<int>(index);
}

void bind_frag_data_location_indexed(Context& ctx, GLuint program_name, GLuint color, GLuint index,
                                     const GLchar* name) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, program_name);
  if (!program || !check_bindable_name(ctx, name)) return;
  if (index > 1) return ctx.error(GL_INVALID_VALUE, "index is not 0 or 1");
  if (color >= (index == 0 ? kMaxDrawBuffers : kMaxDualSourceDrawBuffers)) {
    return ctx.error(GL_INVALID_VALUE, "colorNumber is beyond the draw buffers");
  }
  program->options.fragment_bindings[name] = {static_cast<int>(color), static_cast<int>(index)};
}

void bind_frag_data_location(Context& ctx, GLuint program_name, GLuint color, const GLchar* name) {
  bind_frag_data_location_indexed(ctx, program_name, color, 0, name);
}

void transform_feedback_varyings(Context& ctx, GLuint name, GLsizei count, const GLchar* const* varyings, GLenum mode) {
  if (mode != GL_INTERLEAVED_ATTRIBS && mode != GL_SEPARATE_ATTRIBS) {
    return ctx.error(GL_INVALID_ENUM, "bufferMode is not GL_INTERLEAVED_ATTRIBS or GL_SEPARATE_ATTRIBS");
  }
  if (count < 0 || (mode == GL_SEPARATE_ATTRIBS && count > kMaxFeedbackBuffers)) {
    return ctx.error(GL_INVALID_VALUE, "count is negative, or more than there are buffers");
  }
  const std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (!program || !check_feedback_markers(ctx, std::span(varyings, count), mode)) return;
  program->options.feedback_varyings.assign(varyings, varyings + count);
  program->options.feedback_interleaved = mode == GL_INTERLEAVED_ATTRIBS;
}

void link_program(Context& ctx, GLuint name) {
  const std::shared_ptr<ProgramObject> program = find_linkable_program(ctx, name);
  if (!program) return;
  glsl::ProgramRecipe recipe{.options = program->options};
  std::vector<std::shared_ptr<const glsl::CompiledShader>> shaders;
  for (const std::shared_ptr<ShaderObject>& shader : program->shaders) {
    shaders.push_back(shader->compiled);
    recipe.shaders.push_back(shader->recipe);
  }
  link_anew(ctx, program, std::move(recipe), shaders);
}

GLuint create_shader_programv(Context& ctx, GLenum type, GLsizei count, const GLchar* const* strings) {
  if (count < 0) return ctx.fail(GL_INVALID_VALUE, "count is negative");
  const GLuint shader_name = create_shader(ctx, type);
  if (shader_name == 0) return 0;
  shader_source(ctx, shader_name, count, strings, nullptr);
  compile_shader(ctx, shader_name);
  const std::shared_ptr<ShaderObject> shader = find_shader(ctx, shader_name);
  const std::shared_ptr<ProgramObject> program = find_program(ctx, create_program(ctx));
  program->options.separable = shader->compiled != nullptr;
  if (shader->compiled)
    link_anew(ctx, program, glsl::ProgramRecipe{{shader->recipe}, program->options}, {{shader->compiled}});
  program->log += shader->log;
  delete_shader(ctx, shader_name);
  return program->name;
}

void use_program(Context& ctx, GLuint name) {
  if (ctx.feedback().bound->is_recording()) return ctx.error(GL_INVALID_OPERATION, "transform feedback is active");
  if (name == 0) return state::use_program(ctx, nullptr);
  std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (!program) return;
  if (!program->linked) return ctx.error(GL_INVALID_OPERATION, "the program is not linked");
  state::use_program(ctx, std::move(program));
}

void validate_program(Context& ctx, GLuint name) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (!program) return;
  program->validated = program->linked && samplers_agree(program->linked->interface(), program->linked->values.data());
  if (program->linked && !program->validated) program->log = std::string("error: ") + kSamplersDisagree + "\n";
}

void program_parameteri(Context& ctx, GLuint name, GLenum pname, GLint value) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (!program) return;
  if (pname != GL_PROGRAM_BINARY_RETRIEVABLE_HINT && pname != GL_PROGRAM_SEPARABLE)
    return ctx.error(GL_INVALID_ENUM, "pname is not a parameter that can be set");
  if (value != GL_TRUE && value != GL_FALSE) return ctx.error(GL_INVALID_VALUE, "value is not a boolean");
  (pname == GL_PROGRAM_SEPARABLE ? program->options.separable : program->wants_binary) = value == GL_TRUE;
}

void get_program_binary(Context& ctx, GLuint name, GLsizei capacity, GLsizei* length, GLenum* format, void* out) {
  if (capacity < 0) return ctx.error(GL_INVALID_VALUE, "bufSize is negative");
  if (length) *length = 0;
  const std::shared_ptr<LoadedProgram> program = find_linked_program(ctx, name);
  if (!program) return;
  const std::string bytes = glsl::to_binary(program->recipe);
  if (capacity < std::ssize(bytes) || !out)
    return ctx.error(GL_INVALID_OPERATION, "bufSize is less than GL_PROGRAM_BINARY_LENGTH");
  std::ranges::copy(bytes, static_cast<char*>(out));
  if (length) *length = static_cast<GLsizei>(bytes.size());
  if (format) *format = kProgramBinaryFormat;
}

void program_binary(Context& ctx, GLuint name, GLenum format, const void* binary, GLsizei length) {
  const std::shared_ptr<ProgramObject> program = find_linkable_program(ctx, name);
  if (!program) return;
  if (length < 0) return ctx.error(GL_INVALID_VALUE, "length is negative");
  std::optional<glsl::ProgramRecipe> recipe;
  std::vector<std::shared_ptr<const glsl::CompiledShader>> shaders;
  if (format != kProgramBinaryFormat)
    ctx.error(GL_INVALID_ENUM, "binaryFormat is not one of GL_PROGRAM_BINARY_FORMATS");
  else if (binary)
    recipe = glsl::from_binary({static_cast<const char*>(binary), static_cast<size_t>(length)});
  if (recipe) {
    for (const auto& shader : recipe->shaders) shaders.push_back(shader->compile(ctx.api()).shader);
    program->options.separable = recipe->options.separable;
  }
  program->log = "error: the binary is damaged, or comes from another driver or a later version\n";
  link_anew(ctx, program, std::move(recipe), shaders);
}

}  // namespace penumbra::api
