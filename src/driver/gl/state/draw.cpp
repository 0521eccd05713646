// Hands a draw to the queue.
#include "state/draw.hpp"

#include <algorithm>
#include <vector>

#include "exec/queue.hpp"
#include "state/buffer.hpp"
#include "state/compatibility.hpp"
#include "state/draw_checks.hpp"
#include "state/draw_state.hpp"
#include "state/feedback_state.hpp"
#include "state/program.hpp"
#include "state/query_state.hpp"
#include "state/render_state.hpp"
#include "state/vertex_sources.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::state {
namespace {

pipeline::DrawCall describe_call(Context& ctx, const DrawCall& call, const PrimitiveRestart& restart) {
  PENUMBRA_ASSERT(call.count > 0 && call.instances > 0 && mode_bit(call.mode) != 0);
  pipeline::DrawCall result{.primitive = static_cast<pipeline::Primitive>(call.mode),
                            .count = static_cast<uint32_t>(call.count),
                            .instances = static_cast<uint32_t>(call.instances),
                            .base_vertex = call.first,
                            .base_instance = call.base_instance,
                            .draw_id = call.draw_id};
  if (call.mode == GL_PATCHES) {
    result.primitive = static_cast<pipeline::Primitive>(tessellated_primitive(ctx));
    result.patch_vertices = static_cast<uint8_t>(ctx.render().patch.vertices);
  }
  if (call.index_type == GL_NONE) return result;
  result.index_size = static_cast<uint8_t>(1U << (call.index_type - GL_UNSIGNED_BYTE) / 2);
  const uint32_t largest = UINT32_MAX >> (32 - 8 * result.index_size);
  result.restart = call.mode != GL_PATCHES && (restart.fixed_index || (restart.enabled && restart.index <= largest));
  result.restart_index = restart.fixed_index ? largest : restart.index;
  return result;
}

// Shaded vertices are shared, and primitives are clipped by the rasteriser, so those two counts are of what goes in.
void count_statistics(Context& ctx, const pipeline::DrawCall& call, const pipeline::DrawCounts& counts) {
  const QueryState& queries = ctx.queries();
  const LoadedProgram* program = ctx.programs().active.get();
  const auto count_in = [&](ir::Stage stage, GLenum target, uint64_t amount) {
    if (program && program->interface().shader(stage)) queries.count(target, amount);
  };
  for (const GLenum target : {GL_VERTICES_SUBMITTED, GL_VERTEX_SHADER_INVOCATIONS})
    queries.count(target, uint64_t{call.count} * call.instances);
  queries.count(GL_PRIMITIVES_SUBMITTED, counts.primitives_in);
  count_in(ir::Stage::kTessControl, GL_TESS_CONTROL_SHADER_PATCHES, counts.primitives_in);
  queries.count(GL_TESS_EVALUATION_SHADER_INVOCATIONS, counts.evaluations);
  queries.count(GL_GEOMETRY_SHADER_INVOCATIONS, counts.geometry_invocations);
  for (const uint64_t emitted : counts.primitives_generated)
    count_in(ir::Stage::kGeometry, GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, emitted);
  if (ctx.render().rasterizer_discard) return;
  for (const GLenum target : {GL_CLIPPING_INPUT_PRIMITIVES, GL_CLIPPING_OUTPUT_PRIMITIVES})
    queries.count(target, counts.primitives_generated[0]);
}

// Transform feedback, the primitive queries and the selection and feedback modes.
void submit_for_results(Context& ctx, exec::DrawArguments arguments) {
  const DrawState& state = ctx.draws();
  Feedback& feedback = *ctx.feedback().bound;
  std::vector<pipeline::CapturedPrimitive> captured;
  pipeline::DrawResults results{.captured = state.captures_primitives() ? &captured : nullptr};
  const bool records = feedback.is_recording() && !results.captured;
  if (records) feedback.open(ctx, results);
  arguments.results = &results;
  ctx.queue().draw(state.parts(), arguments);
  if (records) feedback.close(results);

  if (results.captured) return ctx.compatibility().take_primitives(ctx, captured);
  const QueryState& queries = ctx.queries();
  for (int stream = 0; stream < ir::kVertexStreams; ++stream) {
    const uint64_t generated = results.counts.primitives_generated[stream],
                   written = results.counts.primitives_written[stream];
    queries.count(GL_PRIMITIVES_GENERATED, generated, stream);
    queries.count(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, written, stream);
    if (!records || !feedback.records_stream(stream)) continue;
    queries.count(GL_TRANSFORM_FEEDBACK_OVERFLOW, generated - written);
    queries.count(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, generated - written, stream);
  }
  if (queries.counts_primitives()) count_statistics(ctx, arguments.call, results.counts);
}

void submit_draw(Context& ctx, const pipeline::DrawCall& call, const resource::Buffer* indices) {
  const DrawState& state = ctx.draws();
  const exec::DrawArguments arguments{call, indices, state.uniforms(), &state.attribute_values()};
  if (state.needs_results()) return submit_for_results(ctx, arguments);
  ctx.queue().draw(state.parts(), arguments);
}

void submit_from_client_arrays(Context& ctx, pipeline::DrawCall call, const resource::Buffer* indices,
                               const VertexArray& arrays) {
  const std::byte* first_index = nullptr;
  if (indices) {
    if (call.index_offset >= indices->size()) return;
    call.count =
        static_cast<uint32_t>(std::min<size_t>(call.count, (indices->size() - call.index_offset) / call.index_size));
    first_index = ctx.queue().read_buffer(*indices) + call.index_offset;
  }
  DrawState& state = ctx.draws();
  state.use_arrays(copy_client_arrays(arrays, state.attributes_read(), call, first_index));
  submit_draw(ctx, call, indices);
}

void draw_prepared(Context& ctx, const DrawCall& call, const PrimitiveRestart& restart, const VertexArray& arrays,
                   bool arrays_are_described) {
  pipeline::DrawCall described = describe_call(ctx, call, restart);
  const auto submit = [&](const resource::Buffer* indices) {
    if (arrays_are_described) return submit_draw(ctx, described, indices);
    submit_from_client_arrays(ctx, described, indices, arrays);
  };
  if (described.index_size == 0) return submit(nullptr);
  if (arrays.element_buffer) {
    described.index_offset = reinterpret_cast<uintptr_t>(call.indices);
    return submit(arrays.element_buffer->storage().get());
  }
  if (!call.indices) return;
  const resource::Buffer copy(size_t{described.count} * described.index_size, call.indices);
  submit(&copy);
}

bool prepare_draw(Context& ctx, const DrawCall& call) {
  return call.count > 0 && call.instances > 0 && passes_render_condition(ctx) && ctx.draws().prepare(ctx, call.mode);
}

// The fixed pipeline makes a vertex only from a position.
bool makes_vertices(Context& ctx, const VertexArray& arrays) {
  if (arrays.is_enabled(0) || arrays.is_enabled(kPositionArray)) return true;
  const LoadedProgram* program = ctx.programs().active.get();
  return (program && program->interface().shader(ir::Stage::kVertex)) ||
         (ctx.is_compat() && ctx.compatibility().is_enabled(ctx, GL_VERTEX_PROGRAM_ARB) == true);
}

// False after an error, or if there is nothing to draw.
[[gnu::always_inline]] inline bool prepare_bound_draw(Context& ctx, const DrawCall& call) {
  DrawState& state = ctx.draws();
  if (!state.allows(ctx, call.mode) || !state.allows_bound_arrays(ctx)) return false;
  const VertexArray& arrays = *ctx.vertices().bound;
  if (call.index_type != GL_NONE && arrays.element_buffer && arrays.element_buffer->is_locked())
    return ctx.fail(GL_INVALID_OPERATION, "the element buffer is mapped");
  return makes_vertices(ctx, arrays) && prepare_draw(ctx, call);
}

}  // namespace

