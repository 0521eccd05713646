// Chooses each chunk's path, and holds a thread's working memory.
#include "geometry/worker.hpp"

#include <algorithm>

#include "base/stats.hpp"
#include "base/thread_scratch.hpp"
#include "geometry/assembler.hpp"
#include "geometry/cluster_placement.hpp"
#include "geometry/feedback.hpp"
#include "geometry/geometry_shading.hpp"
#include "geometry/mesh.hpp"
#include "geometry/primitive_stage.hpp"
#include "geometry/tessellation/control.hpp"
#include "geometry/triangle_culling.hpp"

namespace penumbra::geometry {
namespace {

constinit Counter primitives_in{"geometry: primitives"};
constinit Counter general_primitives{"geometry: primitives on the general path"};

constinit Counter triangles_tested{"geometry: triangles tested in full"};
constinit Counter triangles_surviving{"geometry: triangles that survive"};

// A smaller draw looks for its mesh only when it repeats the draw before, and then only once.
constexpr uint32_t kTrianglesWorthLookUp = 64;
// The instances of a smaller mesh share vectors in chunks, which clusters cannot.
constexpr uint32_t kTrianglesWorthOwnVectors = 32;

bool has_same_triangles(const Draw& a, const Draw& b) {
  return a.setup == b.setup && a.streams.data() == b.streams.data() && a.indices == b.indices && a.call == b.call;
}

class Worker {
 public:
  void run(std::span<const Slice> slices, pipeline::DrawResults* results, BatchList& output) {
    results_ = results;
    captured_ = results ? results->captured : nullptr;
    feeds_back_ = results && has_feedback(*results);
    view_.setup = nullptr;
    mesh_draw_ = nullptr;
    builder_.start(output);
    for (const Slice& slice : slices) run_slice(slice);
    builder_.finish();
    mesh_ = nullptr;
  }

 private:
  void begin_draw(const Draw& draw) {
    draw_ = &draw;
    program_ = draw.setup->program;
    if (view_.setup != draw.setup) view_ = View(*draw.setup);
    draws_ = captured_ || draw.by_viewport ? !draw.setup->state->primitive.discard : !view_.is_empty;
    is_plain_ =
        view_.allows_plain_triangles && !captured_ && !draw.by_viewport && drawn_corner_count(draw.call.primitive) == 3;
    builder_.begin_draw(draw, view_);
    primitives_.begin_draw(view_, captured_);
  }

  void run_slice(const Slice& slice) {
    begin_draw(*slice.draw);
    const uint64_t count = uint64_t{slice.instance_count} * slice.primitive_count;
    primitives_in.add(count);
    if (results_) results_->counts.primitives_in += count;
    if (program_->tessellation || program_->geometry.code) {
      if (draws_ || results_ || program_->has_effects)
        program_->tessellation ? run_patches(slice, count) : run_chunks(slice);
      return;
    }
    if (results_) results_->counts.primitives_generated[0] += count;
    if (!draws_ && !feeds_back_ && !program_->has_effects) return;
    if (is_plain_ && !feeds_back_ && find_mesh(slice))
      draw_mesh(slice);
    else
      run_chunks(slice);
  }

  bool find_mesh(const Slice& slice) {
    const bool repeats = mesh_draw_ && has_same_triangles(*mesh_draw_, *draw_);
    mesh_draw_ = draw_;
    if (repeats && has_looked_up_) return mesh_ != nullptr;
    const uint32_t triangles = slice.first_primitive + slice.primitive_count;
    has_looked_up_ = draw_->call.instances > 1 ? triangles >= kTrianglesWorthOwnVectors
                                               : repeats || triangles >= kTrianglesWorthLookUp;
    if (!has_looked_up_) return false;
    fixed_rows_ = FixedRows(*draw_);
    mesh_ = fixed_rows_.count ? Mesh::find(*draw_) : nullptr;
    return mesh_ != nullptr;
  }

  void draw_mesh(const Slice& slice) {
    const uint32_t end = slice.first_primitive + slice.primitive_count;
    for (uint32_t done = 0; done < slice.instance_count; ++done) {
      Slice part{draw_, slice.topology, slice.first_instance + done, 1, slice.first_primitive};
      clusters_.begin_instance(*draw_, view_, fixed_rows_, part.first_instance, slice.primitive_count);
      for (; part.first_primitive < end; part.first_primitive += part.primitive_count) {
        part.primitive_count = std::min(end - part.first_primitive, kPrimitivesInPart);
        if (const std::vector<ClusterGroup>* groups = mesh_->clusters(part, fixed_rows_))
          for (const ClusterGroup& group : *groups) draw_candidates(clusters_.find_candidates(group, cull_lists_));
        else
          run_part_without_clusters(part);
      }
    }
  }

