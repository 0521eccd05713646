// Finds the samples that triangles cover, stamp by stamp, and hands them to the tests.
#include "raster/stamp_list.hpp"
#include "raster/stamp_tests.hpp"
#include "raster/triangle_setup.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

constinit Counter stencils_settled{"raster: stencil tests settled for a whole tile"};

template <class Tests>
void draw_listed(TileJob& job, const Run& run, const Chunk& chunk, std::span<const uint16_t> items) {
  Tests tests(job, run);
  const LaneBits* allowed = job.allowed.by_stamp();
  const VInt lane_positions = (kLaneX | kLaneY << 16) * kSubpixels;
  for (const uint32_t item : items) {
    const int lane = static_cast<int>(item / kStamps), stamp = static_cast<int>(item % kStamps);
    const VInt corners = lane_positions + pair_of(stamp_x(stamp), stamp_y(stamp)) * kSubpixels;
    const VInt inside = simd::lane_mask(allowed[stamp]);
    tests.draw(stamp, chunk.triangle(lane), [&](int sample) {
      const VInt positions = corners + pair_of(tests.position(sample).x, tests.position(sample).y);
      const auto edge = [&](int corner) {
        return simd::dot_pairs(Chunk::at<int>(chunk.steps[corner], lane), positions) +
               Chunk::at<int>(chunk.constants[corner], lane);
      };
      return inside & ((edge(0) | edge(1) | edge(2)) >= 0);
    });
  }
  tests.finish();
}

// Returns the number of stamps drawn.
template <class Tests>
int draw_large(TileJob& job, const Run& run, const Chunk& chunk, int lane, const LargeEdge* edges, LaneBits blocks) {
  Tests tests(job, run);
  const StampTriangle triangle = chunk.triangle(lane);
  const LaneBits* allowed = job.allowed.by_stamp();
  VInt across_stamp[3], across_row[3];
  for (int corner = 0; corner < 3; ++corner) {
    across_stamp[corner] = kLaneX * edges[corner].a + kLaneY * edges[corner].b;
    across_row[corner] = simd::kLaneIndex * (kStampSize * edges[corner].a);
  }
  int drawn = 0;
  for (int row = Chunk::at<int>(chunk.stamp_y0, lane); row <= Chunk::at<int>(chunk.stamp_y1, lane); ++row) {
    VInt at_stamps[3], least = 0, most = 0;
    for (int corner = 0; corner < 3; ++corner) {
      at_stamps[corner] = across_row[corner] + row * kStampSize * edges[corner].b;
      least |= at_stamps[corner] + edges[corner].least;
      most |= at_stamps[corner] + edges[corner].most;
    }
    const uint32_t unhidden = simd::lane_bits((VInt(blocks >> (row & 12)) >> (simd::kLaneIndex >> 2) & 1) != 0);
    const uint32_t touched = chunk.columns(lane) & unhidden & ~uint32_t{simd::lane_bits(most)};
    const uint32_t partial = touched & simd::lane_bits(least);
    drawn += __builtin_popcount(touched);
    for (uint32_t left = touched & ~partial; left; left &= left - 1) {
      const int stamp = row * kStampsAcross + __builtin_ctz(left);
      tests.draw(stamp, triangle, [inside = simd::lane_mask(allowed[stamp])](int) { return inside; });
    }
    for (uint32_t left = partial; left; left &= left - 1) {
      const int column = __builtin_ctz(left), stamp = row * kStampsAcross + column;
      const VInt inside = simd::lane_mask(allowed[stamp]);
      tests.draw(stamp, triangle, [&](int sample) {
        const auto edge = [&](int corner) {
          return across_stamp[corner] + (Chunk::at<int>(at_stamps[corner], column) + edges[corner].at_sample[sample]);
        };
        return inside & ((edge(0) | edge(1) | edge(2)) >= 0);
      });
    }
  }
  tests.finish();
  return drawn;
}

struct StampLoops {
  decltype(&draw_listed<GeneralTests>) listed;
  decltype(&draw_large<GeneralTests>) large;
};

template <class Tests>
constexpr StampLoops kLoopsOf{draw_listed<Tests>, draw_large<Tests>};

