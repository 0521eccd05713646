#include "resource/depth_blocks.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

#include "base/stats.hpp"

namespace penumbra::resource {
namespace {

constinit Counter tiles_measured{"shadow maps: tiles measured"};
constinit Counter blocks_written{"shadow maps: blocks written when sampled"};

constexpr uint64_t kStored = uint64_t{DepthBlocks::kFlag} << 32;

// As a cell holds it.
struct FlaggedRange {
  uint32_t lowest, highest;

  [[nodiscard]] FlaggedRange with(FlaggedRange other) const {
    constexpr uint32_t kKey = ~DepthBlocks::kFlag;
    return {std::min(lowest, other.lowest),
            std::max(highest & kKey, other.highest & kKey) | (highest & other.highest & ~kKey)};
  }
};

}  // namespace

template <class Work>
void DepthBlocks::Once::run(Work work) {
  State seen = state_.load(std::memory_order_acquire);
  if (seen == kNew && state_.compare_exchange_strong(seen, kBusy)) {
    work();
    return state_.store(kDone, std::memory_order_release);
  }
  while (state_.load(std::memory_order_acquire) != kDone) std::this_thread::yield();
}

DepthBlocks::DepthBlocks(const Image& image, Routines routines)
    : image_(image),
      routines_(routines),
      tiles_across_(tiles_across(image.width())),
      tiles_down_(tiles_across(image.height())),
      cells_(sizeof(uint64_t) * cells_across() * kCellsAcrossTile * tiles_down_),
      ranges_(sizeof(BlockRanges) * tiles_across_ * tiles_down_),
      progress_(static_cast<size_t>(tiles_across_) * tiles_down_) {
  // A Block of zeros this large would be fresh pages, which every frame would fault in again.
  std::memset(cells_.data(), 0, cells_.size());
}

const BlockRanges& DepthBlocks::ranges_of(int tile_x, int tile_y) {
  if (image_.tiles().state(tile_x, tile_y, 0).kind == TileState::Kind::kMeasured)
    return image_.tiles().block_ranges(tile_x, tile_y, 0);
  BlockRanges& ranges = reinterpret_cast<BlockRanges*>(ranges_.data())[tile_y * tiles_across_ + tile_x];
  progress(tile_x, tile_y).ranges.run([&] { routines_.measure_tile(image_, tile_x, tile_y, ranges); });
  return ranges;
}

void DepthBlocks::fill_cells(int tile_x, int tile_y) {
  // The tile's blocks, and one more row and column. Past the image's edge lies nothing that a kernel asks for.
  constexpr int kSide = kDepthBlocksAcrossTile;
  std::array<std::array<FlaggedRange, kSide + 1>, kSide + 1> blocks;
  for (const int up : {0, 1})
    for (const int right : {0, 1}) {
      const int from_x = std::min(tile_x + right, tiles_across_ - 1), from_y = std::min(tile_y + up, tiles_down_ - 1);
      const BlockRanges& ranges = ranges_of(from_x, from_y);
      const uint32_t stored = image_.tiles().state(from_x, from_y, 0).is_in_memory() ? kFlag : 0;
      for (int y = 0; y < (up ? 1 : kSide); ++y)
        for (int x = 0; x < (right ? 1 : kSide); ++x)
          blocks[up * kSide + y][right * kSide + x] = {ranges.lowest.bits[y * kSide + x] | kFlag,
                                                       ranges.highest.bits[y * kSide + x] | stored};
    }
  for (int y = 0; y < kCellsAcrossTile; ++y) {
    std::array<FlaggedRange, kSide + 1> row;
    for (int x = 0; x <= kSide; ++x) row[x] = blocks[y / 2][x].with(blocks[(y + 1) / 2][x]);
    for (int x = 0; x < kCellsAcrossTile; ++x)
      cell(tile_x * kCellsAcrossTile + x, tile_y * kCellsAcrossTile + y)
          .store(std::bit_cast<uint64_t>(row[x / 2].with(row[(x + 1) / 2])), std::memory_order_relaxed);
  }
  tiles_measured.add();
}

void DepthBlocks::measure_cell(int x, int y) {
  const int tile_x = x / kCellsAcrossTile, tile_y = y / kCellsAcrossTile;
  progress(tile_x, tile_y).cells.run([&] { fill_cells(tile_x, tile_y); });
}

void DepthBlocks::store_row(int y, int first, int last) {
  constexpr int kSide = kDepthBlocksAcrossTile;
  for (int x = first; x <= last; ++x) {
    if (image_.tiles().state(x / kSide, y / kSide, 0).is_in_memory()) continue;
    progress(x / kSide, y / kSide).blocks[y % kSide * kSide + x % kSide].run([&] {
      routines_.store_block(image_, x, y);
      blocks_written.add();
    });
  }
}

// Measuring a cell may take its flag away again, which only costs another call.
void DepthBlocks::store(int x0, int y0, int x1, int y1) {
  constexpr int kMostBlocksWorthChecking = 36;
  const bool is_one_cell = x1 - x0 <= 1 && y1 - y0 <= 1;
  if (!is_one_cell && is_all_stored_.load(std::memory_order_acquire)) return;
  if ((x1 - x0 + 1) * (y1 - y0 + 1) <= kMostBlocksWorthChecking) {
    for (int y = y0; y <= y1; ++y) store_row(y, x0, x1);
    if (is_one_cell) cell(x0 + x1, y0 + y1).fetch_or(kStored, std::memory_order_release);
    return;
  }
  // Threads that get here share the rows out, and then each makes sure of them all.
  const int last = (image_.width() - 1) / kDepthBlockSize, rows = (image_.height() - 1) / kDepthBlockSize + 1;
  for (int y = next_row_to_store_++; y < rows; y = next_row_to_store_++) store_row(y, 0, last);
  for (int y = 0; y < rows; ++y) store_row(y, 0, last);
  is_all_stored_.store(true, std::memory_order_release);
}

}  // namespace penumbra::resource
