#include "exec/tile_work.hpp"

#include <algorithm>
#include <numeric>

#include "base/settings.hpp"
#include "base/stats.hpp"

namespace penumbra::exec {
namespace {

constinit Counter sorting_time{"time: sorting bins (ns)"};
constinit Counter drawing_time{"time: drawing tiles (ns)"};
constinit Counter following_time{"time: resolving and reading tiles (ns)"};

}  // namespace

GeometryJobs& TileWork::add(GeometryJobs jobs) {
  return *steps_.emplace_back(Step{.jobs = std::make_unique<GeometryJobs>(std::move(jobs))}).jobs;
}

void TileWork::add(const raster::PackedClear* clear) { steps_.push_back({.clear = clear}); }

// Calls visit(tile, command) in the order of drawing.
template <class Visit>
void TileWork::for_each_command(Visit visit) const {
  for (const Step& step : steps_) {
    if (step.clear) {
      const Rect cleared = tiles_of(step.clear->rect);
      for (int layer = 0; layer < layers_; ++layer)
        for (int y = cleared.y0; y < cleared.y1; ++y)
          for (int x = cleared.x0; x < cleared.x1; ++x)
            visit((layer * tiles_.y1 + y) * tiles_.x1 + x, raster::TileCommand{.clear = step.clear});
      continue;
    }
    for (const std::unique_ptr<geometry::Job>& job : *step.jobs) {
      if (!job) continue;
      for (const geometry::Batch& batch : job->batches())
        for (const geometry::Bin& bin : batch.bins) visit(bin.tile, raster::TileCommand{&batch, &bin});
    }
  }
}

void TileWork::sort(uint32_t job_count) {
  const ScopedTimer timer(sorting_time);
  std::vector<uint64_t> triangles(tile_count());
  command_starts_.assign(size_t{tile_count()} + 2, 0);
  for_each_command([&](size_t tile, const raster::TileCommand& command) {
    ++command_starts_[tile + 2];
    if (command.bin) triangles[tile] += command.bin->count;
  });
  std::partial_sum(command_starts_.begin(), command_starts_.end(), command_starts_.begin());
  commands_ = Block(command_starts_.back() * sizeof(raster::TileCommand));
  auto* commands = reinterpret_cast<raster::TileCommand*>(commands_.data());
  for_each_command(
      [&](size_t tile, const raster::TileCommand& command) { commands[command_starts_[tile + 1]++] = command; });
  share_out(triangles, job_count);
}

// Tiles that would keep one thread busy while the others wait go first, in jobs of their own. The rest stay in order,
// since neighbours share vertices and texels.
void TileWork::share_out(const std::vector<uint64_t>& triangles, uint32_t job_count) {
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

void TileWork::run(uint32_t job) const {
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
    for (const TileFollower& follower : followers_) {
      const ScopedTimer timer(following_time);
      follower(place);
    }
  }
}

}  // namespace penumbra::exec
