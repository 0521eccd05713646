// Program pipeline objects: GL 4.6, section 7.4.
#include "api/shader_objects.hpp"
#include "api/strings.hpp"
#include "state/enumerants.hpp"
#include "state/feedback_state.hpp"

namespace penumbra::api {
namespace {

// By ir::Stage.
constexpr std::array<GLbitfield, glsl::kStages> kStageBits{GL_VERTEX_SHADER_BIT,          GL_TESS_CONTROL_SHADER_BIT,
                                                           GL_TESS_EVALUATION_SHADER_BIT, GL_GEOMETRY_SHADER_BIT,
                                                           GL_FRAGMENT_SHADER_BIT,        GL_COMPUTE_SHADER_BIT};

// The first use of a name makes its object. Null after an error.
std::shared_ptr<ProgramPipeline> find_pipeline(Context& ctx, GLuint name, GLenum error = GL_INVALID_OPERATION) {
  NameTable<ProgramPipeline>& names = ctx.programs().pipelines;
  if (names.is_reserved(name)) return names.find_or_create(name);
  ctx.error(error, "no program pipeline has that name");
  return nullptr;
}

// Null for the name 0, and nothing after an error.
std::optional<std::shared_ptr<ProgramObject>> find_usable_program(Context& ctx, GLuint name) {
  if (name == 0) return nullptr;
  return find_linked_program(ctx, name) ? std::optional(find_program(ctx, name)) : std::nullopt;
}

}  // namespace

void gen_program_pipelines(Context& ctx, GLsizei count, GLuint* names) {
  generate_names(ctx, ctx.programs().pipelines, count, names);
}

void create_program_pipelines(Context& ctx, GLsizei count, GLuint* names) {
  create_objects(ctx, ctx.programs().pipelines, count, names);
}

GLboolean is_program_pipeline(Context& ctx, GLuint name) {
  return to_boolean(ctx.programs().pipelines.find(name) != nullptr);
}

void delete_program_pipelines(Context& ctx, GLsizei count, const GLuint* names) {
  ProgramState& state = ctx.programs();
  delete_names(ctx, state.pipelines, count, names, [&](const std::shared_ptr<ProgramPipeline>& pipeline) {
    release_programs(ctx.shared(), *pipeline);
    if (pipeline != state.pipeline) return;
    state.pipeline = nullptr;
    install_pipeline(ctx);
  });
}

void bind_program_pipeline(Context& ctx, GLuint name) {
  if (ctx.feedback().bound->is_recording()) return ctx.error(GL_INVALID_OPERATION, "transform feedback is active");
  std::shared_ptr<ProgramPipeline> pipeline = name == 0 ? nullptr : find_pipeline(ctx, name);
  if (name != 0 && !pipeline) return;
  ctx.programs().pipeline = std::move(pipeline);
  if (!ctx.programs().current) ctx.programs().subroutines.forget();
  install_pipeline(ctx);
}

void use_program_stages(Context& ctx, GLuint name, GLbitfield stages, GLuint program_name) {
  const std::shared_ptr<ProgramPipeline> pipeline = find_pipeline(ctx, name);
  if (!pipeline) return;
  if (stages != GL_ALL_SHADER_BITS && stages >> glsl::kStages)
    return ctx.error(GL_INVALID_VALUE, "stages has a bit that is no stage's");
  const bool is_bound = pipeline == ctx.programs().pipeline;
  if (is_bound && !ctx.programs().current && ctx.feedback().bound->is_recording())
    return ctx.error(GL_INVALID_OPERATION, "transform feedback is active");
  const std::optional<std::shared_ptr<ProgramObject>> program = find_usable_program(ctx, program_name);
  if (!program) return;
  if (*program && !interface_of(**program).separable)
    return ctx.error(GL_INVALID_OPERATION, "the program was not linked as separable");
  for (size_t stage = 0; stage < kStageBits.size(); ++stage) {
    if (!(stages & kStageBits[stage])) continue;
    const bool has_stage = *program && interface_of(**program).shaders[stage];
    hold(ctx.shared(), pipeline->programs[stage], has_stage ? *program : nullptr);
    pipeline->loaded[stage] = has_stage ? (*program)->linked : nullptr;
    if (is_bound && !ctx.programs().current)
      ctx.programs().subroutines.forget(glsl::stage_bit(static_cast<ir::Stage>(stage)));
  }
  if (is_bound) install_pipeline(ctx);
}

void active_shader_program(Context& ctx, GLuint name, GLuint program_name) {
  const std::optional<std::shared_ptr<ProgramObject>> program = find_usable_program(ctx, program_name);
  const std::shared_ptr<ProgramPipeline> pipeline = program ? find_pipeline(ctx, name) : nullptr;
  if (!program || !pipeline) return;
  hold(ctx.shared(), pipeline->takes_uniforms, *program);
  ProgramState& state = ctx.programs();
  if (pipeline == state.pipeline && !state.current) state.takes_uniforms = *program ? (*program)->linked : nullptr;
}

void validate_program_pipeline(Context& ctx, GLuint name) {
  const std::shared_ptr<ProgramPipeline> pipeline = find_pipeline(ctx, name);
  if (!pipeline) return;
  const char* fault = find_pipeline_fault(ctx, *pipeline);
  pipeline->validated = !fault;
  pipeline->log = fault ? std::string("error: ") + fault + "\n" : "";
}

void get_program_pipelineiv(Context& ctx, GLuint name, GLenum pname, GLint* out) {
  const std::shared_ptr<ProgramPipeline> pipeline = find_pipeline(ctx, name);
  if (!pipeline) return;
  if (const int stage = index_in(kShaderTypes, pname); stage >= 0)
    *out = static_cast<GLint>(name_of(pipeline->programs[stage]));
  else if (pname == GL_ACTIVE_PROGRAM)
    *out = static_cast<GLint>(name_of(pipeline->takes_uniforms));
  else if (pname == GL_VALIDATE_STATUS)
    *out = pipeline->validated;
  else if (pname == GL_INFO_LOG_LENGTH)
    *out = length_with_nul(pipeline->log);
  else
    ctx.error(GL_INVALID_ENUM, "pname is not a parameter of program pipelines");
}

void get_program_pipeline_info_log(Context& ctx, GLuint name, GLsizei capacity, GLsizei* length, GLchar* out) {
  if (const std::shared_ptr<ProgramPipeline> pipeline = find_pipeline(ctx, name, GL_INVALID_VALUE))
    return_string(ctx, pipeline->log, capacity, length, out);
}

}  // namespace penumbra::api
