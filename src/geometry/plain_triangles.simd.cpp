// Projects, culls, keeps the vertices that survivors use, and bins.
#include "geometry/plain_triangles.hpp"

#include "geometry/projection.simd.hpp"

namespace penumbra::geometry::PENUMBRA_ISA {
namespace {

constexpr uint32_t kTableSize = Chunk::kMaxVertices + kLanes;
// So many words fit four registers.
constexpr uint32_t kSmallTableSize = 4 * kLanes;
// Beyond this many tiles, triangles are entered one by one.
constexpr int kMostTilesInVectors = 6;

template <bool kIsSmall>
PENUMBRA_INLINE VInt look_up(const int32_t* table, VInt index) {
#ifdef __AVX512F__
  if constexpr (kIsSmall) {
    const auto half = [&](int first) {
      return bit_cast<VInt>(_mm512_permutex2var_epi32(load<__m512i>(table + first), bit_cast<__m512i>(index),
                                                      load<__m512i>(table + first + kLanes)));
    };
    return select(index >= 2 * kLanes, half(2 * kLanes), half(0));
  }
#endif
  return gather<VInt>(table, index);
}

// For each chosen lane, the number of chosen lanes before it.
PENUMBRA_INLINE VInt ranks(LaneBits chosen) {
#ifdef __AVX512F__
  return bit_cast<VInt>(_mm512_maskz_expand_epi32(chosen, bit_cast<__m512i>(kLaneIndex)));
#else
  VInt sums = VInt(chosen) & ((VInt(1) << kLaneIndex) - 1);
  sums -= sums >> 1 & 0x5555;
  sums = (sums & 0x3333) + (sums >> 2 & 0x3333);
  sums = (sums + (sums >> 4)) & 0x0F0F;
  return (sums + (sums >> 8)) & 0x1F;
#endif
}

PENUMBRA_INLINE Vector<int32_t, 2 * kLanes> interleave(VInt a, VInt b) {
  return __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23, 8, 24, 9, 25, 10, 26, 11,
                                 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

PENUMBRA_INLINE void store_vertices(ScreenVertex* to, VInt x, VInt y, VInt z, VInt inverse_w) {
  const auto xz = interleave(x, z), yw = interleave(y, inverse_w);
  store(to, interleave(xz.lo, yw.lo));
  store(to + kLanes / 2, interleave(xz.hi, yw.hi));
}

class PlainPath {
 public:
  PlainPath(const View& view, const PlainTriangles& triangles, BatchBuilder& builder)
      : view_(view), in_(triangles), builder_(builder) {}

  bool run() {
    if (!project_all()) return all_share_an_outside();
    if (cells_.empty()) return true;
    if (in_.ids.count <= kSmallTableSize)
      cull_and_bin<true>();
    else
      cull_and_bin<false>();
    return true;
  }

 private:
  [[nodiscard]] PENUMBRA_INLINE ClipVectors clip_vectors(const Row* rows) const {
    // Position rows are consecutive if they are all there.
    rows += view_.setup->program->placement_rows.position[0];
    return {load<VFloat>(rows), load<VFloat>(rows + 1), load<VFloat>(rows + 2), load<VFloat>(rows + 3)};
  }

  // False if a vertex may lie outside a plane that clips.
  PENUMBRA_INLINE bool project_all() {
    const View& view = view_;
    VInt low_x = INT32_MAX, low_y = INT32_MAX, high_x = INT32_MIN, high_y = INT32_MIN;
    LaneBits inside = kAllLanes;
    const Row* rows = in_.placements.rows;
    const size_t stride = in_.placements.stride, count = in_.ids.count;
    for (size_t first = 0; first < count; first += kLanes, rows += stride) {
      const ClipVectors clip = clip_vectors(rows);
      inside &= surely_unclipped(view, clip, rows);
      const WindowVectors window = project(view, clip);
      store(&x_[first], window.x), store(&y_[first], window.y);
      store(&z_[first], window.z), store(&inverse_w_[first], window.inverse_w);
      low_x = min(low_x, window.x), high_x = max(high_x, window.x);
      low_y = min(low_y, window.y), high_y = max(high_y, window.y);
    }
    if (inside != kAllLanes) return false;
    const SampleGrid grid = view.grid;
    cells_ = view.polygon_cells.intersection(
        {grid.cell(lowest(low_x)), grid.cell(lowest(low_y)), grid.cell(highest(high_x)), grid.cell(highest(high_y))});
    return true;
  }

  [[nodiscard]] bool all_share_an_outside() const {
    VInt shared = ~0;
    for (size_t v = 0; v < in_.ids.vectors(); ++v) {
      const Row* const rows = in_.placements.rows + v * in_.placements.stride;
      shared &= outcodes(view_, clip_vectors(rows), rows);
    }
    return __builtin_reduce_and(shared) != 0;
  }

  template <bool kIsSmall>
  PENUMBRA_INLINE void cull_and_bin() {
    find_survivors<kIsSmall>();
    if (survivor_count_ == 0) return;
    builder_.make_room();
    const auto first_vertex = static_cast<int>(builder_.vertex_count());
    if (4 * survivor_count_ >= 3 * in_.count) {
      keep_vertices({x_, y_, z_, inverse_w_}, in_.ids);
      make_triangles([&](VInt corner) { return corner + first_vertex; });
    } else {
      keep_used_vertices();
      make_triangles([&](VInt corner) { return look_up<kIsSmall>(numbers_, corner) + first_vertex; });
    }
    bin();
  }

  template <bool kIsSmall>
  PENUMBRA_INLINE void find_survivors() {
    const View& view = view_;
    const SampleGrid grid = view.grid;
    const VInt back_flag = view.counter_clockwise_is_front ? 0 : INT32_MIN;
    uint32_t count = 0;
    for (uint32_t first = 0; first < in_.count; first += kLanes) {
      TriangleVectors triangles;
      VInt corners[3];
#pragma unroll
      for (int k = 0; k < 3; ++k) {
        corners[k] = convert<VInt>(load<Vector<uint8_t>>(in_.corners[k] + first));
        triangles.x[k] = look_up<kIsSmall>(x_, corners[k]);
        triangles.y[k] = look_up<kIsSmall>(y_, corners[k]);
      }
      const CullResult culled = cull(view, triangles, first_lanes(static_cast<int>(in_.count - first)));
      const VInt others =
          select(culled.clockwise, corners[2] << 8 | corners[1] << 16 | INT32_MIN, corners[1] << 8 | corners[2] << 16);
      store_chosen(&survivors_[count], (corners[0] | others) ^ back_flag, culled.alive);
      const VInt tiles = grid.tile(culled.x0) | grid.tile(culled.y0) << 8 | grid.tile(culled.x1 - 1) << 16 |
                         grid.tile(culled.y1 - 1) << 24;
      count += store_chosen(&tiles_[count], tiles, culled.alive);
    }
    store(&survivors_[count], VInt(0));
    survivor_count_ = count;
  }

  PENUMBRA_INLINE void keep_vertices(std::array<const int32_t*, 4> fields, VertexIds ids) {
    const BatchBuilder::DeferredVertices to = builder_.deferred_vertices();
    for (size_t first = 0; first < ids.count; first += kLanes) {
      const auto field = [&](int k) { return load<VInt>(fields[k] + first); };
      store_vertices(to.screen + first, field(0), field(1), field(2), field(3));
      store(to.vertex_ids + first, load<VInt>(ids.vertices + first));
      store(to.instance_ids + first, load<VInt>(ids.instances + first));
    }
    builder_.commit_deferred_vertices(ids.count);
  }

  PENUMBRA_INLINE void keep_used_vertices() {
    const size_t vertices = in_.ids.count;
    int8_t used[kTableSize];
    for (size_t first = 0; first < vertices; first += kLanes) store(&used[first], Vector<int8_t>(0));
    for (const uint32_t corners : std::span(survivors_, survivor_count_))
      used[corners & 0xFF] = used[corners >> 8 & 0xFF] = used[corners >> 16 & 0xFF] = -1;

    alignas(64) int32_t fields[4][kTableSize];
    alignas(64) uint32_t vertex_ids[kTableSize], instance_ids[kTableSize];
    uint32_t count = 0;
    for (size_t first = 0; first < vertices; first += kLanes) {
      const LaneBits chosen = lane_bits(convert<VInt>(load<Vector<int8_t>>(&used[first])));
      store(&numbers_[first], ranks(chosen) + static_cast<int>(count));
      const auto keep = [&](void* to, const void* from) { return store_chosen(to, load<VInt>(from), chosen); };
      keep(&fields[0][count], &x_[first]), keep(&fields[1][count], &y_[first]);
      keep(&fields[2][count], &z_[first]), keep(&fields[3][count], &inverse_w_[first]);
      keep(&vertex_ids[count], in_.ids.vertices + first);
      count += keep(&instance_ids[count], in_.ids.instances + first);
    }
    keep_vertices({fields[0], fields[1], fields[2], fields[3]}, {vertex_ids, instance_ids, count});
  }

  template <class NumberOf>
  PENUMBRA_INLINE void make_triangles(NumberOf number_of) {
    static_assert(Triangle::kBackFacing == 1U << 15);
    const int flags = (builder_.draw_index() | Triangle::kFilled) << 16;
    for (size_t first = 0; first < survivor_count_; first += kLanes) {
      const auto corners = load<VInt>(&survivors_[first]);
      store(&low_words_[first], number_of(corners & 0xFF) | number_of(corners >> 8 & 0xFF) << 16);
      store(&high_words_[first], number_of(corners >> 16 & 0xFF) | (corners & INT32_MIN) | flags);
    }
  }

  PENUMBRA_INLINE void bin() {
    const SampleGrid grid = view_.grid;
    const Rect tiles{grid.tile(cells_.x0), grid.tile(cells_.y0), grid.tile(cells_.x1 - 1) + 1,
                     grid.tile(cells_.y1 - 1) + 1};
    if (tiles.width() * tiles.height() > kMostTilesInVectors) return bin_one_by_one();
    static_assert(kMostTilesInVectors * Chunk::kMaxPrimitives + kLanes <= BatchBuilder::kTriangleRoom);
    for (int y = tiles.y0; y < tiles.y1; ++y)
      for (int x = tiles.x0; x < tiles.x1; ++x) bin_in_tile(x, y);
  }

  PENUMBRA_INLINE void bin_in_tile(int x, int y) {
    Triangle* const triangles = builder_.next_triangle();
    uint32_t count = 0;
    for (uint32_t first = 0; first < survivor_count_; first += kLanes) {
      const auto box = load<VInt>(&tiles_[first]);
      const VInt touches =
          ((box & 0xFF) <= x) & ((box >> 8 & 0xFF) <= y) & ((box >> 16 & 0xFF) >= x) & ((box >> 24 & 0xFF) >= y);
      const LaneBits chosen = lane_bits(touches) & first_lanes(static_cast<int>(survivor_count_ - first));
      VInt low = 0, high = 0;
      store_chosen(&low, load<VInt>(&low_words_[first]), chosen);
      const int added = store_chosen(&high, load<VInt>(&high_words_[first]), chosen);
      store(triangles + count, interleave(low, high));
      count += added;
    }
    builder_.commit_triangles(y * view_.setup->tiles_x + x, count);
  }

  void bin_one_by_one() {
    const uint32_t tiles_x = view_.setup->tiles_x;
    for (uint32_t i = 0; i < survivor_count_; ++i) {
      const auto triangle = simd::bit_cast<Triangle>(std::array{low_words_[i], high_words_[i]});
      const uint32_t box = tiles_[i];
      const uint32_t spans = (box >> 16) - (box & 0xFFFF);
      if (spans & ~0x0101U) {
        builder_.add_triangle(triangle, view_.polygon_cells, 0);
        continue;
      }
      builder_.add_small_triangle(triangle, (box >> 8 & 0xFF) * tiles_x + (box & 0xFF), tiles_x, spans & 1, spans >> 8);
    }
  }

  const View& view_;
  const PlainTriangles& in_;
  BatchBuilder& builder_;
  Rect cells_;  // That the vertices span.
  uint32_t survivor_count_ = 0;

  // By vertex.
  alignas(64) int32_t x_[kTableSize], y_[kTableSize], z_[kTableSize], inverse_w_[kTableSize];
  alignas(64) int32_t numbers_[kTableSize];  // Among the vertices that are kept.
  // By survivor: a byte for each corner, counter-clockwise, under the sign for a back face; and a byte each for the
  // first tile's x and y and the last's.
  alignas(64) uint32_t survivors_[kTableSize], tiles_[kTableSize];
  alignas(64) uint32_t low_words_[kTableSize], high_words_[kTableSize];  // Of its Triangle.
};

}  // namespace

bool bin_plain_triangles(const View& view, const PlainTriangles& triangles, BatchBuilder& builder) {
  PlainPath path(view, triangles, builder);
  return path.run();
}

}  // namespace penumbra::geometry::PENUMBRA_ISA
