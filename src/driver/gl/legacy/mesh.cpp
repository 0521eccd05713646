// Welds vertices, and joins the primitives of many glBegin and glEnd pairs into few draws.
#include "legacy/mesh.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <span>
#include <utility>

#include "base/stats.hpp"
#include "glsl/program.hpp"
#include "ir/shader.hpp"
#include "legacy/legacy_state.hpp"
#include "state/at_exit.hpp"
#include "state/buffer.hpp"
#include "state/draw.hpp"
#include "state/program.hpp"
#include "state/render_state.hpp"

namespace penumbra::legacy {
namespace {

constinit Counter welded_vertices{"legacy: vertices welded"};
constinit Counter joined_draws{"legacy: draws saved by joining"};

using Indices = std::vector<uint32_t>;

GLenum list_mode(GLenum mode) {
  if (mode == GL_POINTS || mode > GL_POLYGON) return mode;
  return mode < GL_TRIANGLES ? GL_LINES : GL_TRIANGLES;
}

// Cuts a run just as the geometry stage does when the last vertex provokes, so that the pixels are the same.
void append_as_list(const Run& run, Indices& indices) {
  const uint32_t count = run.count;
  const auto add = [&](auto... corners) { (indices.push_back(run.first + corners), ...); };
  switch (run.mode) {
    case GL_POINTS:
      for (uint32_t i = 0; i < count; ++i) add(i);
      return;
    case GL_LINES:
      for (uint32_t i = 0; i + 1 < count; i += 2) add(i, i + 1);
      return;
    case GL_LINE_LOOP:
    case GL_LINE_STRIP:
      for (uint32_t i = 0; i + 1 < count; ++i) add(i, i + 1);
      if (run.mode == GL_LINE_LOOP && count > 1) add(count - 1, 0U);
      return;
    case GL_TRIANGLES:
      for (uint32_t i = 0; i + 2 < count; i += 3) add(i, i + 1, i + 2);
      return;
    case GL_TRIANGLE_STRIP:
      for (uint32_t i = 0; i + 2 < count; ++i) add(i + i % 2, i + 1 - i % 2, i + 2);
      return;
    case GL_TRIANGLE_FAN:
      for (uint32_t i = 0; i + 2 < count; ++i) add(0U, i + 1, i + 2);
      return;
    case GL_QUADS:
      for (uint32_t i = 0; i + 3 < count; i += 4) add(i, i + 1, i + 3, i + 1, i + 2, i + 3);
      return;
    case GL_QUAD_STRIP:
      for (uint32_t i = 0; i + 3 < count; i += 2) add(i + 2, i, i + 3, i, i + 1, i + 3);
      return;
    default:
      for (uint32_t i = 0; i + 2 < count; ++i) add(i + 1, i + 2, 0U);
  }
}

// Appends to `indices`. Gives nothing for runs with adjacency, or for a single one that is a list already.
std::vector<Run> join_runs(const std::vector<Run>& runs, Indices& indices) {
  if (runs.size() == 1 && list_mode(runs[0].mode) == runs[0].mode) return {};
  if (std::ranges::any_of(runs, [](const Run& run) { return run.mode > GL_POLYGON; })) return {};
  std::vector<Run> joined;
  for (const Run& run : runs) {
    const GLenum mode = list_mode(run.mode);
    if (joined.empty() || joined.back().mode != mode)
      joined.push_back({mode, static_cast<uint32_t>(indices.size()), 0});
    append_as_list(run, indices);
    joined.back().count = static_cast<uint32_t>(indices.size()) - joined.back().first;
  }
  return joined;
}

// Whether nothing in the state tells a strip or polygon from the triangles or lines that make it up.
bool may_join(Context& ctx) {
  const RenderState& render = ctx.render();
  const LegacyState& state = state_of(ctx);
  if (!settings().shortcuts || render.polygon.mode != std::array<GLenum, 2>{GL_FILL, GL_FILL} ||
      render.polygon.smooth || render.provoking_vertex != GL_LAST_VERTEX_CONVENTION || state.line_stipple.enabled ||
      state.render_mode.mode != GL_RENDER) {
    return false;
  }
  const LoadedProgram* user = ctx.programs().active.get();
  if (!user) return true;
  const glsl::LinkedProgram& program = user->interface();
  const ir::Shader* fragment = program.shader(ir::Stage::kFragment).get();
  const ir::Shader* vertex = program.shader(ir::Stage::kVertex).get();
  return !(vertex && vertex->writes_memory()) && !program.shader(ir::Stage::kGeometry) && program.feedback.empty() &&
         !(fragment && fragment->reads[ir::slot::kPrimitiveId]);
}

void draw_indexed_runs(Context& ctx, const std::vector<Run>& runs, const VertexArray& arrays, uintptr_t indices) {
  for (const Run& run : runs) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL passes offsets as pointers.
    const auto* first = reinterpret_cast<const void*>(indices + sizeof(uint32_t) * run.first);
    draw(ctx, {run.mode, static_cast<GLsizei>(run.count), 0, GL_UNSIGNED_INT, first}, arrays);
  }
}

struct Welding {
  Indices kept;    // The batch's vertices that remain, in order.
  Indices merged;  // For each vertex of the batch, its place among those.
};

Welding weld(const VertexBatch& batch, uint64_t streams) {
  std::vector<const Float4*> columns;
  for_each_bit(streams, [&](int stream) { columns.push_back(batch.values(stream).data()); });
  const auto hash = [&](uint32_t vertex) {
    uint64_t mixed = 0;
    for (const Float4* column : columns) {
      for (const uint64_t half : std::bit_cast<std::array<uint64_t, 2>>(column[vertex])) {
        mixed = (std::rotl(mixed, 23) ^ half) * 0x9E3779B97F4A7C15;
      }
    }
    return mixed;
  };
  const auto agree = [&](uint32_t a, uint32_t b) {
    return std::ranges::all_of(columns, [&](const Float4* column) { return same_bits(column[a], column[b]); });
  };

  constexpr uint32_t kFree = ~0U;
  const uint32_t count = batch.vertex_count();
  const int table_bits = static_cast<int>(std::bit_width(count)) + 1;
  Indices table(size_t{1} << table_bits, kFree);
  const bool welds = settings().shortcuts;
  Welding welding{.merged = Indices(count)};
  for (uint32_t vertex = 0; vertex < count; ++vertex) {
    size_t at = welds ? hash(vertex) >> (64 - table_bits) : vertex;
    while (table[at] != kFree && !agree(welding.kept[table[at]], vertex)) at = (at + 1) & (table.size() - 1);
    if (table[at] == kFree) {
      table[at] = static_cast<uint32_t>(welding.kept.size());
      welding.kept.push_back(vertex);
    }
    welding.merged[vertex] = table[at];
  }
  welded_vertices.add(count - welding.kept.size());
  return welding;
}

template <typename Word>
std::shared_ptr<Buffer> static_buffer(Context& ctx, const std::vector<Word>& words) {
  auto buffer = std::make_shared<Buffer>();
  buffer->define(ctx, static_cast<GLsizeiptr>(words.size() * sizeof(Word)), words.data(), GL_STATIC_DRAW);
  return buffer;
}

// Leaves out the last components where every vertex has them as in (0, 0, 0, 1).
AttributeArray static_array(Context& ctx, const std::vector<Float4>& values, const Indices& kept) {
  constexpr auto kAbsent = std::bit_cast<Int4>(Float4{0, 0, 0, 1});
  size_t size = 1;
  for (const uint32_t vertex : kept) {
    const auto bits = std::bit_cast<Int4>(values[vertex]);
    for (size_t component = size; component < 4; ++component) {
      if (bits[component] != kAbsent[component]) size = component + 1;
    }
  }
  std::vector<float> packed(kept.size() * size);
  for (size_t at = 0; at < kept.size(); ++at) std::copy_n(values[kept[at]].begin(), size, &packed[at * size]);
  return {.format = {.size = static_cast<GLint>(size)}, .buffer = static_buffer(ctx, packed)};
}

void set_varying_materials(Context& ctx, uint16_t indices) {
  if (std::exchange(state_of(ctx).varying_materials, indices) != indices) ctx.touch(kDirtyFixedFunction);
}

}  // namespace

