// Which programs run: GL 4.6, sections 7.4 and 11.1.3.11.
#include <algorithm>

#include "state/context.hpp"
#include "state/joined_program.hpp"
#include "state/program.hpp"

namespace penumbra::state {
namespace {

const char* find_fault_of_order(const StagePrograms& programs, bool is_es) {
  const LoadedProgram* before = nullptr;
  for (int stage = 0; stage < kDrawingStages; ++stage) {
    const LoadedProgram* program = programs[stage].get();
    if (!program || program == before) continue;
    if (std::count(programs.begin(), programs.begin() + stage, programs[stage]) > 0)
      return "a program runs between two stages of another";
    if (stage != static_cast<int>(ir::Stage::kFragment) && !programs[0]) return "the pipeline lacks a vertex shader";
    if (is_es && before && before->interface().output_signature != program->interface().input_signature)
      return "the outputs of one program do not match the inputs of the next";
    before = program;
  }
  return nullptr;
}

const char* find_fault_of_stages(const StagePrograms& programs, bool is_es) {
  if (programs == StagePrograms()) return "the pipeline has no programs";
  for (const std::shared_ptr<LoadedProgram>& program : programs) {
    if (program && !program->interface().separable) return "a program was linked again, and is no longer separable";
    for (int stage = 0; program && stage < glsl::kStages; ++stage) {
      if (program->interface().shaders[stage] && programs[stage] != program)
        return "the pipeline uses only some stages of a program";
    }
  }
  return find_fault_of_order(programs, is_es);
}

// A link that has failed leaves the one before it at work.
void follow_links(ProgramPipeline& pipeline) {
  for (int stage = 0; stage < glsl::kStages; ++stage) {
    const ProgramObject* program = pipeline.programs[stage].get();
    if (program && !program->linked) continue;
    pipeline.loaded[stage] = program && program->linked->interface().shaders[stage] ? program->linked : nullptr;
  }
}

// Null if no stage draws.
std::shared_ptr<LoadedProgram> find_joined(ProgramState& state, const StagePrograms& programs) {
  constexpr size_t kMostJoined = 1024;
  std::array<uint64_t, kDrawingStages> ids{};
  for (int stage = 0; stage < kDrawingStages; ++stage)
    ids[stage] = programs[stage] ? programs[stage]->executable->id : 0;
  if (ids == decltype(ids){}) return nullptr;
  if (state.joined.size() >= kMostJoined) state.joined.clear();
  std::shared_ptr<LoadedProgram>& joined = state.joined[ids];
  if (!joined) joined = join_stages(programs);
  gather_parts(*joined);
  return joined;
}

}  // namespace

void install_pipeline(Context& ctx) {
  ProgramState& state = ctx.programs();
  if (state.current) return;
  ctx.touch(kDirtyProgram);
  state.active = state.takes_uniforms = nullptr;
  state.pipeline_fault = nullptr;
  if (!state.pipeline) return;
  ProgramPipeline& pipeline = *state.pipeline;
  follow_links(pipeline);
  if (pipeline.takes_uniforms) state.takes_uniforms = pipeline.takes_uniforms->linked;
  state.pipeline_fault = find_fault_of_stages(pipeline.loaded, ctx.is_es());
  if (!state.pipeline_fault) state.active = find_joined(state, pipeline.loaded);
}

const char* find_pipeline_fault(Context& ctx, ProgramPipeline& pipeline) {
  follow_links(pipeline);
  if (const char* fault = find_fault_of_stages(pipeline.loaded, ctx.is_es())) return fault;
  const auto has = [&](ir::Stage stage) { return pipeline.loaded[static_cast<size_t>(stage)] != nullptr; };
  if (ctx.is_es() && has(ir::Stage::kTessControl) != has(ir::Stage::kTessEvaluation))
    return "OpenGL ES needs both tessellation shaders";
  const std::shared_ptr<LoadedProgram> joined = find_joined(ctx.programs(), pipeline.loaded);
  return !joined || samplers_agree(joined->interface(), joined->values.data()) ? nullptr : kSamplersDisagree;
}

const std::shared_ptr<LoadedProgram>& ProgramState::of_stage(ir::Stage stage) const {
  [[clang::no_destroy]] static const std::shared_ptr<LoadedProgram> none;
  if (!current) return pipeline ? pipeline->loaded[static_cast<size_t>(stage)] : none;
  return active && active->interface().shader(stage) ? active : none;
}

const std::shared_ptr<LoadedProgram>& ProgramState::of_feedback() const {
  for (const ir::Stage stage : {ir::Stage::kGeometry, ir::Stage::kTessEvaluation, ir::Stage::kTessControl})
    if (of_stage(stage)) return of_stage(stage);
  return of_stage(ir::Stage::kVertex);
}

}  // namespace penumbra::state