template <int kSamples>
StampLoops counted_loops(TileJob& job, const Run& run) {
  const Setup& setup = *run.setup;
  const Path path = setup.path;
  if (setup.tests_late && setup.has_narrow_keys() && setup.keeps_all_samples()) {
    if (setup.rejects_early && setup.has_simple_depth() && !run.tests_stencil()) job.queue.expect_old_depths();
    return kLoopsOf<EarlyRejection<kSamples>>;
  }
  if (setup.only_fills_stencil()) return kLoopsOf<StencilFill<kSamples>>;
  if (!run.has_simple_tests() || (path == Path::kNoShading && !setup.writes_depth)) return kLoopsOf<GeneralTests>;
  if (path == Path::kNoShading) return kLoopsOf<SimpleTests<kSamples, Path::kNoShading>>;
  if (path == Path::kDeferred) return kLoopsOf<SimpleTests<kSamples, Path::kDeferred>>;
  return kLoopsOf<SimpleTests<kSamples, Path::kInOrder>>;
}

StampLoops choose_loops(TileJob& job, const Run& run) {
  if (settings().shortcuts && run.setup->samples == 1) return counted_loops<1>(job, run);
  if (settings().shortcuts && run.setup->samples == 4) return counted_loops<4>(job, run);
  return kLoopsOf<GeneralTests>;
}

// Settles a stencil test that writes nothing for the whole tile, if it can. False if every sample fails.
bool settle_stencil(TileJob& job, Run& run) {
  if (!run.setup->tests_stencil || run.setup->writes_stencil || !settings().shortcuts) return true;
  const std::optional<uint32_t> stored = job.tile.stencil().uniform_value();
  if (!stored) return true;
  const auto passes_on = [&](const pipeline::StencilFace& face) {
    return simd::any(
        passes(face.compare, VUint(face.reference & face.compare_mask), VUint(*stored & face.compare_mask)));
  };
  const bool front = passes_on(run.setup->state->stencil.front);
  if (front != passes_on(run.setup->state->stencil.back)) return true;
  stencils_settled.add();
  return run.passes_stencil = front;
}

void draw_triangles(TileJob& job, const Run& run, const Rect& rect, uint32_t first_id) {
  const Setup& setup = *run.setup;
  const StampLoops loops = choose_loops(job, run);
  const TriangleSetup triangles(job, run, rect);
  Chunk chunk;
  if (triangles.draw_as_sketch(chunk)) return;
  if (!setup.tests_depth) chunk.planes = {};
  StampList list;
  for (uint32_t first = 0; first < run.count; first += kLanes) {
    if (setup.rejects_early) job.depth_bounds.refresh(job.tile.depth(), setup.state->depth.compare);
    chunk.first_id = first_id + first;
    uint32_t alive = triangles.prepare(first, chunk);
    const uint32_t large = simd::lane_bits(~chunk.corners.is_small());
    while (alive) {
      const int next_large = __builtin_ctz((alive & large) | 1U << kLanes);
      if (const uint32_t before = alive & ((1U << next_large) - 1)) {
        list.clear();
        list.add(chunk, before);
        triangles.load_buffers();
        loops.listed(job, run, chunk, list.items());
        job.depth_bounds.note_stamps_drawn(static_cast<int>(list.items().size()));
      }
      alive &= ~1U << next_large;
      LargeEdge edges[3];
      if (next_large == kLanes || !triangles.set_large_edges(chunk.corners, next_large, edges)) continue;
      const StampTriangle triangle = chunk.triangle(next_large);
      const LaneBits blocks = triangles.visible_blocks(triangle.plane);
      const bool covers_tile = !(edges[0].a | edges[0].b | edges[1].a | edges[1].b | edges[2].a | edges[2].b);
      if (!blocks || (covers_tile && triangles.draw_as_plane(triangle))) continue;
      triangles.load_buffers();
      job.depth_bounds.note_stamps_drawn(loops.large(job, run, chunk, next_large, edges, blocks));
    }
  }
}

}  // namespace

void rasterize(TileJob& job, Run run) {
  const Setup& setup = *run.setup;
  const Rect tile = job.tile.place.rect();
  const Rect rect = tile.intersection(run.is_filled ? setup.filled_bounds : setup.bounds).moved(-tile.x0, -tile.y0);
  if (rect.empty() || !settle_stencil(job, run)) return;
  const pipeline::CoverageState& coverage = setup.state->coverage;
  job.allowed.set(rect, run.is_filled && coverage.polygon_stipple ? &coverage.stipple_rows : nullptr);
  if (setup.path != Path::kInOrder)
    return draw_triangles(job, run, rect, setup.path == Path::kDeferred ? job.visibility.add_run(run, job.queue) : 0);
  if (setup.color_count) job.visibility.shade(job.queue);
  job.queue.begin(run);
  draw_triangles(job, run, rect, 0);
  job.queue.end();
}

}  // namespace penumbra::raster::PENUMBRA_ISA