  void run_part_without_clusters(const Slice& part) {
    Mesh::Sources sources(*draw_);
    for (Assembler assembler(part); assembler.fill(chunk_); run_chunk()) sources.add(chunk_);
  }

  void run_chunks(const Slice& slice) {
    for (Assembler assembler(slice); assembler.fill(chunk_);) run_chunk();
  }

  void run_patches(const Slice& slice, uint64_t count) {
    Patches& patches = Patches::of_thread();
    for (uint64_t first = 0; first < count; first += kMostPatches) {
      patches.shade(slice, first, static_cast<uint32_t>(std::min<uint64_t>(count - first, kMostPatches)));
      patches.tessellate(chunk_, [&] {
        if (results_) results_->counts.evaluations += chunk_.vertex_count;
        if (results_ && !program_->geometry.code) results_->counts.primitives_generated[0] += chunk_.primitive_count;
        run_chunk();
      });
      builder_.finish();  // It shades the survivors' varyings, which needs the patches.
    }
  }

  void run_chunk() {
    if (program_->geometry.code) return run_geometry_shader();
    if (!program_->is_split)
      return finish_primitives(0, shading_.run(program_->placement_kernel, *draw_, chunk_.ids()), list_chunk(chunk_));
    if (feeds_back_)
      feedback_.write(*program_, 0, shading_.run(program_->feedback_kernel, *draw_, chunk_.ids()), list_chunk(chunk_),
                      *results_);
    if (draws_) is_plain_ ? find_candidates_in_chunk() : draw_in_general(chunk_);
  }

  // The vertices have all their outputs.
  void finish_primitives(uint32_t stream, const VertexRows& vertices, const PrimitiveList& primitives) {
    if (feeds_back_) feedback_.write(*program_, stream, vertices, primitives, *results_);
    if (stream != 0 || !draws_) return;
    if (draw_->by_viewport) return draw_by_viewport(vertices, vertices, primitives);
    if (primitives_.select(vertices, primitives)) primitives_.draw(vertices);
  }

  // Viewports may overlap, so primitives keep their order: each run that shares a viewport is a draw of its own.
  void draw_by_viewport(const VertexRows& placements, const VertexRows& varyings, const PrimitiveList& primitives) {
    const bool first_provokes = draw_->setup->state->primitive.first_vertex_provokes;
    const uint16_t* const provoking = primitives.corners[first_provokes ? 0 : primitives.corner_count - 1];
    const auto viewport_of = [&](uint32_t primitive) {
      const uint32_t index = placements.word(provoking[primitive], program_->placement_rows.viewport);
      return index < pipeline::kViewports ? index : 0;
    };
    for (uint32_t first = 0, end = 0; first < primitives.count; first = end) {
      const uint32_t viewport = viewport_of(first);
      while (end < primitives.count && viewport_of(end) == viewport) ++end;
      const Draw& draw = draw_->by_viewport[viewport];
      view_ = View(*draw.setup);
      if (view_.is_empty && !captured_) continue;
      builder_.begin_draw(draw, view_);
      primitives_.begin_draw(view_, captured_);
      if (primitives_.select(placements, primitives.part(first, end))) primitives_.draw(varyings);
    }
  }

  void find_candidates_in_chunk() {
    static constexpr std::array<uint16_t, kLanes> kOneCluster{};
    const VertexRows placements = shading_.run(program_->placement_kernel, *draw_, chunk_.ids());
    PENUMBRA_FOR_ISA(find_candidates_in_chunk)(view_, placements, chunk_.primitive_count, cull_lists_);
    const auto [a, b, c] = provoking_corner_first(*draw_);
    const std::array<const uint8_t*, 3> corners{chunk_.corners[a].data(), chunk_.corners[b].data(),
                                                chunk_.corners[c].data()};
    draw_candidates({corners, corners, 0, kOneCluster.data(), chunk_.vertex_ids.data(), chunk_.instance_ids.data(), 0});
  }

  void draw_candidates(const TriangleCorners& triangles) {
    if (cull_lists_.candidate_count == 0) return;
    triangles_tested.add(cull_lists_.candidate_count);
    PENUMBRA_FOR_ISA(cull_candidates)(view_, triangles, cull_lists_);
    triangles_surviving.add(cull_lists_.survivor_count);
    const uint32_t count = cull_lists_.survivor_count;
    for (uint32_t first = 0; first < count;) {
      uint32_t end = cull_lists_.needs_general_path ? first : count;
      while (end < count && !(cull_lists_.survivors[end] & CullLists::kNeedsGeneralPath)) ++end;
      if (end > first) PENUMBRA_FOR_ISA(bin_survivors)(view_, triangles, cull_lists_, first, end, builder_);
      first = end < count ? draw_clipped_survivors(triangles, end) : count;
    }
  }

