// Edge functions: which samples of which stamps a triangle covers.
//
// An edge from vertex i to the next is E(x, y) = a * x + b * y + c, with a = y[i] - y[next] and b = x[next] - x[i], in
// subpixels. Inside is E >= 0; an edge that does not own the samples on it has 1 taken from c.
#include "base/stats.hpp"
#include "raster/stamp_tests.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

using pipeline::kSubpixelBits;
using pipeline::kSubpixels;

constinit Counter triangles_hidden{"raster: triangles rejected by hierarchical depth"};
constinit Counter blocks_hidden{"raster: blocks rejected by hierarchical depth"};
constinit Counter tiles_kept_as_planes{"raster: depth tiles kept as a plane"};

constexpr int pair_of(int low, int high) { return low | high << 16; }

// Sixteen triangles, set up side by side and then taken one at a time.
struct Chunk {
  Corners corners;
  DepthPlanes planes;
  VInt stamp_x0, stamp_y0, stamp_x1, stamp_y1;  // Inclusive.
  VInt steps[3], constants[3];                  // Of small triangles: (a, b) as a pair, and c.
  uint32_t first_id;

  template <class Lane, class V>
  PENUMBRA_INLINE static Lane at(const V& vector, int lane) {
    return simd::load<Lane>(reinterpret_cast<const Lane*>(&vector) + lane);
  }

  [[nodiscard]] PENUMBRA_INLINE StampTriangle triangle(int lane) const {
    const auto of = [&](const VFloat& field) { return at<float>(field, lane); };
    return {{of(planes.slope_x), of(planes.slope_y), of(planes.anchor_x), of(planes.anchor_y), of(planes.anchor_z),
             of(planes.lowest), of(planes.highest)},
            first_id + lane};
  }

  [[nodiscard]] PENUMBRA_INLINE uint32_t columns(int lane) const {
    return (2U << at<int>(stamp_x1, lane)) - (1U << at<int>(stamp_x0, lane));
  }
};

// A large triangle's edge within one tile, divided through by kSubpixels so that it steps by pixels in 32 bits.
struct LargeEdge {
  int a = 0, b = 0;
  int at_sample[resource::kMaxSamples] = {};  // In the tile's first pixel.
  int least = 0, most = 0;                    // Over the first stamp.
};

// The part of the rasteriser that does not depend on the tests.
class TriangleSetup {
 public:
  TriangleSetup(TileJob& job, const Run& run, const Rect& rect)
      : job_(job), run_(run), setup_(*run.setup), rect_(rect) {
    for (int sample = 0; sample < setup_.samples; ++sample) {
      first_offset_ = std::min({first_offset_, setup_.positions[sample].x, setup_.positions[sample].y});
      last_offset_ = std::max({last_offset_, setup_.positions[sample].x, setup_.positions[sample].y});
    }
  }

  // Sets up the triangles from `first` on; returns those that may draw something.
  LaneBits prepare(uint32_t first, Chunk& chunk) const {
    const geometry::Triangle* triangles = run_.triangles + first;
    const int last = static_cast<int>(std::min<uint32_t>(run_.count - first, kLanes)) - 1;
    const geometry::ScreenVertex* vertices = run_.batch->vertices;
    Corners& corners = chunk.corners;
#pragma unroll
    for (int corner = 0; corner < 3; ++corner) {
      VFloat fields[4];
      simd::load_transposed([&](int lane) { return &vertices[triangles[std::min(lane, last)].vertices[corner]]; },
                            fields);
      corners.set(corner, fields, job_.tile.place);
    }

    // A sample on the box's right or top side belongs to no edge of the triangle.
    const VInt x0 =
        simd::max((Corners::least(corners.x) + (kSubpixels - 1 - last_offset_)) >> kSubpixelBits, VInt(rect_.x0));
    const VInt y0 =
        simd::max((Corners::least(corners.y) + (kSubpixels - 1 - last_offset_)) >> kSubpixelBits, VInt(rect_.y0));
    const VInt x1 = simd::min((Corners::most(corners.x) - (first_offset_ + 1)) >> kSubpixelBits, VInt(rect_.x1 - 1));
    const VInt y1 = simd::min((Corners::most(corners.y) - (first_offset_ + 1)) >> kSubpixelBits, VInt(rect_.y1 - 1));
    LaneBits alive = simd::lane_bits((x0 <= x1) & (y0 <= y1)) & first_lanes(last + 1);
    if (!alive) return 0;
    chunk.stamp_x0 = x0 >> 2, chunk.stamp_y0 = y0 >> 2, chunk.stamp_x1 = x1 >> 2, chunk.stamp_y1 = y1 >> 2;

    if (setup_.tests_depth) chunk.planes = depth_planes(corners, setup_, run_.is_filled);
    if (setup_.rejects_early && job_.depth_bounds.has_occluders()) alive = drop_hidden(chunk, alive);
    set_small_edges(chunk);
    return alive;
  }