bool can_draw(Context& ctx, GLenum mode) { return ctx.draws().allows(ctx, mode); }

void draw(Context& ctx, const DrawCall& call) {
  if (!prepare_bound_draw(ctx, call)) return;
  const VertexState& vertices = ctx.vertices();
  draw_prepared(ctx, call, vertices.restart, *vertices.bound, ctx.draws().use_bound_arrays(ctx));
}

bool draw_later(Context& ctx, GLenum mode, GLenum index_type, const exec::IndirectCommands& commands) {
  const DrawCall largest{.mode = mode, .count = INT32_MAX, .index_type = index_type};
  if (!prepare_bound_draw(ctx, largest)) return true;
  DrawState& state = ctx.draws();
  if (state.needs_results() || !state.use_bound_arrays(ctx)) return false;
  const VertexState& vertices = ctx.vertices();
  ctx.queue().draw(state.parts(),
                   {.call = describe_call(ctx, largest, vertices.restart),
                    .indices = index_type == GL_NONE ? nullptr : vertices.bound->element_buffer->storage().get(),
                    .uniforms = state.uniforms(),
                    .attribute_values = &state.attribute_values(),
                    .indirect = &commands});
  return true;
}

void draw(Context& ctx, const DrawCall& call, const VertexArray& arrays) {
  if (!can_draw(ctx, call.mode) || !prepare_draw(ctx, call)) return;
  draw_prepared(ctx, call, {}, arrays, ctx.draws().use_arrays(arrays));
}

bool passes_render_condition(Context& ctx) { return ctx.queries().condition_holds; }

}  // namespace penumbra::state
