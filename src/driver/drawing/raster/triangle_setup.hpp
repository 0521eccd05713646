// Prepares a run's triangles for one tile, and settles those that need no work on samples.
//
// An edge from vertex i to the next is E(x, y) = a * x + b * y + c, with a = y[i] - y[next] and b = x[next] - x[i], in
// subpixels. Inside is E >= 0; an edge that does not own the samples on it has 1 taken from c.
//
// Lanes: one triangle each. docs/rasteriser.md shows why edge functions fit 32 bits. The samples that are covered must
// be those that tests/driver/reference finds.
#pragma once

#include <algorithm>

#include "base/stats.hpp"
#include "raster/tile_job.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

using pipeline::kSubpixelBits;
using pipeline::kSubpixels;

inline constinit Counter triangles_hidden{"raster: triangles rejected by hierarchical depth"};
inline constinit Counter blocks_hidden{"raster: blocks rejected by hierarchical depth"};
inline constinit Counter tiles_kept_as_planes{"raster: depth tiles kept as a plane"};
inline constinit Counter runs_kept{"raster: depth runs kept as triangles"};

// Two 16-bit numbers in a word, as simd::dot_pairs takes them.
constexpr int pair_of(int low, int high) { return low | high << 16; }

// Sixteen triangles, set up side by side and then taken one at a time.
struct Chunk {
  Corners corners;
  DepthPlanes planes;
  VInt stamp_x0, stamp_y0, stamp_x1, stamp_y1;  // Inclusive.
  VInt steps[3], constants[3];                  // Of small triangles: (a, b) as a pair, and c.

  template <class Lane, class V>
  PENUMBRA_INLINE static Lane at(const V& vector, int lane) {
    return simd::load<Lane>(reinterpret_cast<const Lane*>(&vector) + lane);
  }

  [[nodiscard]] PENUMBRA_INLINE resource::DepthPlane plane(int lane) const {
    const auto of = [&](const VFloat& field) { return at<float>(field, lane); };
    return {of(planes.slope_x),  of(planes.slope_y), of(planes.anchor_x), of(planes.anchor_y),
            of(planes.anchor_z), of(planes.lowest),  of(planes.highest)};
  }

  // A bit for each column of stamps in that triangle's box.
  [[nodiscard]] PENUMBRA_INLINE uint32_t columns(int lane) const {
    return (2U << at<int>(stamp_x1, lane)) - (1U << at<int>(stamp_x0, lane));
  }
};

// The part of the rasteriser that does not depend on the tests.
class TriangleSetup {
 public:
  TriangleSetup(TileJob& job, const Run& run, const Rect& rect)
      : job_(job), run_(run), setup_(*run.setup), rect_(rect) {
    for (int sample = 0; sample < setup_.samples; ++sample) {
      positions_[sample] = setup_.position(sample);
      first_offset_ = std::min({first_offset_, positions_[sample].x, positions_[sample].y});
      last_offset_ = std::max({last_offset_, positions_[sample].x, positions_[sample].y});
    }
  }

  // Sets up the triangles from `first` on; returns those that may draw something.
  LaneBits prepare(uint32_t first, Chunk& chunk) const {
    const geometry::Triangle* triangles = run_.triangles + first;
    const int last = static_cast<int>(std::min<uint32_t>(run_.count - first, kLanes)) - 1;
    const geometry::ScreenVertex* vertices = run_.batch->vertices;
    Corners& corners = chunk.corners;
    // Another core wrote the vertices, so the next sixteen triangles' are asked for now.
    for (uint32_t next = first + kLanes; next < std::min<uint32_t>(run_.count, first + 2 * kLanes); ++next)
      for (const uint16_t vertex : run_.triangles[next].vertices) __builtin_prefetch(&vertices[vertex]);
    corners = Corners::load(*run_.batch, job_.tile.place,
                            [&](int lane) -> const geometry::Triangle& { return triangles[std::min(lane, last)]; });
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

    chunk.planes = setup_.tests_depth ? depth_planes(corners, setup_, run_.is_filled) : DepthPlanes{};
    if (setup_.rejects_early && job_.depth_bounds.has_occluders()) alive = drop_hidden(chunk, alive);
    set_small_edges(chunk);
    if (setup_.path != Path::kNoShading) prefetch_varyings(triangles, alive);
    return alive;
  }

