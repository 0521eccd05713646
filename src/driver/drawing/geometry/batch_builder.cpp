// Binning, and the closing of batches.
#include "geometry/batch_builder.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/stats.hpp"
#include "pipeline/target.hpp"

namespace penumbra::geometry {
namespace {

constinit Counter binned_triangles{"geometry: triangles binned, once for each tile"};
constinit Counter vertices_with_varyings{"geometry: vertices of survivors shaded in full"};

// Small batches would rather pad their varyings than end.
constexpr uint32_t kVerticesWorthOwnStride = 1024;
// Inputs and outputs of this many stay in the first-level cache.
constexpr uint32_t kVerticesInVaryingRun = 192;

// Whether some point of a tile is on the inner side of all three edges.
class TileTest {
 public:
  explicit TileTest(const std::array<const ScreenVertex*, 3>& corners) {
    constexpr int64_t kSide = int64_t{kTileSize} * pipeline::kSubpixels;
    for (int k = 0; k < 3; ++k) {
      const ScreenVertex &from = *corners[k], &to = *corners[(k + 1) % 3];
      const int64_t by_x = from.y_subpixel() - to.y_subpixel(), by_y = to.x_subpixel() - from.x_subpixel();
      const int64_t at_best_corner = (std::max<int64_t>(by_x, 0) + std::max<int64_t>(by_y, 0)) * kSide;
      edges_[k] = {by_x * kSide, by_y * kSide, at_best_corner - by_x * from.x_subpixel() - by_y * from.y_subpixel()};
    }
  }

  [[nodiscard]] bool touches(int x, int y) const {
    return (edges_[0].at(x, y) | edges_[1].at(x, y) | edges_[2].at(x, y)) >= 0;
  }

