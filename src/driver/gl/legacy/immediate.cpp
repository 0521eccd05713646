// Collects the vertices of consecutive primitives, and draws them together.
#include "legacy/immediate.hpp"

#include "base/settings.hpp"
#include "legacy/legacy_state.hpp"
#include "legacy/mesh.hpp"
#include "legacy/plug_in.hpp"
#include "state/at_exit.hpp"
#include "state/draw.hpp"
#include "state/program.hpp"

namespace penumbra::legacy {
namespace {

// Past this a batch is drawn at the next glEnd, so that the pipeline works while the program goes on.
constexpr uint32_t kMaxPendingVertices = 1 << 14;

// A value gets a stream only once it differs between vertices; until then the draw takes the current one.
void update_stream(VertexBatch& batch, int stream, const Float4& before, const Float4& after) {
  if (!batch.has_stream(stream)) {
    if (batch.vertex_count() == 0 || same_bits(before, after)) return;
    batch.add_stream(stream, before);
  }
  batch.set(stream, after);
}

}  // namespace

void begin_primitive(Context& ctx, GLenum mode) {
  if (is_inside_primitive(ctx)) return ctx.error(GL_INVALID_OPERATION, "not allowed between glBegin and glEnd");
  if (!is_primitive_mode(mode)) return ctx.error(GL_INVALID_ENUM, "mode is not a kind of primitive");
  VertexBatch& batch = state_of(ctx).pending;
  const bool already_checked = !batch.runs().empty() && batch.runs().back().mode == mode;
  if (!already_checked && !can_draw(ctx, mode)) return;
  batch.begin(mode);
  ctx.set_gates(kInsideBeginEnd | kPendingVertices, true);
}

void end_primitive(Context& ctx) {
  if (!is_inside_primitive(ctx)) return ctx.error(GL_INVALID_OPERATION, "there was no glBegin");
  ctx.set_gates(kInsideBeginEnd, false);
  track_color(ctx);
  // A shader sees the material as a uniform, which the next colour may change.
  const LegacyState& state = state_of(ctx);
  const bool waits = settings().shortcuts && !ctx.programs().active && !state.vertex_program && !state.fragment_program;
  if (!waits || state_of(ctx).pending.vertex_count() >= kMaxPendingVertices) flush_vertices(ctx);
}

void add_vertex(Context& ctx, const Float4& position) {
  if (is_inside_primitive(ctx)) state_of(ctx).pending.add_vertex(position);
}

void set_attribute(Context& ctx, int attribute, const Float4& value) {
  LegacyState& state = state_of(ctx);
  Float4& current = ctx.vertices().current[attribute];
  if (attribute != kPositionStream) update_stream(state.pending, attribute, current, value);
  current = value;
  ctx.touch(kDirtyCurrentAttributes);
  if (attribute == ir::kColorAttribute && !is_inside_primitive(ctx)) track_color(ctx);
}

void set_generic_attribute(Context& ctx, int attribute, Float4 value) {
  if (attribute == 0 && is_inside_primitive(ctx)) return add_vertex(ctx, value);
  set_attribute(ctx, attribute, value);
}

void set_material(Context& ctx, uint16_t indices, const Float4& value) {
  LegacyState& state = state_of(ctx);
  if ((ctx.gates() & (kInsideBeginEnd | kPendingVertices)) == kPendingVertices) flush_vertices(ctx);
  if (has_vertex_shader(ctx) && is_inside_primitive(ctx) && !state.materials_at_begin) {
    state.materials_at_begin = state.lighting.materials;
  }
  for_each_bit(indices & ~unsigned{state.lighting.tracked_materials()}, [&](int index) {
    update_stream(state.pending, kMaterialStream + index, state.lighting.materials[index], value);
    state.lighting.materials[index] = value;
  });
  ctx.touch(kDirtyBuiltinUniforms);
}

void flush_vertices(Context& ctx) {
  ctx.set_gates(kPendingVertices, false);
  LegacyState& state = state_of(ctx);
  VertexBatch& batch = state.pending;
  auto other_materials = std::exchange(state.materials_at_begin, std::nullopt);
  const auto swap_materials = [&] {
    if (!other_materials) return;
    std::swap(*other_materials, state.lighting.materials);
    ctx.touch(kDirtyBuiltinUniforms);
  };
  swap_materials();
  const AtExit empty([&] {
    batch.clear();
    swap_materials();
  });
  if (batch.vertex_count() != 0) draw_batch(ctx, batch);
}

}  // namespace penumbra::legacy