  // False if the triangle misses the tile. An edge that leaves all of it inside becomes 0 everywhere.
  bool set_large_edges(const Corners& corners, int lane, LargeEdge* edges) const {
    for (int corner = 0; corner < 3; ++corner) {
      const int next = (corner + 1) % 3;
      const int64_t x = Chunk::at<int>(corners.x[corner], lane), y = Chunk::at<int>(corners.y[corner], lane);
      const int64_t a = y - Chunk::at<int>(corners.y[next], lane), b = Chunk::at<int>(corners.x[next], lane) - x;
      const int64_t c = -a * x - b * y - (a > 0 || (a == 0 && b > 0) ? 0 : 1);
      int64_t least = INT64_MAX, most = INT64_MIN;
      LargeEdge& edge = edges[corner];
      for (int sample = 0; sample < setup_.samples; ++sample) {
        const int64_t value = (c + a * setup_.positions[sample].x + b * setup_.positions[sample].y) >> kSubpixelBits;
        least = std::min(least, value), most = std::max(most, value);
        edge.at_sample[sample] = static_cast<int>(value);
      }
      const int64_t fall = std::min<int64_t>(a, 0) + std::min<int64_t>(b, 0), rise = a + b - fall;
      if (most + rise * (kTileSize - 1) < 0) return false;
      if (least + fall * (kTileSize - 1) >= 0) {
        edge = {};
        continue;
      }
      edge.a = static_cast<int>(a), edge.b = static_cast<int>(b);
      edge.least = static_cast<int>(least + fall * (kStampSize - 1));
      edge.most = static_cast<int>(most + rise * (kStampSize - 1));
    }
    return true;
  }

  // The blocks in which the plane is not wholly hidden.
  [[nodiscard]] LaneBits visible_blocks(const resource::DepthPlane& plane) const {
    if (!setup_.rejects_early || !job_.depth_bounds.has_occluders()) return kAllLanes;
    const LaneBits visible = simd::lane_bits(
        may_pass(setup_.state->depth.compare, block_ranges(plane, *setup_.depth_info), job_.depth_bounds.blocks()));
    blocks_hidden.add(kLanes - __builtin_popcount(visible));
    return visible;
  }

  // If a triangle that covers the tile is sure to pass everywhere, draws it without touching a depth sample.
  bool draw_as_plane(const StampTriangle& triangle) const {
    Attachment& depth = job_.tile.depth();
    const TilePlace place = job_.tile.place;
    const bool can_be_plane = setup_.rejects_early && setup_.writes_depth && setup_.has_simple_tests() &&
                              setup_.is_multisampled == (setup_.samples > 1) &&
                              !(run_.is_filled && setup_.state->coverage.polygon_stipple) &&
                              rect_.moved(place.x * kTileSize, place.y * kTileSize) == depth.rect();
    if (!can_be_plane ||
        !simd::all(must_pass(setup_.state->depth.compare, block_ranges(triangle.plane, *setup_.depth_info),
                             job_.depth_bounds.blocks())))
      return false;
    depth.set_plane(triangle.plane);
    job_.depth_bounds.reset(depth);
    tiles_kept_as_planes.add();
    if (setup_.path == Path::kNoShading) return true;
    const LaneBits* allowed = job_.allowed.by_stamp();
    for (int stamp = 0; stamp < kStamps; ++stamp) {
      const VInt lanes = simd::lane_mask(allowed[stamp]);
      if (setup_.path == Path::kInOrder) {
        job_.queue.add_in_order(stamp, triangle.id, lanes & setup_.sample_mask);
        continue;
      }
      for (int sample = 0; sample < setup_.samples; ++sample)
        StampPlace{stamp}.store(job_.visibility.ids(sample), triangle.id, lanes);
      job_.visibility.marks()[stamp] = 1;
    }
    return true;
  }

