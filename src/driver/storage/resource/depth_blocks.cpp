#include "resource/depth_blocks.hpp"

#include <algorithm>

#include "base/stats.hpp"
#include "resource/image_tiles.hpp"

namespace penumbra::resource {
namespace {

constinit Counter blocks_measured{"shadow maps: blocks measured"};
constinit Counter blocks_written{"shadow maps: blocks written when sampled"};

int blocks_across(int texels) { return (texels + kDepthBlockSize - 1) / kDepthBlockSize; }

}  // namespace

DepthBlocks::DepthBlocks(const Image& image, Kernel kernel)
    : image_(image),
      kernel_(kernel),
      across_(blocks_across(image.width())),
      down_(blocks_across(image.height())),
      cells_(sizeof(uint64_t) * 4 * across_ * down_, Block::Contents::kZeros) {}

uint64_t DepthBlocks::fill_block(int x, int y, bool store) {
  const uint64_t wanted = store ? kStored : kMeasured;
  const std::atomic_ref<uint64_t> own = cell(2 * x, 2 * y);
  if (const uint64_t entry = own.load(std::memory_order_acquire); entry & wanted) return entry;
  const std::lock_guard lock(locks_[(y * across_ + x) % locks_.size()].mutex);
  if (const uint64_t entry = own.load(std::memory_order_relaxed); entry & wanted) return entry;
  constexpr int kBlocksInTile = kImageTileSize / kDepthBlockSize;
  const bool is_in_memory = image_.tiles().state(x / kBlocksInTile, y / kBlocksInTile, 0).is_in_memory();
  const Range range = kernel_(image_, x, y, store && !is_in_memory);
  (store && !is_in_memory ? blocks_written : blocks_measured).add();
  const uint64_t entry =
      range.lowest | uint64_t{range.highest} << 32 | kMeasured | (store || is_in_memory ? kStored : 0);
  own.store(entry, std::memory_order_release);
  return entry;
}

// Threads may race to write a cell of several blocks. All give it the same range, and a lost flag only costs another
// call.
void DepthBlocks::fill_cell(int x, int y, bool store) {
  if (cell(x, y).load(std::memory_order_acquire) & (store ? kStored : kMeasured)) return;
  Range all{~0U, 0};
  uint64_t stored = kStored;
  for (int block_y = y / 2; block_y <= (y + 1) / 2; ++block_y)
    for (int block_x = x / 2; block_x <= (x + 1) / 2; ++block_x) {
      const uint64_t entry = fill_block(block_x, block_y, store);
      all = {std::min(all.lowest, static_cast<uint32_t>(entry)),
             std::max(all.highest, static_cast<uint32_t>(entry >> 32) & ~kFlag)};
      stored &= entry;
    }
  if ((x | y) % 2) cell(x, y).store(all.lowest | uint64_t{all.highest} << 32 | stored, std::memory_order_release);
}

void DepthBlocks::store(int x0, int y0, int x1, int y1) {
  constexpr int kMostBlocksWorthChecking = 36;
  if (x1 - x0 <= 1 && y1 - y0 <= 1) return fill_cell(x0 + x1, y0 + y1, true);
  if (is_all_stored_.load(std::memory_order_acquire)) return;
  const auto store_row = [&](int y, int first, int last) {
    for (int x = first; x <= last; ++x) fill_block(x, y, true);
  };
  if ((x1 - x0 + 1) * (y1 - y0 + 1) <= kMostBlocksWorthChecking) {
    for (int y = y0; y <= y1; ++y) store_row(y, x0, x1);
    return;
  }
  // Threads that get here share the rows out, and then each makes sure of them all.
  for (int y = next_row_to_store_++; y < down_; y = next_row_to_store_++) store_row(y, 0, across_ - 1);
  for (int y = 0; y < down_; ++y) store_row(y, 0, across_ - 1);
  is_all_stored_.store(true, std::memory_order_release);
}

}  // namespace penumbra::resource
