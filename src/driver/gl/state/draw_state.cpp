#include "state/draw_state.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/float_environment.hpp"
#include "state/compatibility.hpp"
#include "state/draw_checks.hpp"
#include "state/feedback_state.hpp"
#include "state/pipeline_state.hpp"
#include "state/program.hpp"
#include "state/query_state.hpp"
#include "state/render_state.hpp"
#include "state/vertex_sources.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::state {
namespace {

constexpr Dirty kRenderStateInputs = kDirtyFixedFunction | kDirtyFramebuffer | kDirtyRaster | kDirtyFragment;
constexpr Dirty kProgramInputs = kRenderStateInputs | kDirtyProgram | kDirtyTextures;
constexpr Dirty kValueChanges = kDirtyUniforms | kDirtyBuiltinUniforms;

void write_depth_range(const ViewportState& viewport, std::span<const glsl::BuiltinUniform> uniforms, uint32_t* block) {
  using enum glsl::BuiltinState;
  const auto near = static_cast<float>(viewport.near_depth);
  const auto far = static_cast<float>(viewport.far_depth);
  for (const glsl::BuiltinUniform& uniform : uniforms) {
    if (uniform.state == kDepthRangeNear) block[uniform.word_offset] = std::bit_cast<uint32_t>(near);
    if (uniform.state == kDepthRangeFar) block[uniform.word_offset] = std::bit_cast<uint32_t>(far);
    if (uniform.state == kDepthRangeDiff) block[uniform.word_offset] = std::bit_cast<uint32_t>(far - near);
  }
}

}  // namespace

void DrawState::absorb_changes(Context& ctx) {
  const Dirty changes = ctx.dirty();
  if (changes & kDirtyFramebuffer) target_ = draw_target(ctx);
  if (changes & (kVerdictInputs & ~kDirtyVertexArray)) allowed_modes_ = 0;
  if (changes & kDirtyVertexArray) arrays_allowed_ = describes_bound_arrays_ = false;
  stale_ |= changes & ~kDirtyVertexArray;
  ctx.clean(kDirtyAll);
}

bool DrawState::judge(Context& ctx, GLenum mode) {
  absorb_changes(ctx);
  if (allowed_modes_ & mode_bit(mode)) return true;
  if (!check_draw_mode(ctx, mode) || !check_draw_state(ctx, target_)) return false;
  allowed_modes_ |= mode_bit(mode);
  return true;
}

bool DrawState::judge_bound_arrays(Context& ctx) {
  arrays_allowed_ = check_bound_arrays(ctx);
  return arrays_allowed_;
}

void DrawState::refresh(Context& ctx, GLenum mode) {
  const FloatEnvironment environment;
  absorb_changes(ctx);
  if ((stale_ & kProgramInputs) != 0 || (prepared_modes_ & mode_bit(mode)) == 0) refresh_program(ctx, mode);
  if (!parts_.program) return;  // The rest stays stale.
  if (stale_ & (kValueChanges | kDirtyProgram | kDirtyRaster | kDirtyFramebuffer)) refresh_uniforms(ctx);
  if (stale_ & (kDirtyProgram | kDirtyTextures | kDirtyBufferRanges))
    parts_.bindings = bindings_.update(ctx, *executable_->linked, ctx.programs().active.get(), uniforms_, stale_);
  if (stale_ & kRenderStateInputs) refresh_render_state(ctx);
  if (stale_ & kDirtyCurrentAttributes) {
    const VertexState& vertices = ctx.vertices();
    std::memcpy(attribute_values_.data(), vertices.current.data(), sizeof vertices.current);
    std::memcpy(&attribute_values_[ir::kAttributes], vertices.current_high.data(), sizeof vertices.current_high);
  }
  if (stale_ & (kDirtyFeedback | kDirtyQueries | kDirtyFixedFunction)) refresh_results(ctx);
  stale_ = 0;
}

void DrawState::refresh_program(Context& ctx, GLenum mode) {
  const LoadedProgram* user = ctx.programs().active.get();
  std::shared_ptr<const Executable> chosen = user ? user->executable : nullptr;
  prepared_modes_ = ~Modes{0};
  const RenderState& render = ctx.render();
  if (ctx.is_compat() || (user && (render.line.smooth || render.polygon.smooth || render.point.fades()))) {
    if (ctx.is_compat()) chosen = ctx.compatibility().add_assembly_stages(ctx, chosen);
    chosen = variants_.choose(ctx, chosen, output_primitive(ctx, mode));
    prepared_modes_ = modes_like(mode);
  }
  if (chosen == executable_) return;
  const bool can_run = chosen && chosen->linked->shader(ir::Stage::kVertex);
  parts_.program = can_run ? chosen->code() : nullptr;
  attributes_read_ = can_run ? chosen->attributes_read : 0;
  executable_ = std::move(chosen);
  describes_bound_arrays_ = false;
  stale_ |= kDirtyProgram;
}

void DrawState::refresh_uniforms(Context& ctx) {
  const LoadedProgram* user = ctx.programs().active.get();
  const glsl::LinkedProgram& program = *executable_->linked;
  const bool has_chosen = !ctx.programs().subroutines.is_empty();
  if (user && !has_chosen && program.builtin_uniforms.empty() && program.default_block.size() == user->values.size()) {
    uniforms_ = user->values;
    ignored_ = kValueChanges;
    return;
  }
  if (stale_ & kDirtyProgram) block_ = program.default_block;
  PENUMBRA_ASSERT(!user || user->values.size() <= block_.size());
  if (user && (stale_ & (kDirtyProgram | kDirtyUniforms)) != 0) {
    std::ranges::copy(user->values, block_.begin());
    if (has_chosen) write_chosen_subroutines(ctx.programs(), user->interface(), block_);
  }
  write_depth_range(ctx.render().viewports[0], program.builtin_uniforms, block_.data());
  if (ctx.is_compat()) ctx.compatibility().write_builtin_uniforms(ctx, program.builtin_uniforms, block_.data());
  uniforms_ = block_;
  ignored_ = 0;
}

void DrawState::refresh_render_state(Context& ctx) {
  PENUMBRA_ASSERT(target_.completeness.is_complete());
  if (parts_.target != target_.target) parts_.target = target_.target;
  const pipeline::State state = describe_render_state(ctx, parts_.target->samples);
  if (!parts_.state || *parts_.state != state) parts_.state = std::make_shared<pipeline::State>(state);
}

void DrawState::refresh_results(Context& ctx) {
  const QueryState& queries = ctx.queries();
  parts_.samples_passed = queries.samples;
  captures_ = ctx.is_compat() && ctx.compatibility().captures_primitives(ctx);
  needs_results_ = captures_ || queries.counts_primitives() || ctx.feedback().bound->is_recording();
}

bool DrawState::use_bound_arrays(Context& ctx) {
  if (describes_bound_arrays_) return true;
  VertexArray& arrays = *ctx.vertices().bound;
  if (has_client_arrays(arrays, attributes_read_)) return false;
  describe_buffer_arrays(arrays, attributes_read_, arrays.snapshot);
  parts_.arrays = arrays.snapshot;
  describes_bound_arrays_ = true;
  return true;
}

bool DrawState::use_arrays(const VertexArray& arrays) {
  if (has_client_arrays(arrays, attributes_read_)) return false;
  describes_bound_arrays_ = false;
  describe_buffer_arrays(arrays, attributes_read_, parts_.arrays);
  return true;
}

void DrawState::use_arrays(std::shared_ptr<const pipeline::VertexArrays> arrays) {
  describes_bound_arrays_ = false;
  parts_.arrays = std::move(arrays);
}

}  // namespace penumbra::state