  // Before any sample is tested.
  void load_buffers() const {
    if (setup_.depth_info) job_.tile.depth().use(setup_.writes_depth);
    if (setup_.tests_stencil) job_.tile.stencil().use(setup_.writes_stencil);
    if (setup_.writes_depth) job_.depth_bounds.allow_writes(setup_.state->depth.compare);
  }

 private:
  // Looks at the triangles that lie within 2x2 blocks.
  [[nodiscard]] LaneBits drop_hidden(const Chunk& chunk, LaneBits alive) const {
    const VInt x0 = chunk.stamp_x0 >> 2, y0 = chunk.stamp_y0 & 12, x1 = chunk.stamp_x1 >> 2, y1 = chunk.stamp_y1 & 12;
    const auto around = [&](VUint blocks) {
      return simd::max(simd::max(simd::permute(blocks, y0 + x0), simd::permute(blocks, y0 + x1)),
                       simd::max(simd::permute(blocks, y1 + x0), simd::permute(blocks, y1 + x1)));
    };
    const KeyRange& blocks = job_.depth_bounds.blocks();
    const KeyRange drawn{format::depth_to_key(*setup_.depth_info, chunk.planes.lowest),
                         format::depth_to_key(*setup_.depth_info, chunk.planes.highest)};
    const VInt kept = may_pass(setup_.state->depth.compare, drawn, {~around(~blocks.lowest), around(blocks.highest)}) |
                      (x1 - x0 > 1) | (y1 - y0 > kBlocksAcross);
    if (const auto hidden = static_cast<LaneBits>(alive & ~simd::lane_bits(kept)))
      triangles_hidden.add(__builtin_popcount(hidden));
    return alive & simd::lane_bits(kept);
  }

  static void set_small_edges(Chunk& chunk) {
    const Corners& corners = chunk.corners;
#pragma unroll
    for (int corner = 0; corner < 3; ++corner) {
      const int next = (corner + 1) % 3;
      const VInt a = corners.y[corner] - corners.y[next], b = corners.x[next] - corners.x[corner];
      const VInt owns_samples = (a > 0) | ((a == 0) & (b > 0));
      chunk.steps[corner] = (a & 0xFFFF) | b << 16;
      const VInt vertex = (corners.x[corner] & 0xFFFF) | corners.y[corner] << 16;
      chunk.constants[corner] = ~simd::dot_pairs(chunk.steps[corner], vertex) - owns_samples;
    }
  }

  TileJob& job_;
  const Run& run_;
  const Setup& setup_;
  Rect rect_;
  int first_offset_ = kSubpixels, last_offset_ = 0;  // Of the samples, along either axis.
};

// The stamps of small triangles, in drawing order. Listing them first leaves one loop whose length is known, where a
// loop for each triangle would be mispredicted each time.
class StampList {
 public:
  // An item is 256 * lane + stamp.
  [[nodiscard]] std::span<const uint16_t> items() const { return {items_, count_}; }
  void clear() { count_ = 0; }

