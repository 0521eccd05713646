// What each tile of a pass has to do. Geometry jobs enter their bins as they finish, in any order and without a lock,
// and each tile's job puts its own list in order. So no thread sorts while the others wait.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/batch.hpp"
#include "raster/tile.hpp"

namespace penumbra::exec {

class TileLists {
 public:
  struct Entry {
    const Entry* next;
    uint64_t order;
    raster::TileCommand command;
  };
  // Whoever enters a step keeps these for as long as the lists are used.
  struct Entries {
    std::vector<Entry> list;
    std::vector<raster::TriangleBox> boxes;
  };

  TileLists(int tiles_x, int tiles_y, int layers);

  // Whether its commands have what it takes to draw a tile in parts.
  [[nodiscard]] bool has_boxes() const { return has_boxes_; }

  // `step` counts the pass's clears and geometry jobs. Batches may be entered from any thread, and clears from one.
  [[nodiscard]] Entries enter(uint64_t step, std::span<const geometry::Batch> batches);
  [[nodiscard]] Entries enter(uint64_t step, const raster::PackedClear& clear);
  void forget_all();

  // The rest are for when all has been entered.
  [[nodiscard]] bool has_commands(size_t tile) const { return !whole_clears_.empty() || first_of(tile); }
  [[nodiscard]] uint64_t triangles(size_t tile) const { return heads_[tile].triangles.load(std::memory_order_relaxed); }
  // In the order of drawing. They last until this thread's next call.
  [[nodiscard]] std::span<const raster::TileCommand> commands(size_t tile) const;

 private:
  struct Head {
    std::atomic<const Entry*> first = nullptr;
    std::atomic<uint64_t> triangles = 0;
  };

  [[nodiscard]] const Entry* first_of(size_t tile) const { return heads_[tile].first.load(std::memory_order_relaxed); }
  void link(size_t tile, Entry& entry) { entry.next = heads_[tile].first.exchange(&entry, std::memory_order_relaxed); }

  int tiles_x_, tiles_y_, layers_;
  std::vector<Head> heads_;
  bool has_boxes_;
  std::vector<Entry> whole_clears_;  // Those that touch every tile, which are in no list.
};

// The tiles that a rectangle of pixels touches.
constexpr Rect tiles_of(const Rect& pixels) {
  return {pixels.x0 / raster::kTileSize, pixels.y0 / raster::kTileSize, resource::tiles_across(pixels.x1),
          resource::tiles_across(pixels.y1)};
}

}  // namespace penumbra::exec