  // False if the triangle misses the tile. An edge that leaves all of it inside becomes 0 everywhere.
  bool set_large_edges(const Corners& corners, int lane, std::array<LargeEdge, 3>& edges) const {
    constexpr int64_t kLongestSide = int64_t{3} * geometry::kGuardBand * kSubpixels;
    static_assert(2 * kLongestSide * kTileSize <= INT32_MAX, "an edge that crosses the tile fits 32 bits all over it");
    for (int corner = 0; corner < 3; ++corner) {
      const int next = (corner + 1) % 3;
      const int64_t x = Chunk::at<int>(corners.x[corner], lane), y = Chunk::at<int>(corners.y[corner], lane);
      const int64_t a = y - Chunk::at<int>(corners.y[next], lane), b = Chunk::at<int>(corners.x[next], lane) - x;
      const int64_t c = -a * x - b * y - (a > 0 || (a == 0 && b > 0) ? 0 : 1);
      int64_t least = INT64_MAX, most = INT64_MIN;
      LargeEdge& edge = edges[corner];
      for (int sample = 0; sample < setup_.samples; ++sample) {
        const int64_t value = (c + a * positions_[sample].x + b * positions_[sample].y) >> kSubpixelBits;
        least = std::min(least, value), most = std::max(most, value);
        edge.at_sample[sample] = static_cast<int>(value);
      }
      // The most that the edge function falls, and rises, in a step of one pixel each way.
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
        may_pass(setup_.depth_compare, block_ranges(plane, setup_.depth_info()), job_.depth_bounds.blocks()));
    blocks_hidden.add(kLanes - __builtin_popcount(visible));
    return visible;
  }

  // Whether a triangle that covers the tile is sure to pass in every sample of its images. If so its depth is written
  // too, as the tile's plane, without touching a sample.
  [[nodiscard]] bool passes_everywhere(const resource::DepthPlane& plane) const {
    const Rect in_image = rect_.moved(job_.tile.place.x * kTileSize, job_.tile.place.y * kTileSize);
    if (!settings().shortcuts || !run_.has_simple_tests() || run_.is_stippled()) return false;
    for (uint32_t left = setup_.written_colors; left; left &= left - 1)
      if (job_.tile.attachments[__builtin_ctz(left)].rect() != in_image) return false;
    if (!setup_.tests_depth) return true;
    Attachment& depth = job_.tile.depth();
    if (!setup_.rejects_early || setup_.is_multisampled != (setup_.samples > 1) || depth.rect() != in_image ||
        !simd::all(
            must_pass(setup_.depth_compare, block_ranges(plane, setup_.depth_info()), job_.depth_bounds.blocks())))
      return false;
    if (!setup_.writes_depth) return true;
    depth.set_plane(plane);
    job_.depth_bounds.reset(depth);
    tiles_kept_as_planes.add();
    return true;
  }

  // Puts the chunk where the coverage kernels read it.
  void write_rows(uint32_t first, uint32_t first_id, const Chunk& chunk) const {
    TriangleRows& rows = job_.tile.coverage.triangles;
    static_assert(sizeof rows.plane == sizeof chunk.planes);
    std::memcpy(rows.steps.data(), chunk.steps, sizeof chunk.steps);
    std::memcpy(rows.constants.data(), chunk.constants, sizeof chunk.constants);
    if (setup_.tests_depth) std::memcpy(&rows.plane, &chunk.planes, sizeof chunk.planes);
    simd::store(&rows.id, simd::bit_cast<VUint>(simd::kLaneIndex) + first_id);
    for (uint32_t lane = 0; setup_.is_two_sided && lane < std::min<uint32_t>(run_.count - first, kLanes); ++lane)
      rows.back_facing.bits[lane] = run_.triangles[first + lane].draw_and_flags & geometry::Triangle::kBackFacing;
  }

