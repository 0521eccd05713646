// A depth image as look-ups see it: blocks whose range of keys is found, and whose texels are written out of tile
// states, only when a look-up needs them. It holds until the image is next written.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "base/memory.hpp"
#include "resource/image.hpp"
#include "resource/image_tiles.hpp"

namespace penumbra::resource {

// For one layer of one sample, with keys below 2^31. Any number of threads may use it at once.
//
// The taps of a lane reach one block or two along each axis. A cell stands for such a reach: cell (x0 + x1, y0 + y1)
// has the range of the blocks from (x0, y0) to (x1, y1), so that a kernel needs one load for each lane.
class DepthBlocks {
 public:
  // A cell is its lowest key and its highest. This bit is over the first once the cell is measured, and over the second
  // once its texels are in memory.
  static constexpr uint32_t kFlag = 1U << 31;

  // What the rasteriser supplies.
  struct Routines {
    // The ranges may be wider than the keys.
    void (*measure_tile)(const Image& image, int tile_x, int tile_y, BlockRanges& ranges);
    // Writes a block's texels from its tile's state.
    void (*store_block)(const Image& image, int block_x, int block_y);
  };

  DepthBlocks(const Image& image, Routines routines);

  // Row by row.
  [[nodiscard]] const void* cells() const { return cells_.data(); }
  [[nodiscard]] int cells_across() const { return kCellsAcrossTile * tiles_across_; }

  // Measures all the cells of that one's tile.
  void measure_cell(int x, int y);
  // Of the blocks from (x0, y0) to (x1, y1), however many.
  void store(int x0, int y0, int x1, int y1);

 private:
  static constexpr int kCellsAcrossTile = 2 * kDepthBlocksAcrossTile;

  // Work that one thread does while any others wait. It is too short for them to sleep.
  class Once {
   public:
    template <class Work>
    void run(Work work);

   private:
    enum State : uint8_t { kNew, kBusy, kDone };
    std::atomic<State> state_ = kNew;
  };

  struct TileProgress {
    Once ranges, cells;
    std::array<Once, kLanes> blocks;
  };

  [[nodiscard]] std::atomic_ref<uint64_t> cell(int x, int y) const {
    return std::atomic_ref(reinterpret_cast<uint64_t*>(cells_.data())[y * cells_across() + x]);
  }
  [[nodiscard]] TileProgress& progress(int tile_x, int tile_y) { return progress_[tile_y * tiles_across_ + tile_x]; }
  const BlockRanges& ranges_of(int tile_x, int tile_y);
  void fill_cells(int tile_x, int tile_y);
  void store_row(int y, int first, int last);

  const Image& image_;
  Routines routines_;
  int tiles_across_, tiles_down_;
  Block cells_, ranges_;
  std::vector<TileProgress> progress_;
  std::atomic<int> next_row_to_store_ = 0;
  std::atomic<bool> is_all_stored_ = false;
};

}  // namespace penumbra::resource
