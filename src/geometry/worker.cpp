// Chooses each chunk's path, and holds a thread's working memory.
#include "geometry/worker.hpp"

#include <algorithm>

#include "base/stats.hpp"
#include "base/thread_scratch.hpp"
#include "geometry/assembler.hpp"
#include "geometry/feedback.hpp"
#include "geometry/geometry_shading.hpp"
#include "geometry/plain_triangles.hpp"
#include "geometry/primitive_stage.hpp"

namespace penumbra::geometry {
namespace {

constinit Counter geometry_time{"geometry: nanoseconds"};
constinit Counter primitives_in{"geometry: primitives"};
constinit Counter general_primitives{"geometry: primitives on the general path"};

class Worker {
 public:
  void run(std::span<const Slice> slices, pipeline::DrawResults* results, BatchList& output) {
    results_ = results;
    captured_ = results ? results->captured : nullptr;
    feeds_back_ = results && has_feedback(*results);
    view_.setup = nullptr;
    builder_.start(output);
    for (const Slice& slice : slices) run_slice(slice);
    builder_.finish();
  }

 private:
  void begin_draw(const Draw& draw) {
    draw_ = &draw;
    program_ = draw.setup->program;
    if (view_.setup != draw.setup) view_ = View(*draw.setup);
    draws_ = captured_ ? !draw.setup->state->primitive.discard : !view_.is_empty;
    is_plain_ = view_.allows_plain_triangles && !captured_ && drawn_corner_count(draw.call.primitive) == 3;
    builder_.begin_draw(draw, view_);
    primitives_.begin_draw(view_, captured_);
  }

  void run_slice(const Slice& slice) {
    begin_draw(*slice.draw);
    const uint64_t count = uint64_t{slice.instance_count} * slice.primitive_count;
    primitives_in.add(count);
    if (program_->geometry.code) return run_geometry_shader(slice);
    if (results_) results_->primitives_generated += count;
    if (!draws_ && !feeds_back_) return;
    for (Assembler assembler(slice, {}); assembler.fill(chunk_);) {
      if (feeds_back_)
        feedback_.write(*program_, shading_.run(program_->feedback_kernel, *draw_, chunk_.ids()), list_chunk(),
                        *results_);
      if (draws_) draw_chunk();
    }
  }

  void draw_chunk() {
    const VertexRows placements = shading_.run(program_->placement_kernel, *draw_, chunk_.ids());
    if (is_plain_) {
      const std::array<int, 3> order = provoking_corner_first(*draw_);
      const PlainTriangles triangles{.placements = placements,
                                     .ids = chunk_.ids(),
                                     .corners = {chunk_.corners[order[0]].data(), chunk_.corners[order[1]].data(),
                                                 chunk_.corners[order[2]].data()},
                                     .count = chunk_.primitive_count};
      if (PENUMBRA_FOR_ISA(bin_plain_triangles)(view_, triangles, builder_)) return;
    }
    general_primitives.add(chunk_.primitive_count);
    if (!primitives_.select(placements, list_chunk())) return;
    primitives_.draw(primitives_.needs_varyings() ? varying_shading_.run(program_->varying_kernel, *draw_, chunk_.ids())
                                                  : VertexRows());
  }

  PrimitiveList list_chunk() {
    using enum pipeline::Primitive;
    const pipeline::Primitive mode = draw_->call.primitive;
    PrimitiveList list{.corner_count = drawn_corner_count(mode),
                       .count = chunk_.primitive_count,
                       .flags = chunk_.flags.data(),
                       .ids = chunk_.primitive_ids.data(),
                       .obeys_edge_flags = mode == kTriangles || mode == kQuads || mode == kPolygon,
                       .is_consecutive = !draw_->indices && (mode == kPoints || mode == kLines || mode == kTriangles)};
    const std::array<int, 3> order = drawn_corners(mode);
    for (int k = 0; k < list.corner_count; ++k) {
      std::copy_n(chunk_.corners[order[k]].data(), list.count + kLanes, wide_corners_[k].data());
      list.corners[k] = wide_corners_[k].data();
    }
    return list;
  }

  void run_geometry_shader(const Slice& slice) {
    if (!draws_ && !results_) return;
    for (Assembler assembler(slice, GeometryShading::limits_for(program_->geometry)); assembler.fill(chunk_);) {
      const uint32_t vectors = geometry_shading_.run(*draw_, chunk_);
      for (uint32_t vector = 0; vector < vectors; ++vector) {
        const auto [vertices, primitives] = geometry_shading_.emitted_by(vector);
        if (primitives.count == 0) continue;
        if (results_) results_->primitives_generated += primitives.count;
        if (feeds_back_) feedback_.write(*program_, vertices, primitives, *results_);
        if (draws_ && primitives_.select(vertices, primitives)) primitives_.draw(vertices);
      }
    }
  }

  pipeline::DrawResults* results_ = nullptr;
  std::vector<pipeline::CapturedPrimitive>* captured_ = nullptr;
  const Draw* draw_ = nullptr;
  const Program* program_ = nullptr;
  View view_;
  bool feeds_back_ = false, draws_ = false, is_plain_ = false;

  Chunk chunk_;
  std::array<std::array<uint16_t, Chunk::kMaxPrimitives + kLanes>, 3> wide_corners_;
  VertexShading shading_, varying_shading_;
  GeometryShading geometry_shading_;
  FeedbackWriter feedback_;
  BatchBuilder builder_;
  PrimitiveStage primitives_{builder_};
};

}  // namespace

void run_slices(std::span<const Slice> slices, pipeline::DrawResults* results, BatchList& output) {
  const ScopedTimer timer(geometry_time);
  thread_scratch<Worker>().run(slices, results, output);
}

}  // namespace penumbra::geometry