  // If the tile has little in it, adds a run that writes only depth to its list of triangles, and touches no sample.
  bool draw_as_list(Chunk& chunk) const {
    using enum pipeline::Compare;
    const bool keeps_lower = setup_.depth_compare == kLess || setup_.depth_compare == kLessEqual;
    const bool keeps_higher = setup_.depth_compare == kGreater || setup_.depth_compare == kGreaterEqual;
    const bool can_be_kept = setup_.path == Path::kNoShading && setup_.rejects_early && setup_.writes_depth &&
                             (keeps_lower || keeps_higher) && run_.has_simple_tests() && !run_.is_stippled();
    auto* kept_triangles = can_be_kept ? job_.tile.depth().kept_triangles_with_room(run_.count) : nullptr;
    if (!kept_triangles) return false;
    for (uint32_t left = prepare(0, chunk); left; left &= left - 1) {
      std::array<LargeEdge, 3> edges;
      if (!set_large_edges(chunk.corners, __builtin_ctz(left), edges)) continue;
      const auto edge = [&](int side) -> resource::KeptTriangle::Edge {
        return {edges[side].a, edges[side].b, edges[side].at_sample[0]};
      };
      kept_triangles->push_back({{edge(0), edge(1), edge(2)}, chunk.plane(__builtin_ctz(left)), rect_, keeps_lower});
    }
    job_.depth_bounds.allow_writes(setup_.depth_compare);
    runs_kept.add();
    return true;
  }

  // Before any sample is tested.
  void load_buffers() const {
    if (setup_.uses_depth()) job_.tile.depth().use(setup_.writes_depth);
    if (run_.tests_stencil()) job_.tile.stencil().use(setup_.writes_stencil);
    if (setup_.writes_depth) job_.depth_bounds.allow_writes(setup_.depth_compare);
  }

 private:
  // Into the second-level cache, where they wait for shading.
  void prefetch_varyings(const geometry::Triangle* triangles, uint32_t lanes) const {
    const geometry::Batch& batch = *run_.batch;
    for (; lanes; lanes &= lanes - 1)
      for (const size_t vertex : triangles[__builtin_ctz(lanes)].vertices)
        __builtin_prefetch(batch.varyings + vertex * batch.varying_stride, 0, 2);
  }

  // Looks at the triangles that lie within 2x2 blocks.
  [[nodiscard]] LaneBits drop_hidden(const Chunk& chunk, LaneBits alive) const {
    // A block's number is x + y. A block is as many stamps high as a tile is blocks wide, so y needs only a mask.
    constexpr int kFirstStampOfBlock = kStampsAcross - kBlocksAcross;
    const VInt x0 = chunk.stamp_x0 >> 2, y0 = chunk.stamp_y0 & kFirstStampOfBlock;
    const VInt x1 = chunk.stamp_x1 >> 2, y1 = chunk.stamp_y1 & kFirstStampOfBlock;
    const auto around = [&](VUint blocks) {
      return simd::max(simd::max(simd::permute(blocks, y0 + x0), simd::permute(blocks, y0 + x1)),
                       simd::max(simd::permute(blocks, y1 + x0), simd::permute(blocks, y1 + x1)));
    };
    const KeyRange& blocks = job_.depth_bounds.blocks();
    const KeyRange drawn{format::depth_to_key(setup_.depth_info(), chunk.planes.lowest),
                         format::depth_to_key(setup_.depth_info(), chunk.planes.highest)};
    const VInt kept = may_pass(setup_.depth_compare, drawn, {~around(~blocks.lowest), around(blocks.highest)}) |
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
      // ~n is -n - 1, and a true lane is -1, so an edge that owns its samples gets that 1 back.
      chunk.constants[corner] = ~simd::dot_pairs(chunk.steps[corner], vertex) - owns_samples;
    }
  }

  TileJob& job_;
  const Run& run_;
  const Setup& setup_;
  Rect rect_;
  pipeline::SamplePosition positions_[resource::kMaxSamples];
  int first_offset_ = kSubpixels, last_offset_ = 0;  // Of the samples, along either axis.
};

}  // namespace penumbra::raster::PENUMBRA_ISA
