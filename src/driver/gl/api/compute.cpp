// Compute shaders: GL 4.6, chapter 19.
#include <algorithm>
#include <cstring>

#include "api/shader_memory.hpp"
#include "ir/shader.hpp"
#include "state/buffer.hpp"
#include "state/buffer_bindings.hpp"
#include "state/draw.hpp"
#include "state/draw_state.hpp"
#include "state/program.hpp"
#include "state/query_state.hpp"

namespace penumbra::api {
namespace {

static_assert(kMaxWorkGroups == exec::kMostWorkGroups);

// Null after an error.
const LoadedProgram* find_compute_program(Context& ctx) {
  const LoadedProgram* program = ctx.programs().of_stage(ir::Stage::kCompute).get();
  if (!program)
    ctx.error(GL_INVALID_OPERATION, "no program with a compute shader is in use");
  else if (!samplers_agree(program->interface(), program->values.data()))
    ctx.error(GL_INVALID_OPERATION, kSamplersDisagree);
  else
    return program;
  return nullptr;
}

void run_dispatch(Context& ctx, const LoadedProgram& program, exec::Dispatch dispatch) {
  if (!passes_render_condition(ctx)) return;
  const Executable& executable = *program.executable;
  dispatch.program = executable.compute_code();
  dispatch.bindings =
      ctx.draws().dispatch_bindings().update(ctx, *executable.linked, &program, program.values, kDirtyAll);
  dispatch.uniforms = program.values;
  std::vector<uint32_t> with_subroutines;
  if (!ctx.programs().subroutines.is_empty()) {
    with_subroutines = program.values;
    write_chosen_subroutines(ctx.programs(), program.interface(), with_subroutines);
    dispatch.uniforms = with_subroutines;
  }
  ctx.queue().dispatch(dispatch);
  const auto [across, down, deep] = dispatch.counts;
  const uint32_t in_group = executable.linked->shader(ir::Stage::kCompute)->layout.group_invocations();
  ctx.queries().count(GL_COMPUTE_SHADER_INVOCATIONS, uint64_t{across} * down * deep * in_group);
}

}  // namespace

void dispatch_compute(Context& ctx, GLuint across, GLuint down, GLuint deep) {
  const LoadedProgram* program = find_compute_program(ctx);
  if (!program) return;
  if (std::max({across, down, deep}) > kMaxWorkGroups)
    return ctx.error(GL_INVALID_VALUE, "there are more work groups along an axis than GL_MAX_COMPUTE_WORK_GROUP_COUNT");
  run_dispatch(ctx, *program, {.counts = {across, down, deep}});
}

void dispatch_compute_indirect(Context& ctx, GLintptr offset) {
  if (ctx.gates() & kCompilingList)
    return ctx.error(GL_INVALID_OPERATION, "a display list cannot hold an indirect dispatch");
  exec::Dispatch dispatch;
  if (offset < 0 || offset % 4 != 0)
    return ctx.error(GL_INVALID_VALUE, "the offset is negative, or not a multiple of 4");
  const LoadedProgram* program = find_compute_program(ctx);
  if (!program) return;
  Buffer* buffer = ctx.buffers().dispatch_indirect.get();
  if (!buffer) return ctx.error(GL_INVALID_OPERATION, "no buffer is bound for the arguments");
  if (buffer->is_locked()) return ctx.error(GL_INVALID_OPERATION, "the buffer of the arguments is mapped");
  if (!buffer->contains(offset, sizeof dispatch.counts))
    return ctx.error(GL_INVALID_OPERATION, "the arguments reach outside their buffer");
  const auto counts_invocations = [](const auto& query) { return query->target() == GL_COMPUTE_SHADER_INVOCATIONS; };
  if (std::ranges::any_of(ctx.queries().active, counts_invocations))
    std::memcpy(dispatch.counts.data(), buffer->read(ctx, offset, sizeof dispatch.counts), sizeof dispatch.counts);
  dispatch.count_buffer = buffer->storage().get();
  dispatch.count_offset = offset;
  run_dispatch(ctx, *program, std::move(dispatch));
}

std::optional<bool> get_work_group_limit(Context& ctx, GLenum pname, GLuint index, StateValue& value) {
  if (!ctx.has(Feature::kComputeShader) ||
      (pname != GL_MAX_COMPUTE_WORK_GROUP_COUNT && pname != GL_MAX_COMPUTE_WORK_GROUP_SIZE))
    return std::nullopt;
  if (index >= 3) return ctx.fail(GL_INVALID_VALUE, "work groups have three axes");
  return value.set(pname == GL_MAX_COMPUTE_WORK_GROUP_COUNT ? kMaxWorkGroups : kMaxComputeWorkGroupInvocations);
}

}  // namespace penumbra::api
