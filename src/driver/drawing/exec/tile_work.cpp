#include "exec/tile_work.hpp"

#include <algorithm>
#include <utility>

#include "base/settings.hpp"
#include "base/stats.hpp"

namespace penumbra::exec {
namespace {

// Together they keep the promise of 64 MB of queued work.
constexpr size_t kMostGeometryBytes = size_t{48} << 20;
constexpr size_t kGeometryBytesInRound = size_t{12} << 20;

constinit Counter passes_in_rounds{"exec: passes drawn in rounds"};
constinit Counter geometry_time{"time: geometry (ns)"};
constinit Counter planning_time{"time: planning the jobs of tiles (ns)"};
constinit Counter drawing_time{"time: drawing tiles (ns)"};
constinit Counter following_time{"time: resolving and reading tiles (ns)"};

size_t bytes_of(const TileWork::Step& step) {
  if (!step.job || !step.job->has_run()) return 0;
  size_t bytes = step.job->bytes();
  for (const geometry::Batch& batch : step.job->batches()) bytes += batch.bins.size() * sizeof(TileLists::Entry);
  return bytes;
}

}  // namespace

TileWork::Place TileWork::reserve(size_t most) {
  if (!lists_) lists_.emplace(tiles_.x1, tiles_.y1, layers_);
  return {&groups_.emplace_back(), std::exchange(step_count_, step_count_ + most)};
}

std::span<TileWork::Step> TileWork::fill(Place place, GeometryJobs jobs) {
  place.steps->reserve(jobs.size());
  for (std::unique_ptr<geometry::Job>& job : jobs)
    place.steps->push_back({.job = std::move(job), .number = place.first_number++});
  return *place.steps;
}

std::span<TileWork::Step> TileWork::add(GeometryJobs jobs) {
  const Place place = reserve(jobs.size());
  return fill(place, std::move(jobs));
}

void TileWork::add(const raster::PackedClear* clear) {
  Step& step = add(GeometryJobs(1)).front();
  step.clear = clear;
  enter(step);
}

void TileWork::run_geometry(Step& step, bool may_put_off) {
  if (may_put_off && gauges_->geometry_bytes.load(std::memory_order_relaxed) > kMostGeometryBytes) {
    has_put_off_jobs_ = true;
    return;
  }
  run_job_of(step);
  enter(step);
}

void TileWork::run_job_of(Step& step) {
  std::unique_ptr<geometry::Job> job = std::move(step.job);
  if (!job->has_run()) {
    const ScopedTimer timer(geometry_time);
    job->run();
  }
  step.job = std::move(job);
  geometry_bytes_ += bytes_of(step);
  gauges_->geometry_bytes += bytes_of(step);
}

void TileWork::enter(Step& step) {
  if (step.clear) step.entries = lists_->enter(step.number, *step.clear);
  if (step.job) step.entries = lists_->enter(step.number, step.job->batches());
}

void TileWork::plan() {
  const ScopedTimer timer(planning_time);
  if (!has_put_off_jobs_) plan_ = TilePlan(lists_ ? &*lists_ : nullptr, tile_count(), has_followers());
}

void TileWork::run(uint32_t job) {
  if (has_put_off_jobs_) return run_in_rounds();
  plan_.for_each_piece(job, [&](const TilePlan::Piece& piece) { draw_piece(piece, true); });
}

// Returns how many of the first steps are ready. Once the round is full, threads start no further job, so that its
// memory grows with their number by no more than a job each.
size_t TileWork::run_geometry_of_round(std::span<Step* const> steps) {
  const auto is_waiting = [](const Step* step) { return step->job && !step->job->has_run(); };
  std::atomic<size_t> bytes = 0;
  size_t count = 0;
  while (count < steps.size() && bytes < kGeometryBytesInRound) {
    const auto wave = steps.subspan(count, std::min<size_t>(steps.size() - count, 4 * settings().planned_threads));
    parallel_for(static_cast<uint32_t>(wave.size()), [&](uint32_t index) {
      if (is_waiting(wave[index]) && (index == 0 || bytes < kGeometryBytesInRound)) run_job_of(*wave[index]);
      bytes += bytes_of(*wave[index]);
    });
    count += std::ranges::find_if(wave, is_waiting) - wave.begin();
  }
  return count;
}

void TileWork::run_in_rounds() {
  passes_in_rounds.add();
  std::vector<Step*> steps;
  for (std::vector<Step>& group : groups_)
    for (Step& step : group) steps.push_back(&step);
  for (std::span<Step*> left = steps; !left.empty();) {
    const size_t count = run_geometry_of_round(left);
    lists_->forget_all();
    for (Step* step : left.first(count))
      if (step->clear) enter(*step);
    parallel_for(static_cast<uint32_t>(count), [&](uint32_t index) {
      if (!left[index]->clear) enter(*left[index]);
    });
    const bool is_last = count == left.size();
    const TilePlan plan(&*lists_, tile_count(), is_last && has_followers());
    parallel_for(plan.job_count(), [&](uint32_t job) {
      plan.for_each_piece(job, [&](const TilePlan::Piece& piece) { draw_piece(piece, is_last); });
    });
    for (Step* step : left.first(count)) {
      geometry_bytes_ -= bytes_of(*step);
      gauges_->geometry_bytes -= bytes_of(*step);
      *step = {};
    }
    left = left.subspan(count);
  }
}

void TileWork::draw_piece(const TilePlan::Piece& piece, bool with_followers) const {
  const int row = static_cast<int>(piece.tile) / tiles_.width();
  const raster::TilePlace place{tiles_.x0 + static_cast<int>(piece.tile) % tiles_.width(),
                                tiles_.y0 + row % tiles_.height(), row / tiles_.height()};
  if (lists_ && lists_->has_commands(piece.tile)) {
    const ScopedTimer timer(drawing_time);
    raster::tile_kernels().draw(draws_->target(), place, piece.part, lists_->commands(piece.tile));
  }
  if (piece.unfinished) {
    if (--*piece.unfinished > 0) return;
    raster::tile_kernels().join_parts(draws_->target(), place);
  }
  if (!with_followers) return;
  for (const TileFollower& follower : followers_) {
    const ScopedTimer timer(following_time);
    follower(place);
  }
}

}  // namespace penumbra::exec
