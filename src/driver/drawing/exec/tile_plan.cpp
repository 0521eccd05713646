#include "exec/tile_plan.hpp"

#include <algorithm>
#include <bit>

#include "base/settings.hpp"
#include "base/stats.hpp"

namespace penumbra::exec {
namespace {

constinit Counter tiles_cut{"exec: tiles cut into pieces"};

// Work is counted in triangles. What a tile's pixels will cost is not known, so this is a cheap shader's.
constexpr uint64_t kWorkOfPixels = 256;
// Less takes no longer than handing it to another thread.
constexpr uint64_t kLeastWorkInPiece = 64;
constexpr uint32_t kLightJobsPerThread = 128;
constexpr uint32_t kMostPiecesAcross = raster::kTileSize / raster::kPartWidth;
constexpr uint32_t kMostPieces = kMostPiecesAcross * raster::kTileSize / raster::kPartHeight;

}  // namespace

TilePlan::TilePlan(const TileLists* lists, uint32_t tile_count, bool takes_all) {
  const auto work_of = [&](uint32_t tile) {
    return lists && lists->triangles(tile) ? lists->triangles(tile) + kWorkOfPixels : 0;
  };
  uint64_t total = 0;
  for (uint32_t tile = 0; tile < tile_count; ++tile) total += work_of(tile);
  const uint64_t threads = settings().planned_threads;
  const uint64_t most_usual = std::max(total / (8 * threads), kLeastWorkInPiece);
  std::vector<uint32_t> heavy;
  light_tiles_.reserve(tile_count);
  for (uint32_t tile = 0; tile < tile_count; ++tile)
    if (takes_all || (lists && lists->has_commands(tile)))
      (work_of(tile) > most_usual ? heavy : light_tiles_).push_back(tile);
  light_jobs_ = static_cast<uint32_t>(std::min(light_tiles_.size(), kLightJobsPerThread * threads));

  // Each piece repeats some of its tile's work, which pays only as far as threads would otherwise be idle.
  const uint64_t most_in_piece = std::max(total / (threads * std::min<uint64_t>(threads, 4)), kLeastWorkInPiece);
  std::ranges::sort(heavy, std::greater(), work_of);
  unfinished_ = std::vector<std::atomic<uint32_t>>(heavy.size());
  for (size_t at = 0; at < heavy.size(); ++at) {
    const uint64_t wanted = lists->has_boxes() ? (work_of(heavy[at]) + most_in_piece - 1) / most_in_piece : 1;
    cut(heavy[at], std::bit_ceil(static_cast<uint32_t>(std::min<uint64_t>(wanted, kMostPieces))), unfinished_[at]);
  }
}

// As nearly square as may be, so that few triangles cross from one into another.
void TilePlan::cut(uint32_t tile, uint32_t pieces, std::atomic<uint32_t>& unfinished) {
  unfinished = pieces;
  tiles_cut.add(pieces > 1);
  const int across = static_cast<int>(std::min(1U << std::countr_zero(pieces) / 2, kMostPiecesAcross));
  const int width = raster::kTileSize / across, height = raster::kTileSize * across / static_cast<int>(pieces);
  for (int y = 0; y < raster::kTileSize; y += height)
    for (int x = 0; x < raster::kTileSize; x += width)
      heavy_pieces_.push_back({tile, {x, y, x + width, y + height}, pieces > 1 ? &unfinished : nullptr});
}

}  // namespace penumbra::exec
