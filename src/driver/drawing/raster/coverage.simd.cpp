// Lists the stamps that a run's triangles touch, and hands them to the coverage kernels.
#include <bit>

#include "base/assert.hpp"
#include "base/stats.hpp"
#include "raster/stamp_list.hpp"
#include "raster/tile_job.hpp"
#include "raster/triangle_setup.hpp"
#include "sample/texel_code.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

constinit Counter stencils_settled{"raster: stencil tests settled for a whole tile"};

class RunRasteriser {
 public:
  RunRasteriser(TileJob& job, const Run& run, const Rect& rect, uint32_t first_id)
      : job_(job),
        run_(run),
        setup_(*run.setup),
        call_(job.tile.coverage),
        triangles_(job, run, rect),
        first_id_(first_id) {}

  // Small triangles go to the kernel together, and large ones singly. So that they keep their order, each large one
  // waits for the small ones before it.
  void draw() {
    if (triangles_.draw_as_list(chunk_)) return;
    call_.state = &setup_.runtime;
    for (first_ = 0; first_ < run_.count; first_ += kLanes) {
      if (setup_.rejects_early) job_.depth_bounds.refresh(job_.tile.depth(), setup_.depth_compare);
      uint32_t alive = triangles_.prepare(first_, chunk_);
      if (!alive) continue;
      triangles_.write_rows(first_, first_id_ + first_, chunk_);
      const uint32_t large = simd::lane_bits(~chunk_.corners.is_small());
      while (alive) {
        const int next_large = std::countr_zero((alive & large) | 1U << kLanes);
        if (const uint32_t before = alive & ((1U << next_large) - 1))
          test_items(Edges::kSmall, list_small_triangles(chunk_, before, call_.items.data()));
        alive &= ~1U << next_large;
        if (next_large < kLanes) draw_large(next_large);
      }
    }
  }

 private:
  void draw_large(int lane) {
    if (!triangles_.set_large_edges(chunk_.corners, lane, call_.edges)) return;
    const resource::DepthPlane plane = chunk_.plane(lane);
    const LaneBits blocks = triangles_.visible_blocks(plane);
    if (!blocks) return;
    const bool covers_tile = std::ranges::all_of(call_.edges, [](const LargeEdge& edge) { return !(edge.a | edge.b); });
    if (covers_tile && triangles_.passes_everywhere(plane)) return draw_untested(lane);
    const TouchedStamps stamps = find_touched_stamps(chunk_, lane, call_.edges, blocks);
    test_items(Edges::kNone, list_stamps(stamps.covered, lane, call_.items.data()));
    test_items(Edges::kLarge, list_stamps(stamps.crossed, lane, call_.items.data()));
  }

  // For a triangle that passes in every sample of the tile.
  void draw_untested(int lane) {
    if (setup_.path == Path::kDeferred) job_.visibility.cover_tile(first_id_ + first_ + lane);
    if (setup_.path != Path::kInOrder) return;
    StampRows every_stamp;
    every_stamp.fill(kAllLanes);
    list_stamps(every_stamp, lane, call_.items.data());
    for (int stamp = 0; stamp < kStamps; ++stamp)
      std::fill_n(&call_.passed[stamp * size_t{setup_.samples}], setup_.samples, call_.stamps[stamp].allowed);
    job_.queue.add_in_order(first_, kStamps);
  }

  void test_items(Edges edges, uint32_t count) {
    PENUMBRA_ASSERT(count <= CoverageCall::kMostItems);
    if (count == 0) return;
    triangles_.load_buffers();
    setup_.coverage_kernel(edges, run_.tests_stencil()).run(&call_, count);
    job_.depth_bounds.note_stamps_drawn(static_cast<int>(count));
    if (setup_.counts_samples && !setup_.tests_late)
      *setup_.samples_passed += count_lanes({call_.passed.data(), count * size_t{setup_.samples}});
    if (setup_.path == Path::kInOrder) job_.queue.add_in_order(first_, count);
    if (setup_.path == Path::kDeferred) job_.visibility.mark({call_.items.data(), count});
  }

  TileJob& job_;
  const Run& run_;
  const Setup& setup_;
  CoverageCall& call_;
  TriangleSetup triangles_;
  uint32_t first_id_;
  uint32_t first_ = 0;  // The chunk's first triangle.
  Chunk chunk_;
};

// Settles a stencil test that writes nothing for the whole tile, if it can. False if every sample fails.
bool settle_stencil(TileJob& job, Run& run) {
  if (!run.setup->tests_stencil || run.setup->writes_stencil || !settings().shortcuts) return true;
  if (run.setup->tests_late && run.setup->stage->facts.has_effects) return true;
  const std::optional<uint32_t> stored = job.tile.stencil().uniform_value();
  if (!stored) return true;
  const auto face_passes = [&](const pipeline::StencilFace& face) {
    return sample::passes(face.compare, ir::Uint(face.reference & face.compare_mask),
                          ir::Uint(*stored & face.compare_mask))
               .bits() != 0;
  };
  const bool front = face_passes(run.setup->state->stencil.front);
  if (front != face_passes(run.setup->state->stencil.back)) return true;
  stencils_settled.add();
  return run.passes_stencil = front;
}

}  // namespace

void rasterize(TileJob& job, Run run) {
  const Setup& setup = *run.setup;
  const Rect tile = job.tile.place.rect();
  const Rect rect = tile.intersection(run.is_filled ? setup.filled_bounds : setup.bounds)
                        .moved(-tile.x0, -tile.y0)
                        .intersection(job.tile.part);
  if (rect.empty() || !settle_stencil(job, run)) return;
  job.allowed.set(rect, run.is_stippled() ? &setup.state->coverage.stipple_rows : nullptr);
  if (setup.path != Path::kInOrder)
    return RunRasteriser(job, run, rect, setup.path == Path::kDeferred ? job.visibility.add_run(run) : 0).draw();
  if (setup.written_colors) job.visibility.shade();
  job.queue.begin(run);
  RunRasteriser(job, run, rect, 0).draw();
  job.queue.end();
}

}  // namespace penumbra::raster::PENUMBRA_ISA
