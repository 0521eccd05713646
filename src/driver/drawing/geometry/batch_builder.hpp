// Collects a job's surviving triangles, and closes them into batches: sorted by tile, with their varyings shaded.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/memory.hpp"
#include "geometry/batch.hpp"
#include "geometry/vertex_shading.hpp"
#include "geometry/view.hpp"

namespace penumbra::geometry {

struct BatchList {
  std::vector<Batch> batches;
  std::vector<Block> blocks;
};

// Twice the signed area; positive if counter-clockwise.
inline int64_t doubled_area(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
  return int64_t{b.x_subpixel() - a.x_subpixel()} * (c.y_subpixel() - a.y_subpixel()) -
         int64_t{c.x_subpixel() - a.x_subpixel()} * (b.y_subpixel() - a.y_subpixel());
}

class BatchBuilder {
 public:
  // What `make_room` promises. A triangle counts once for each tile.
  static constexpr uint32_t kVertexRoom = 3072, kTriangleRoom = 4096 + kLanes;
  static constexpr uint32_t kMaxVertices = 16384;

  // Arrays for a producer to fill in place, from the counts on. Their varyings are shaded when the batch closes.
  struct DeferredVertices {
    ScreenVertex* screen;
    uint32_t* vertex_ids;
    uint32_t* instance_ids;
  };

  // Consecutive triangles of one tile.
  struct Piece {
    uint32_t tile, count;
  };

  // Where the next triangles go. A loop keeps it in registers, which it could not do with the builder's own counts.
  struct Cursor {
    // Into `tile`, and if asked the tiles to its right and above. Without branches, which could not be predicted.
    void add_small_triangle(Triangle triangle, uint32_t tile, uint32_t tiles_x, uint32_t is_wide, uint32_t is_tall) {
      std::fill_n(triangles, 4, triangle);
      pieces[0] = {tile, 1};
      pieces[1] = {tile + (is_wide ? 1 : tiles_x), 1};
      pieces[2] = {tile + tiles_x, 1};
      pieces[3] = {tile + tiles_x + 1, 1};
      const uint32_t count = (1 + is_wide) << is_tall;
      pieces += count;
      triangles += count;
    }

    Triangle* triangles;
    Piece* pieces;
  };

  void start(BatchList& output);
  void finish() { close(); }

  // `view` must last until the next call. The varyings are those of the draw's program, or none.
  void begin_draw(const Draw& draw, const View& view);
  // May close the batch, which makes its vertex numbers useless.
  void make_room() {
    if (vertex_count_ + kVertexRoom > kMaxVertices || triangle_count_ > kFullTriangles) close();
  }
  // Counts up through a job, so that a vertex is in the open batch if its serial number is at least this.
  [[nodiscard]] uint32_t first_serial() const { return first_serial_; }
  [[nodiscard]] uint32_t vertex_count() const { return vertex_count_; }
  [[nodiscard]] uint32_t varying_count() const { return varying_count_; }

  [[nodiscard]] DeferredVertices deferred_vertices() {
    return {&vertices_[vertex_count_], &vertex_ids_[vertex_count_], &instance_ids_[vertex_count_]};
  }
  void commit_deferred_vertices(uint32_t count) { extend_run(count, true); }
  // Returns where its varyings go, which lasts until the next vertex is added.
  float* add_vertex(const ScreenVertex& vertex) {
    vertices_[vertex_count_] = vertex;
    extend_run(1, false);
    if (ready_words_ + varying_count_ > ready_varyings_.size()) grow_ready_varyings();
    return ready_varyings_.data() + std::exchange(ready_words_, ready_words_ + varying_count_);
  }

  // The index of the draw, for Triangle::draw_and_flags. The draw must have committed vertices, if only 0, to this
  // batch.
  [[nodiscard]] uint16_t draw_index() const { return static_cast<uint16_t>(draws_.size() - 1); }
  [[nodiscard]] Triangle* next_triangle() { return triangles_.data() + triangle_count_; }
  // Those from next_triangle() on, which may be none.
  void commit_triangles(uint32_t tile, uint32_t count) {
    pieces_[piece_count_] = {tile, count};
    piece_count_ += count != 0;
    triangle_count_ += count;
  }
  [[nodiscard]] Cursor cursor() { return {next_triangle(), &pieces_[piece_count_]}; }
  void commit(const Cursor& cursor) {
    triangle_count_ = static_cast<uint32_t>(cursor.triangles - triangles_.data());
    piece_count_ = static_cast<uint32_t>(cursor.pieces - pieces_.data());
  }
  // Enters a counter-clockwise triangle in every tile where it may cover a sample of `cells`. Keeps the room.
  void add_triangle(Triangle triangle, const Rect& cells, uint32_t layer);

 private:
  static constexpr uint32_t kFullTriangles = 1U << 14;

  // Consecutive vertices of one draw.
  struct Run {
    const Draw* draw;
    uint32_t first, count;
    uint32_t varying_count;
    bool deferred;
    size_t first_word;  // In ready_varyings_, unless deferred.
  };

  void extend_run(uint32_t count, bool deferred) {
    if (!run_open_ || runs_.back().deferred != deferred) open_run(deferred);
    runs_.back().count += count;
    vertex_count_ += count;
  }
  void open_run(bool deferred);
  void grow_ready_varyings();
  void close();
  void forget_batch();
  void reserve_triangles(size_t count);
  void count_tiles();
  void sort_by_tile(Triangle* triangles);
  void write_varyings(const Run& run, float* varyings);

  BatchList* output_ = nullptr;
  const Draw* draw_ = nullptr;
  const View* view_ = nullptr;
  uint32_t varying_count_ = 0;

  uint32_t first_serial_ = 0, vertex_count_ = 0, triangle_count_ = 0, piece_count_ = 0;
  uint32_t varying_stride_ = 0, tile_count_ = 0;
  bool run_open_ = false;
  std::vector<const Draw*> draws_;
  std::vector<Run> runs_;
  std::vector<Triangle> triangles_;
  std::vector<Piece> pieces_;  // As long as triangles_.
  std::vector<float> ready_varyings_;
  size_t ready_words_ = 0;

  std::vector<Bin> bins_;
  std::vector<uint32_t> tile_counters_;  // All 0 between batches.
  VertexShading shading_;

  std::array<ScreenVertex, kMaxVertices + kLanes> vertices_;
  std::array<uint32_t, kMaxVertices + kLanes> vertex_ids_, instance_ids_;
};

}  // namespace penumbra::geometry
