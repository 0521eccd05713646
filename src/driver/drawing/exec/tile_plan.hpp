// Cuts the tiles of a pass into jobs, so that all threads finish at about the same time.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "exec/tile_lists.hpp"

namespace penumbra::exec {

// Tiles that would keep one thread busy while the others wait go first, cut into pieces with a job each. The rest stay
// in order, since neighbours share vertices and texels.
class TilePlan {
 public:
  struct Piece {
    uint32_t tile;
    Rect part;                          // From the tile's corner.
    std::atomic<uint32_t>* unfinished;  // The tile's pieces; null if this is the whole tile.
  };

  TilePlan() = default;
  // `lists` may be null. Unless it `takes_all`, it leaves out the tiles that have no commands.
  TilePlan(const TileLists* lists, uint32_t tile_count, bool takes_all);

  [[nodiscard]] uint32_t job_count() const { return static_cast<uint32_t>(heavy_pieces_.size()) + light_jobs_; }

  // Calls visit(const Piece&).
  template <class Visit>
  void for_each_piece(uint32_t job, Visit visit) const {
    if (job < heavy_pieces_.size()) return visit(heavy_pieces_[job]);
    const auto start_of = [&](uint64_t number) {
      return light_tiles_.size() * (number - heavy_pieces_.size()) / light_jobs_;
    };
    for (size_t at = start_of(job); at < start_of(job + 1); ++at)
      visit(Piece{light_tiles_[at], raster::kWholeTile, nullptr});
  }

 private:
  void cut(uint32_t tile, uint32_t pieces, std::atomic<uint32_t>& unfinished);

  std::vector<Piece> heavy_pieces_;
  std::vector<std::atomic<uint32_t>> unfinished_;  // For each heavy tile.
  std::vector<uint32_t> light_tiles_;
  uint32_t light_jobs_ = 0;
};

}  // namespace penumbra::exec