  // Takes those from `first` on that need the general path, and returns where it stopped.
  uint32_t draw_clipped_survivors(const TriangleCorners& triangles, uint32_t first) {
    Chunk& chunk = clipped_chunk_;
    chunk.vertex_count = chunk.primitive_count = 0;
    const std::array<int, 3> order = provoking_corner_first(*draw_);
    for (; first < cull_lists_.survivor_count && (cull_lists_.survivors[first] & CullLists::kNeedsGeneralPath) &&
           chunk.vertex_count + 3 <= Chunk::kMaxVertices;
         ++first) {
      for (int k = 0; k < 3; ++k) {
        const uint32_t vertex = triangles.vertex(cull_lists_.survivors[first] & CullLists::kNumber, k);
        chunk.vertex_ids[chunk.vertex_count] = triangles.vertex_ids[vertex];
        chunk.instance_ids[chunk.vertex_count] =
            triangles.instance_ids ? triangles.instance_ids[vertex] : triangles.instance;
        chunk.corners[order[k]][chunk.primitive_count] = static_cast<uint8_t>(chunk.vertex_count++);
      }
      chunk.primitive_ids[chunk.primitive_count] = 0;  // No shader on the short path reads it.
      chunk.flags[chunk.primitive_count++] = kAllEdges;
    }
    chunk.pad(corner_count(draw_->call.primitive));
    draw_in_general(chunk);
    return first;
  }

  void draw_in_general(const Chunk& chunk) {
    general_primitives.add(chunk.primitive_count);
    const VertexRows placements = shading_.run(program_->placement_kernel, *draw_, chunk.ids());
    const auto varyings = [&] {
      return primitives_.needs_varyings() ? varying_shading_.run(program_->varying_kernel, *draw_, chunk.ids())
                                          : VertexRows();
    };
    if (draw_->by_viewport) return draw_by_viewport(placements, varyings(), list_chunk(chunk));
    if (primitives_.select(placements, list_chunk(chunk))) primitives_.draw(varyings());
  }

  PrimitiveList list_chunk(const Chunk& chunk) {
    using enum pipeline::Primitive;
    const pipeline::Primitive mode = draw_->call.primitive;
    PrimitiveList list{.corner_count = drawn_corner_count(mode),
                       .count = chunk.primitive_count,
                       .flags = chunk.flags.data(),
                       .ids = chunk.primitive_ids.data(),
                       .obeys_edge_flags = mode == kTriangles || mode == kQuads || mode == kPolygon,
                       .is_consecutive = !draw_->indices && !program_->tessellation &&
                                         (mode == kPoints || mode == kLines || mode == kTriangles)};
    const std::array<int, 3> order = drawn_corners(mode);
    for (int k = 0; k < list.corner_count; ++k) {
      std::copy_n(chunk.corners[order[k]].data(), list.count + kLanes, wide_corners_[k].data());
      list.corners[k] = wide_corners_[k].data();
    }
    return list;
  }

  void run_geometry_shader() {
    if (results_)
      results_->counts.geometry_invocations += uint64_t{chunk_.primitive_count} * program_->geometry.invocations;
    geometry_shading_.begin(*draw_, chunk_);
    while (const uint32_t vectors = geometry_shading_.run_next())
      for (uint32_t vector = 0; vector < vectors; ++vector)
        for (uint32_t stream = 0; stream < (results_ ? program_->geometry.streams : 1); ++stream) {
          const auto [vertices, primitives] = geometry_shading_.emitted_by(vector, stream);
          if (primitives.count == 0) continue;
          if (results_) results_->counts.primitives_generated[stream] += primitives.count;
          finish_primitives(stream, vertices, primitives);
        }
  }

  pipeline::DrawResults* results_ = nullptr;
  std::vector<pipeline::CapturedPrimitive>* captured_ = nullptr;
  const Draw* draw_ = nullptr;
  const Kernels* program_ = nullptr;
  View view_;
  bool feeds_back_ = false, draws_ = false, is_plain_ = false;

  const Draw* mesh_draw_ = nullptr;  // The last that might have had a mesh.
  bool has_looked_up_ = false;
  std::shared_ptr<Mesh> mesh_;
  FixedRows fixed_rows_;
  ClusterPlacement clusters_;
  CullLists cull_lists_;

  Chunk chunk_, clipped_chunk_;
  std::array<std::array<uint16_t, Chunk::kMaxPrimitives + kLanes>, 3> wide_corners_;
  VertexShading shading_, varying_shading_;
  GeometryShading geometry_shading_;
  FeedbackWriter feedback_;
  BatchBuilder builder_;
  PrimitiveStage primitives_{builder_};
};

}  // namespace

void run_slices(std::span<const Slice> slices, pipeline::DrawResults* results, BatchList& output) {
  thread_scratch<Worker>().run(slices, results, output);
}

}  // namespace penumbra::geometry
