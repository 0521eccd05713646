// The second half of a pass: its bins sorted by tile, and a job for each group of tiles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "base/memory.hpp"
#include "base/rect.hpp"
#include "exec/draw_recorder.hpp"
#include "geometry/stage.hpp"
#include "raster/tile.hpp"

namespace penumbra::exec {

// A job that ran out of memory is null.
using GeometryJobs = std::vector<std::unique_ptr<geometry::Job>>;

// Work on a tile that follows its drawing, while it is still in the cache.
using TileFollower = std::function<void(raster::TilePlace place)>;

class TileWork {
 public:
  // `tiles` is in tiles. Without `draws` there are only followers.
  TileWork(std::shared_ptr<DrawRecorder> draws, const Rect& tiles, int layers)
      : draws_(std::move(draws)), tiles_(tiles), layers_(layers) {}

  // The jobs stay where they are returned, and must have run before `sort`.
  GeometryJobs& add(GeometryJobs jobs);
  void add(const raster::PackedClear* clear);
  void add(TileFollower follower) { followers_.push_back(std::move(follower)); }

  [[nodiscard]] bool has_commands() const { return !steps_.empty(); }
  [[nodiscard]] bool has_followers() const { return !followers_.empty(); }
  [[nodiscard]] uint32_t tile_count() const {
    return static_cast<uint32_t>(tiles_.width() * tiles_.height() * layers_);
  }

  // `run` does nothing unless this has succeeded.
  void sort(uint32_t job_count);
  void run(uint32_t job) const;

 private:
  struct Step {
    std::unique_ptr<GeometryJobs> jobs;
    const raster::PackedClear* clear = nullptr;
  };

  template <class Visit>
  void for_each_command(Visit visit) const;
  void share_out(const std::vector<uint64_t>& triangles, uint32_t job_count);

  std::shared_ptr<DrawRecorder> draws_;
  Rect tiles_;
  int layers_;
  std::vector<Step> steps_;
  std::vector<TileFollower> followers_;

  Block commands_;
  std::vector<size_t> command_starts_;  // By tile.
  std::vector<uint32_t> busy_tiles_;
  std::vector<uint32_t> job_starts_;  // Into busy_tiles_.
};

// The tiles that a rectangle of pixels touches.
constexpr Rect tiles_of(const Rect& pixels) {
  return {pixels.x0 / raster::kTileSize, pixels.y0 / raster::kTileSize, resource::tiles_across(pixels.x1),
          resource::tiles_across(pixels.y1)};
}

}  // namespace penumbra::exec
