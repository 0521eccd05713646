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
class DepthBlocks {
 public:
  struct Range {
    uint32_t lowest, highest;
  };
  // Finds a block's range; with `store`, also brings its memory up to date.
  using Kernel = Range (*)(const Image& image, int block_x, int block_y, bool store);

  DepthBlocks(const Image& image, Kernel kernel);

  [[nodiscard]] int across() const { return across_; }

  // Blocks are numbered row by row.
  [[nodiscard]] Range range(int block) {
    uint64_t entry = entry_of(block).load(std::memory_order_relaxed);
    if (!(entry & kMeasured)) [[unlikely]]
      entry = fill(block, false);
    return {static_cast<uint32_t>(entry) & kKeyBits, static_cast<uint32_t>(entry >> 32) & kKeyBits};
  }

  void store(int block) {
    if (!(entry_of(block).load(std::memory_order_acquire) & kStored)) [[unlikely]]
      fill(block, true);
  }

 private:
  // An entry is a range, with a flag above each key.
  static constexpr uint32_t kKeyBits = ~0U >> 1;
  static constexpr uint64_t kMeasured = uint64_t{1} << 31, kStored = uint64_t{1} << 63;

  [[nodiscard]] std::atomic_ref<uint64_t> entry_of(int block) const {
    return std::atomic_ref(reinterpret_cast<uint64_t*>(entries_.data())[block]);
  }
  uint64_t fill(int block, bool store);

  const Image& image_;
  Kernel kernel_;
  int across_;
  Block entries_;
  struct alignas(64) Lock {
    Mutex mutex;
  };
  std::array<Lock, 61> locks_;  // Shared out among the blocks.
};

}  // namespace penumbra::resource
