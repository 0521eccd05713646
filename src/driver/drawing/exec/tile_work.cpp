#include "exec/tile_work.hpp"

#include <algorithm>
#include <numeric>

#include "base/settings.hpp"
#include "base/stats.hpp"

namespace penumbra::exec {
namespace {

// Together they keep the promise of 64 MB of queued work.
constexpr size_t kMostGeometryBytes = size_t{48} << 20;
constexpr size_t kGeometryBytesInRound = size_t{12} << 20;

constinit Counter passes_in_rounds{"exec: passes drawn in rounds"};
constinit Counter geometry_time{"time: geometry (ns)"};
constinit Counter sorting_time{"time: sorting bins (ns)"};
constinit Counter drawing_time{"time: drawing tiles (ns)"};
constinit Counter following_time{"time: resolving and reading tiles (ns)"};

}  // namespace

std::span<TileWork::Step> TileWork::add(GeometryJobs jobs) {
  std::vector<Step>& steps = groups_.emplace_back(jobs.size());
  for (size_t index = 0; index < jobs.size(); ++index) steps[index].job = std::move(jobs[index]);
  return steps;
}

void TileWork::add(const raster::PackedClear* clear) { groups_.emplace_back(1).front().clear = clear; }

void TileWork::run_geometry(Step& step, bool may_put_off) {
  if (may_put_off && gauges_->geometry_bytes.load(std::memory_order_relaxed) > kMostGeometryBytes) {
    has_put_off_jobs_ = true;
    return;
  }
  std::unique_ptr<geometry::Job> job = std::move(step.job);
  if (!job->has_run()) {
    const ScopedTimer timer(geometry_time);
    job->run();
  }
  geometry_bytes_ += job->bytes();
  gauges_->geometry_bytes += job->bytes();
  step.job = std::move(job);
}

// Calls visit(tile, command) in the order of drawing.
template <class Visit>
void TileWork::for_each_command(std::span<Step* const> steps, Visit visit) const {
  for (const Step* step : steps) {
    if (step->clear) {
      const Rect cleared = tiles_of(step->clear->rect);
      for (int layer = 0; layer < layers_; ++layer)
        for (int y = cleared.y0; y < cleared.y1; ++y)
          for (int x = cleared.x0; x < cleared.x1; ++x)
            visit((layer * tiles_.y1 + y) * tiles_.x1 + x, raster::TileCommand{.clear = step->clear});
    } else if (step->job) {
      for (const geometry::Batch& batch : step->job->batches())
        for (const geometry::Bin& bin : batch.bins) visit(bin.tile, raster::TileCommand{&batch, &bin});
    }
  }
}

void TileWork::sort(uint32_t job_count) {
  for (std::vector<Step>& group : groups_)
    for (Step& step : group) steps_.push_back(&step);
  job_count_ = job_count;
  if (!has_put_off_jobs_) sort_steps(steps_);
}

void TileWork::run(uint32_t job) {
  if (!has_put_off_jobs_) return draw_tiles(job, true);
  if (job == 0 && job_count_ > 0) run_in_rounds();
}

void TileWork::run_in_rounds() {
  passes_in_rounds.add();
  const auto bytes_of = [](const Step* step) { return step->job && step->job->has_run() ? step->job->bytes() : 0; };
  for (std::span<Step*> left = steps_; !left.empty();) {
    size_t count = 0;
    for (size_t bytes = 0; count < left.size() && bytes < kGeometryBytesInRound;) {
      const std::span<Step*> wave = left.subspan(count, std::min<size_t>(left.size() - count, 4 * settings().threads));
      parallel_for(static_cast<uint32_t>(wave.size()), [&](uint32_t index) {
        if (wave[index]->job && !wave[index]->job->has_run()) run_geometry(*wave[index], false);
      });
      for (const Step* step : wave) bytes += bytes_of(step);
      count += wave.size();
    }
    sort_steps(left.first(count));
    parallel_for(job_count_, [&](uint32_t job) { draw_tiles(job, count == left.size()); });
    for (Step* step : left.first(count)) {
      geometry_bytes_ -= bytes_of(step);
      gauges_->geometry_bytes -= bytes_of(step);
      step->job = nullptr;
    }
    left = left.subspan(count);
  }
}

void TileWork::sort_steps(std::span<Step* const> steps) {
  const ScopedTimer timer(sorting_time);
  std::vector<uint64_t> triangles(tile_count());
  command_starts_.assign(size_t{tile_count()} + 2, 0);
  for_each_command(steps, [&](size_t tile, const raster::TileCommand& command) {
    ++command_starts_[tile + 2];
    if (command.bin) triangles[tile] += command.bin->count;
  });
  std::partial_sum(command_starts_.begin(), command_starts_.end(), command_starts_.begin());
  commands_ = Block(command_starts_.back() * sizeof(raster::TileCommand));
  auto* commands = reinterpret_cast<raster::TileCommand*>(commands_.data());
  for_each_command(
      steps, [&](size_t tile, const raster::TileCommand& command) { commands[command_starts_[tile + 1]++] = command; });
  share_out(triangles);
}

// Tiles that would keep one thread busy while the others wait go first, in jobs of their own. The rest stay in order,
// since neighbours share vertices and texels.
void TileWork::share_out(const std::vector<uint64_t>& triangles) {
  const uint32_t job_count = job_count_;
  busy_tiles_.clear();
  const uint64_t most_usual = std::reduce(triangles.begin(), triangles.end()) / (uint64_t{8} * settings().threads);
  for (uint32_t tile = 0; tile < tile_count(); ++tile)
    if (triangles[tile] > most_usual) busy_tiles_.push_back(tile);
  std::sort(busy_tiles_.begin(), busy_tiles_.end(),
            [&](uint32_t a, uint32_t b) { return triangles[a] > triangles[b]; });
  const uint64_t alone = std::min<uint64_t>(busy_tiles_.size(), job_count - 1);
  for (uint32_t tile = 0; tile < tile_count(); ++tile)
    if (triangles[tile] <= most_usual && (has_followers() || command_starts_[tile + 1] > command_starts_[tile]))
      busy_tiles_.push_back(tile);

  std::vector<uint32_t> starts(job_count + 1);
  for (uint64_t job = 0; job <= job_count; ++job)
    starts[job] = static_cast<uint32_t>(
        job <= alone ? job : alone + (busy_tiles_.size() - alone) * (job - alone) / (job_count - alone));
  job_starts_ = std::move(starts);
}

void TileWork::draw_tiles(uint32_t job, bool with_followers) const {
  if (job_starts_.empty()) return;
  const auto* commands = reinterpret_cast<const raster::TileCommand*>(commands_.data());
  for (uint32_t at = job_starts_[job]; at < job_starts_[job + 1]; ++at) {
    const uint32_t tile = busy_tiles_[at];
    const int row = static_cast<int>(tile) / tiles_.width();
    const raster::TilePlace place{tiles_.x0 + static_cast<int>(tile) % tiles_.width(),
                                  tiles_.y0 + row % tiles_.height(), row / tiles_.height()};
    if (command_starts_[tile + 1] > command_starts_[tile]) {
      const ScopedTimer timer(drawing_time);
      raster::tile_kernels().draw(draws_->target(), place,
                                  {commands + command_starts_[tile], commands + command_starts_[tile + 1]});
    }
    if (!with_followers) continue;
    for (const TileFollower& follower : followers_) {
      const ScopedTimer timer(following_time);
      follower(place);
    }
  }
}

}  // namespace penumbra::exec
