// The second half of a pass: its bins sorted by tile, and a job for each group of tiles.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/memory.hpp"
#include "exec/backlog.hpp"
#include "exec/draw_recorder.hpp"
#include "geometry/stage.hpp"
#include "raster/tile.hpp"

namespace penumbra::exec {

using GeometryJobs = std::vector<std::unique_ptr<geometry::Job>>;
// Work on a tile that follows its drawing, while it is still in the cache.
using TileFollower = std::function<void(raster::TilePlace place)>;

// Nobody knows how much a geometry job will make before it has run. So while the queue holds too much, jobs are put
// off; the pass then goes in rounds, each of which runs some of them, draws what they made, and frees it.
class TileWork {
 public:
  // A clear, or a geometry job. A job that ran out of memory is null.
  struct Step {
    std::unique_ptr<geometry::Job> job;
    const raster::PackedClear* clear = nullptr;
  };

  // `tiles` is in tiles. Without `draws` there are only followers.
  TileWork(std::shared_ptr<DrawRecorder> draws, std::shared_ptr<Gauges> gauges, const Rect& tiles, int layers)
      : draws_(std::move(draws)), gauges_(std::move(gauges)), tiles_(tiles), layers_(layers) {}
  TileWork(const TileWork&) = delete;
  TileWork& operator=(const TileWork&) = delete;
  ~TileWork() { gauges_->geometry_bytes -= geometry_bytes_; }

  // The steps stay where they are returned. Each must go through `run_geometry` before `sort`.
  std::span<Step> add(GeometryJobs jobs);
  void add(const raster::PackedClear* clear);
  void add(TileFollower follower) { followers_.push_back(std::move(follower)); }

  // From any thread. Counts the job's output, and runs it first unless it has run or is put off.
  void run_geometry(Step& step, bool may_put_off);
  [[nodiscard]] size_t geometry_bytes() const { return geometry_bytes_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool has_put_off_jobs() const { return has_put_off_jobs_; }

  [[nodiscard]] bool has_commands() const { return !groups_.empty(); }
  [[nodiscard]] bool has_followers() const { return !followers_.empty(); }
  [[nodiscard]] uint32_t tile_count() const {
    return static_cast<uint32_t>(tiles_.width() * tiles_.height() * layers_);
  }

  // `run` does nothing unless this has succeeded.
  void sort(uint32_t job_count);
  void run(uint32_t job);

 private:
  template <class Visit>
  void for_each_command(std::span<Step* const> steps, Visit visit) const;
  void sort_steps(std::span<Step* const> steps);
  void share_out(const std::vector<uint64_t>& triangles);
  void draw_tiles(uint32_t job, bool with_followers) const;
  void run_in_rounds();

  std::shared_ptr<DrawRecorder> draws_;
  std::shared_ptr<Gauges> gauges_;
  Rect tiles_;
  int layers_;
  std::vector<std::vector<Step>> groups_;
  std::vector<TileFollower> followers_;
  std::atomic<size_t> geometry_bytes_ = 0;
  std::atomic<bool> has_put_off_jobs_ = false;

  std::vector<Step*> steps_;
  uint32_t job_count_ = 0;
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