  PENUMBRA_INLINE void add(const Chunk& chunk, uint32_t lanes) {
    const VInt wide = chunk.stamp_x1 - chunk.stamp_x0, tall = chunk.stamp_y1 - chunk.stamp_y0;
    const VInt firsts = simd::kLaneIndex * kStamps + chunk.stamp_y0 * kStampsAcross + chunk.stamp_x0;
    const VInt shapes = simd::select((wide | tall) > 1, VInt(kLargerShape), wide + 2 * tall);
    // By shape: one stamp, two side by side, two on top of each other, and four.
    static constexpr uint64_t kOffsets[] = {0, 0x0001'0000, 0x0010'0000, 0x0011'0010'0001'0000};
    static constexpr uint8_t kCounts[] = {1, 2, 2, 4};
    size_t count = count_;
    for (; lanes; lanes &= lanes - 1) {
      const int lane = __builtin_ctz(lanes);
      const int shape = Chunk::at<int>(shapes, lane);
      if (shape == kLargerShape) {
        count = add_touched_stamps(chunk, lane, count);
        continue;
      }
      simd::store(&items_[count], Chunk::at<uint32_t>(firsts, lane) * 0x0001'0001'0001'0001ULL + kOffsets[shape]);
      count += kCounts[shape];
    }
    count_ = count;
  }

 private:
  static constexpr int kLargerShape = 4;

  // Lanes: the stamps of one row, each at its corner that lies farthest inside the edge.
  size_t add_touched_stamps(const Chunk& chunk, int lane, size_t count) {
    constexpr int kStampSubpixels = kStampSize * kSubpixels;
    const int first_row = Chunk::at<int>(chunk.stamp_y0, lane), last_row = Chunk::at<int>(chunk.stamp_y1, lane);
    VInt edges[3];
    int row_steps[3];
#pragma unroll
    for (int corner = 0; corner < 3; ++corner) {
      const int steps = Chunk::at<int>(chunk.steps[corner], lane);
      const int a = static_cast<int16_t>(steps), b = steps >> 16;
      const int inmost =
          pair_of(a > 0 ? kStampSubpixels - 1 : 0, first_row * kStampSubpixels + (b > 0 ? kStampSubpixels - 1 : 0));
      edges[corner] = simd::dot_pairs(steps, simd::kLaneIndex * kStampSubpixels + inmost) +
                      Chunk::at<int>(chunk.constants[corner], lane);
      row_steps[corner] = b * kStampSubpixels;
    }
    const uint32_t columns = chunk.columns(lane);
    for (int row = first_row; row <= last_row; ++row) {
      // A row of a convex shape has no gaps.
      const uint32_t touched = columns & ~uint32_t{simd::lane_bits(edges[0] | edges[1] | edges[2])};
      const VInt stamps =
          simd::kLaneIndex + (lane * kStamps + row * kStampsAcross + __builtin_ctz(touched | 1U << kLanes));
      simd::store(&items_[count], simd::convert<simd::Vector<uint16_t>>(stamps));
      count += __builtin_popcount(touched);
      for (int corner = 0; corner < 3; ++corner) edges[corner] += row_steps[corner];
    }
    return count;
  }

  uint16_t items_[kLanes * kStamps + kLanes];
  size_t count_ = 0;
};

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
StampLoops simple_loops(Path path) {
  if (path == Path::kNoShading) return kLoopsOf<SimpleTests<kSamples, Path::kNoShading>>;
  if (path == Path::kDeferred) return kLoopsOf<SimpleTests<kSamples, Path::kDeferred>>;
  return kLoopsOf<SimpleTests<kSamples, Path::kInOrder>>;
}

StampLoops loops_for(const Setup& setup) {
  if (settings().shortcuts && setup.has_simple_tests() && (setup.path != Path::kNoShading || setup.writes_depth)) {
    if (setup.samples == 1) return simple_loops<1>(setup.path);
    if (setup.samples == 4) return simple_loops<4>(setup.path);
  }
  return kLoopsOf<GeneralTests>;
}

void draw_triangles(TileJob& job, const Run& run, const Rect& rect, uint32_t first_id) {
  const Setup& setup = *run.setup;
  const StampLoops loops = loops_for(setup);
  const TriangleSetup triangles(job, run, rect);
  Chunk chunk;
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

void rasterize(TileJob& job, const Run& run) {
  const Setup& setup = *run.setup;
  const Rect tile = job.tile.place.rect();
  const Rect rect = tile.intersection(run.is_filled ? setup.filled_bounds : setup.bounds).moved(-tile.x0, -tile.y0);
  if (rect.empty()) return;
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