 private:
  struct Edge {
    int64_t by_x, by_y, constant;
    [[nodiscard]] int64_t at(int x, int y) const { return by_x * x + by_y * y + constant; }
  };
  std::array<Edge, 3> edges_;
};

// Lays arrays out one after another.
class BlockLayout {
 public:
  template <class T>
  size_t add(size_t count) {
    return std::exchange(size_, (size_ + count * sizeof(T) + 63) / 64 * 64);
  }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  size_t size_ = 0;
};

template <class T>
T* copy_into(const Block& block, size_t offset, const T* from, size_t count) {
  return static_cast<T*>(std::memcpy(block.data() + offset, from, count * sizeof(T)));
}

}  // namespace

void BatchBuilder::start(BatchList& output) {
  output_ = &output;
  forget_batch();
  first_serial_ = 0;
  reserve_triangles(kFullTriangles + kTriangleRoom);
}

void BatchBuilder::reserve_triangles(size_t count) {
  if (count > triangles_.size()) triangles_.resize(count);
  if (count > pieces_.size()) pieces_.resize(count);
}

void BatchBuilder::begin_draw(const Draw& draw, const View& view) {
  const Setup& setup = *draw.setup;
  const uint32_t varying_count = setup.needs_varyings ? setup.program->varyings.count() : 0;
  if (varying_count != varying_stride_ && vertex_count_ > kVerticesWorthOwnStride) close();
  draw_ = &draw;
  view_ = &view;
  varying_count_ = varying_count;
  run_open_ = false;
}

void BatchBuilder::open_run(bool deferred) {
  // Each draw has a vertex, so their number fits Triangle::kDrawMask.
  static_assert(kMaxVertices <= Triangle::kDrawMask + 1);
  if (draws_.empty() || draws_.back() != draw_) draws_.push_back(draw_);
  runs_.push_back({draw_, vertex_count_, 0, varying_count_, deferred, ready_words_});
  run_open_ = true;
  const Setup& setup = *draw_->setup;
  varying_stride_ = std::max(varying_stride_, varying_count_);
  tile_count_ = std::max(tile_count_, static_cast<uint32_t>(setup.tiles_x * setup.tiles_y * setup.layers));
}

void BatchBuilder::grow_ready_varyings() { ready_varyings_.resize(2 * (ready_words_ + kMaxVaryings)); }

void BatchBuilder::add_triangle(Triangle triangle, const Rect& cells, uint32_t layer) {
  const ScreenVertex &a = vertices_[triangle.vertices[0]], &b = vertices_[triangle.vertices[1]],
                     &c = vertices_[triangle.vertices[2]];
  const SampleGrid grid = view_->grid;
  const Rect box = cells.intersection({grid.cell(std::min({a.x_subpixel(), b.x_subpixel(), c.x_subpixel()})),
                                       grid.cell(std::min({a.y_subpixel(), b.y_subpixel(), c.y_subpixel()})),
                                       grid.cell(std::max({a.x_subpixel(), b.x_subpixel(), c.x_subpixel()})),
                                       grid.cell(std::max({a.y_subpixel(), b.y_subpixel(), c.y_subpixel()}))});
  if (box.empty()) return;
  const Rect tiles{grid.tile(box.x0), grid.tile(box.y0), grid.tile(box.x1 - 1) + 1, grid.tile(box.y1 - 1) + 1};
  reserve_triangles(triangle_count_ + static_cast<size_t>(tiles.width()) * tiles.height() + kTriangleRoom);

  const Setup& setup = *view_->setup;
  const auto enter = [&](auto touches) {
    for (int y = tiles.y0; y < tiles.y1; ++y) {
      const uint32_t row = (layer * setup.tiles_y + y) * setup.tiles_x;
      for (int x = tiles.x0; x < tiles.x1; ++x) {
        *next_triangle() = triangle;
        commit_triangles(row + x, touches(x, y));
      }
    }
  };
  if (tiles.width() == 1 || tiles.height() == 1)
    enter([](int, int) { return true; });
  else
    enter([test = TileTest({&a, &b, &c})](int x, int y) { return test.touches(x, y); });
}

void BatchBuilder::forget_batch() {
  first_serial_ += vertex_count_;
  vertex_count_ = triangle_count_ = piece_count_ = varying_stride_ = tile_count_ = 0;
  ready_words_ = 0;
  run_open_ = false;
  draws_.clear();
  runs_.clear();
}

// Lists the bins, in the order in which they were first entered.
void BatchBuilder::count_tiles() {
  bins_.clear();
  // Nothing may throw while the counters are in use.
  bins_.reserve(std::min(tile_count_, piece_count_));
  if (tile_counters_.size() < tile_count_) tile_counters_.resize(tile_count_);
  uint32_t* const counters = tile_counters_.data();
  for (const Piece& piece : std::span(pieces_.data(), piece_count_)) {
    if (counters[piece.tile] == 0) bins_.push_back({piece.tile, 0, 0});
    counters[piece.tile] += piece.count;
  }
  uint32_t first = 0;
  for (Bin& bin : bins_) {
    bin.first = first;
    bin.count = std::exchange(counters[bin.tile], 0);
    first += bin.count;
  }
}

void BatchBuilder::sort_by_tile(Triangle* triangles) {
  uint32_t* const next = tile_counters_.data();
  for (const Bin& bin : bins_) next[bin.tile] = bin.first;
  const Triangle* from = triangles_.data();
  for (const Piece piece : std::span(pieces_.data(), piece_count_)) {
    Triangle* const to = triangles + std::exchange(next[piece.tile], next[piece.tile] + piece.count);
    if (piece.count == 1)
      *to = *from;
    else
      std::copy_n(from, piece.count, to);
    from += piece.count;
  }
  for (const Bin& bin : bins_) next[bin.tile] = 0;
}

// Runs are written in order, as each may spill into the next.
void BatchBuilder::write_varyings(const Run& run, float* varyings) {
  if (run.varying_count == 0) return;
  const size_t stride = varying_stride_;
  varyings += run.first * stride;
  if (!run.deferred) {
    const float* const ready = &ready_varyings_[run.first_word];
    if (run.varying_count == stride) return static_cast<void>(std::copy_n(ready, run.count * stride, varyings));
    for (size_t i = 0; i < run.count; ++i)
      std::copy_n(ready + i * run.varying_count, run.varying_count, varyings + i * stride);
    return;
  }
  const Kernels& program = *run.draw->setup->program;
  for (uint32_t done = 0; done < run.count; done += kVerticesInVaryingRun) {
    const uint32_t count = std::min(run.count - done, kVerticesInVaryingRun);
    // The padding overwrites the ids of the next run for a moment.
    const uint32_t first = run.first + done, end = first + count;
    std::array<uint32_t, kLanes> next_vertices, next_instances;
    std::copy_n(&vertex_ids_[end], kLanes, next_vertices.data());
    std::copy_n(&instance_ids_[end], kLanes, next_instances.data());
    std::fill_n(&vertex_ids_[end], kLanes, vertex_ids_[end - 1]);
    std::fill_n(&instance_ids_[end], kLanes, instance_ids_[end - 1]);
    const VertexRows shaded =
        shading_.run(program.varying_kernel, *run.draw, {&vertex_ids_[first], &instance_ids_[first], count});
    std::copy_n(next_vertices.data(), kLanes, &vertex_ids_[end]);
    std::copy_n(next_instances.data(), kLanes, &instance_ids_[end]);
    PENUMBRA_FOR_ISA(store_records)(shaded, program.varyings.sources, varyings + done * stride, stride);
  }
}

void BatchBuilder::close() {
  if (triangle_count_ == 0) return forget_batch();
  count_tiles();
  BlockLayout layout;
  const size_t draws_at = layout.add<const Draw*>(draws_.size());
  const size_t bins_at = layout.add<Bin>(bins_.size());
  const size_t triangles_at = layout.add<Triangle>(triangle_count_);
  const size_t vertices_at = layout.add<ScreenVertex>(vertex_count_);
  const size_t varyings_at = layout.add<float>(varying_stride_ ? record_room(vertex_count_, varying_stride_) : 0);
  const Block& block = output_->blocks.emplace_back(layout.size());

  auto* const triangles = reinterpret_cast<Triangle*>(block.data() + triangles_at);
  sort_by_tile(triangles);
  const Batch batch{.draws = copy_into(block, draws_at, draws_.data(), draws_.size()),
                    .vertices = copy_into(block, vertices_at, vertices_.data(), vertex_count_),
                    .varyings = varying_stride_ ? reinterpret_cast<float*>(block.data() + varyings_at) : nullptr,
                    .varying_stride = varying_stride_,
                    .triangles = triangles,
                    .bins = {copy_into(block, bins_at, bins_.data(), bins_.size()), bins_.size()}};
  for (const Run& run : runs_) write_varyings(run, reinterpret_cast<float*>(block.data() + varyings_at));
  output_->batches.push_back(batch);

  binned_triangles.add(triangle_count_);
  if (varying_stride_) vertices_with_varyings.add(vertex_count_);
  forget_batch();
}

}  // namespace penumbra::geometry
