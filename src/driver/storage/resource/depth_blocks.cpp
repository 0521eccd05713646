#include "resource/depth_blocks.hpp"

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
      entries_(sizeof(uint64_t) * across_ * blocks_across(image.height()), Block::Contents::kZeros) {}

uint64_t DepthBlocks::fill(int block, bool store) {
  const std::lock_guard lock(locks_[block % locks_.size()].mutex);
  uint64_t entry = entry_of(block).load(std::memory_order_relaxed);
  if (entry & (store ? kStored : kMeasured)) return entry;

  constexpr int kBlocksInTile = kImageTileSize / kDepthBlockSize;
  const int x = block % across_, y = block / across_;
  const bool is_in_memory = image_.tiles().state(x / kBlocksInTile, y / kBlocksInTile, 0).is_in_memory();
  const Range range = kernel_(image_, x, y, store && !is_in_memory);
  (store && !is_in_memory ? blocks_written : blocks_measured).add();
  entry = range.lowest | uint64_t{range.highest} << 32 | kMeasured | (store || is_in_memory ? kStored : 0);
  entry_of(block).store(entry, std::memory_order_release);
  return entry;
}

}  // namespace penumbra::resource
