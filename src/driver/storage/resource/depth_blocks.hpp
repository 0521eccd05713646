// A depth image as look-ups see it: blocks whose range of keys is measured, and whose texels are written out of tile
// states, only when a look-up needs them. It holds until the image is next written.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "base/fork.hpp"
#include "base/memory.hpp"
#include "resource/image.hpp"

namespace penumbra::resource {

inline constexpr int kDepthBlockBits = 4;
inline constexpr int kDepthBlockSize = 1 << kDepthBlockBits;

// For one layer of one sample, with keys below 2^31. Any number of threads may use it at once.
//
// The taps of a lane reach one block or two along each axis. A cell stands for such a reach: cell (x0 + x1, y0 + y1)
// has the range of the blocks from (x0, y0) to (x1, y1), so that a kernel needs one load for each lane.
class DepthBlocks {
 public:
  struct Range {
    uint32_t lowest, highest;
  };
  // A cell is a Range with this bit over each key: over the lowest once it is measured, over the highest once it is
  // stored.
  static constexpr uint32_t kFlag = 1U << 31;

  // Finds a block's range; with `store`, also brings its memory up to date.
  using Kernel = Range (*)(const Image& image, int block_x, int block_y, bool store);

  DepthBlocks(const Image& image, Kernel kernel);

  // Row by row.
  [[nodiscard]] const void* cells() const { return cells_.data(); }
  [[nodiscard]] int cells_across() const { return 2 * across_; }

  void measure_cell(int x, int y) { fill_cell(x, y, false); }
  // Of the blocks from (x0, y0) to (x1, y1), however many.
  void store(int x0, int y0, int x1, int y1);

 private:
  static constexpr uint64_t kMeasured = kFlag, kStored = uint64_t{kFlag} << 32;

  [[nodiscard]] std::atomic_ref<uint64_t> cell(int x, int y) const {
    return std::atomic_ref(reinterpret_cast<uint64_t*>(cells_.data())[y * cells_across() + x]);
  }
  void fill_cell(int x, int y, bool store);
  uint64_t fill_block(int x, int y, bool store);

  const Image& image_;
  Kernel kernel_;
  int across_, down_;
  Block cells_;
  std::atomic<int> next_row_to_store_ = 0;
  std::atomic<bool> is_all_stored_ = false;
  struct alignas(64) Lock {
    Mutex mutex;
  };
  std::array<Lock, 61> locks_;  // Shared out among the blocks.
};

}  // namespace penumbra::resource
