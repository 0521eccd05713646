// The second half of a pass: what each tile has to do, and the jobs that do it.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/memory.hpp"
#include "exec/backlog.hpp"
#include "exec/draw_recorder.hpp"
#include "exec/tile_plan.hpp"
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
    uint64_t number = 0;
    TileLists::Entries entries;
  };

  // `tiles` is in tiles. Without `draws` there are only followers.
  TileWork(std::shared_ptr<DrawRecorder> draws, std::shared_ptr<Gauges> gauges, const Rect& tiles, int layers)
      : draws_(std::move(draws)), gauges_(std::move(gauges)), tiles_(tiles), layers_(layers) {}
  TileWork(const TileWork&) = delete;
  TileWork& operator=(const TileWork&) = delete;
  ~TileWork() { gauges_->geometry_bytes -= geometry_bytes_; }

  // The steps stay where they are returned. Each must go through `run_geometry` before `plan`.
  std::span<Step> add(GeometryJobs jobs);
  // The same in two parts: a place in the order for so many jobs, which any thread may fill later.
  struct Place {
    std::vector<Step>* steps;
    uint64_t first_number;
  };
  Place reserve(size_t most);
  static std::span<Step> fill(Place place, GeometryJobs jobs);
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

  // There are no jobs unless this has succeeded.
  void plan();
  [[nodiscard]] uint32_t job_count() const { return has_put_off_jobs_ ? 1 : plan_.job_count(); }
  void run(uint32_t job);

 private:
  void run_job_of(Step& step);
  void enter(Step& step);
  void draw_piece(const TilePlan::Piece& piece, bool with_followers) const;
  size_t run_geometry_of_round(std::span<Step* const> steps);
  void run_in_rounds();

  std::shared_ptr<DrawRecorder> draws_;
  std::shared_ptr<Gauges> gauges_;
  Rect tiles_;
  int layers_;
  std::deque<std::vector<Step>> groups_;
  std::vector<TileFollower> followers_;
  std::atomic<size_t> geometry_bytes_ = 0;
  std::atomic<bool> has_put_off_jobs_ = false;

  uint64_t step_count_ = 0;
  std::optional<TileLists> lists_;  // Once there is a step.
  TilePlan plan_;
};

}  // namespace penumbra::exec