Mesh make_static_mesh(Context& ctx, const VertexBatch& batch, uint64_t streams) {
  streams |= uint64_t{1} << kPositionStream;
  const Welding welding = weld(batch, streams);
  Mesh mesh;
  mesh.runs = batch.runs();
  for_each_bit(streams, [&](int stream) {
    mesh.arrays.arrays[stream] = static_array(ctx, batch.values(stream), welding.kept);
    mesh.arrays.set_enabled(stream, true);
  });
  Indices indices = welding.merged;
  mesh.joined = join_runs(mesh.runs, indices);
  for (uint32_t& index : std::span(indices).subspan(welding.merged.size())) index = welding.merged[index];
  mesh.arrays.element_buffer = static_buffer(ctx, indices);
  return mesh;
}

void draw_mesh(Context& ctx, const Mesh& mesh) {
  const bool joins = !mesh.joined.empty() && may_join(ctx);
  if (joins) joined_draws.add(mesh.runs.size() - mesh.joined.size());
  draw_indexed_runs(ctx, joins ? mesh.joined : mesh.runs, mesh.arrays, 0);
}

void draw_batch(Context& ctx, const VertexBatch& batch) {
  // A vertex shader reads the material as a uniform, and may have a use for every attribute.
  const bool takes_materials = !has_vertex_shader(ctx);
  VertexArray arrays;
  for_each_bit(batch.streams() | uint64_t{1} << kPositionStream, [&](int stream) {
    if (stream >= kMaterialStream && !takes_materials) return;
    const int array = stream < kMaterialStream ? stream : fixedfn::kMaterialAttribute + stream - kMaterialStream;
    arrays.arrays[array] = {.pointer = batch.values(stream).data()};
    arrays.set_enabled(array, true);
  });
  set_varying_materials(ctx, static_cast<uint16_t>(batch.streams() >> kMaterialStream));
  const AtExit restore([&] { set_varying_materials(ctx, 0); });

  Indices indices;
  const std::vector<Run> joined =
      batch.runs().size() > 1 && may_join(ctx) ? join_runs(batch.runs(), indices) : std::vector<Run>{};
  if (!joined.empty()) {
    joined_draws.add(batch.runs().size() - joined.size());
    return draw_indexed_runs(ctx, joined, arrays, reinterpret_cast<uintptr_t>(indices.data()));
  }
  for (const Run& run : batch.runs()) {
    draw(ctx, {run.mode, static_cast<GLsizei>(run.count), static_cast<GLint>(run.first)}, arrays);
  }
}

}  // namespace penumbra::legacy
