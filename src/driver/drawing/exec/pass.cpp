#include "exec/pass.hpp"

#include <algorithm>
#include <utility>

#include "base/settings.hpp"
#include "base/stats.hpp"
#include "exec/clear.hpp"
#include "exec/expand.hpp"
#include "resource/image_users.hpp"

namespace penumbra::exec {
namespace {

constexpr size_t kMostPassBytes = size_t{48} << 20;
// What a geometry job counts for in the backlog, before it has run.
constexpr size_t kExpectedJobBytes = size_t{128} << 10;
constexpr size_t kBytesOfWaitingJob = 256;
constexpr size_t kMostJobsInTask = 64;

constinit Counter passes_started{"exec: passes"};

}  // namespace

Pass::Pass(Backlog& backlog, std::shared_ptr<const pipeline::Target> target)
    : backlog_(backlog),
      area_{0, 0, target->width, target->height},
      target_(std::move(target)),
      draws_(std::make_shared<DrawRecorder>(target_)),
      planner_(std::make_unique<geometry::Planner>()) {
  for (int index = 0; index < raster::kAttachments; ++index)
    if (resource::Image* image = raster::attachment_of(*target_, index).image.get()) image->tiles().create(*image);
  begin_part();
}

Pass::Pass(Backlog& backlog, const Rect& area) : backlog_(backlog), area_(area) { begin_part(); }

void Pass::begin_part() {
  part_ = {.tiles =
               std::make_shared<TileWork>(draws_, backlog_.gauges(), tiles_of(area_), target_ ? target_->layers : 1)};
}

size_t Pass::bytes() const {
  const size_t own = part_.tiles->geometry_bytes() + part_.other_bytes;
  if (!draws_) return own;
  const BufferReads& buffers = draws_->buffers();
  return own + draws_->bytes() + buffers.orphaned_bytes() + buffers.held_bytes() / kSharedMemoryDivisor;
}

bool Pass::takes(const std::shared_ptr<const pipeline::Target>& target) {
  if (target != target_) {
    if (!target_ || *target != *target_) return false;
    target_ = target;
  }
  return !part_.tiles->has_followers() && bytes() < kMostPassBytes;
}

uint32_t Pass::attachments_of(const resource::Image& image) const {
  uint32_t attachments = 0;
  for (int index = 0; target_ && index < raster::kAttachments; ++index)
    if (const ImagePtr& attached = raster::attachment_of(*target_, index).image)
      attachments |= uint32_t{&attached->whole() == &image.whole()} << index;
  return attachments;
}

bool Pass::uses(const resource::Image& image) const {
  const auto is_it = [&](const ImagePtr& other) { return &other->whole() == &image.whole(); };
  return attachments_of(image) || writes_.has(image) || part_.sampled.contains(&image.whole()) ||
         (part_.tiles->has_followers() && (std::any_of(part_.read.begin(), part_.read.end(), is_it) ||
                                           std::any_of(part_.written.begin(), part_.written.end(), is_it)));
}

bool Pass::uses_any_of(const Writes& writes) const {
  return std::ranges::any_of(writes.images, [&](const ImagePtr& image) { return uses(*image); }) ||
         (draws_ &&
          std::ranges::any_of(writes.buffers, [&](const auto& storage) { return buffers()->holds(*storage); }));
}

bool Pass::changes_any_of(const pipeline::Bindings& bindings) const {
  Writes all = writes_;
  all.images.insert(all.images.end(), part_.written.begin(), part_.written.end());
  for (int index = 0; target_ && index < raster::kAttachments; ++index)
    if (const ImagePtr& image = raster::attachment_of(*target_, index).image) all.images.push_back(image);
  return all.are_named_by(bindings);
}

bool Pass::conflicts_with(const DrawDescription& state, const DrawArguments& arguments) const {
  const Writes own = Writes::of(*state.bindings), others = writes_.without(own);
  const auto is_written = [&](const pipeline::AttributeArray& array) { return writes_.has(*array.buffer); };
  return uses_any_of(own.without(writes_)) || others.are_named_by(*state.bindings) ||
         std::ranges::any_of(state.arrays->arrays, is_written) ||
         (arguments.indices && writes_.has(*arguments.indices));
}

void Pass::add_writes(const pipeline::Bindings& bindings) {
  const Writes added = Writes::of(bindings).without(writes_);
  for (const ImagePtr& image : added.images) start_expanding(backlog_, image, ImageAccess::kWrite);
  backlog_.add_predecessors(added, before_writes_);
  writes_.buffers.insert(writes_.buffers.end(), added.buffers.begin(), added.buffers.end());
  writes_.images.insert(writes_.images.end(), added.images.begin(), added.images.end());
}

// Tiles are drawn in any order, so a part never samples what an earlier command of it writes, or the reverse.
void Pass::read_textures(const pipeline::Bindings& bindings) {
  for (size_t index = 0, count = bindings.textures.size(); index < count + bindings.images.size(); ++index) {
    const pipeline::Texture& texture = index < count ? bindings.textures[index] : bindings.images[index - count];
    for (const ImagePtr& level : texture.levels) {
      const bool is_new = !part_.sampled.contains(&level->whole());
      const uint32_t attachments = attachments_of(*level);
      if (is_new && (attachments & part_.written_attachments)) {
        start_tiles();
        return read_textures(bindings);
      }
      if (!writes_.has(*level)) start_readying(backlog_, texture, level, *target_);
      if (!is_new) continue;
      part_.read.push_back(level);
      part_.sampled.insert(&level->whole());
      part_.sampled_attachments |= attachments;
      part_.other_bytes += bytes_of(*level) / kSharedMemoryDivisor;
    }
  }
}

void Pass::split_before_writing(uint32_t attachments) {
  if ((attachments | part_.written_attachments) & part_.sampled_attachments) start_tiles();
}

void Pass::clear(const Clear& clear) {
  const raster::PackedClear packed = pack_clear(*target_, clear);
  if (!packed.attachments || packed.rect.empty()) return;
  split_before_writing(packed.attachments);
  start_partial_job();
  part_.tiles->add(draws_->arena().copy(packed));
  part_.written_attachments |= packed.attachments;
  const Rect tiles = tiles_of(packed.rect);
  part_.other_bytes +=
      sizeof(TileLists::Entry) * (tiles == tiles_of(area_) ? 1 : tiles.width() * tiles.height() * target_->layers);
}

void Pass::draw(const DrawDescription& state, const DrawArguments& arguments) {
  const geometry::Draw* draw = draws_->record(state, arguments);
  if (!draw) return;
  split_before_writing(draws_->written_attachments());
  if (state.bindings->has_writes()) add_writes(*state.bindings);
  if (state.bindings != part_.bindings) {
    read_textures(*state.bindings);
    part_.bindings = state.bindings;
  }
  part_.written_attachments |= draws_->written_attachments();
  part_.geometry_reads_textures |= draws_->geometry_reads_textures();
  if (arguments.results) return run_geometry_now(*draw, *state.bindings, *arguments.results);
  if (arguments.indirect) return start_indirect(draws_->record_indirect(*draw, *arguments.indirect));
  try {
    plan(*draw, *state.bindings);
  } catch (...) {
    planner_ = std::make_unique<geometry::Planner>();  // It was left in the middle of the draw.
    throw;
  }
}

void Pass::plan(const geometry::Draw& draw, const pipeline::Bindings& bindings) {
  planner_->add(&draw);
  GeometryJobs jobs;
  while (std::unique_ptr<geometry::Job> job = planner_->take_full_job()) {
    jobs.push_back(std::move(job));
    if (jobs.size() < kMostJobsInTask) continue;
    start_geometry(std::exchange(jobs, {}));
    split_if_large(bindings);
  }
  if (!jobs.empty()) start_geometry(std::move(jobs));
}

void Pass::start_indirect(IndirectDraws& draws) {
  start_partial_job();
  const auto run = [&draws, place = part_.tiles->reserve(kMostIndirectJobs), tiles = part_.tiles](uint32_t) {
    const std::span<TileWork::Step> steps = TileWork::fill(place, draws.plan());
    parallel_for(static_cast<uint32_t>(steps.size()), [&](uint32_t index) { tiles->run_geometry(steps[index], true); });
  };
  part_.geometry.emplace_back();
  part_.geometry.back() = backlog_.start({.job = run, .after = geometry_predecessors(), .bytes = kExpectedJobBytes});
  backlog_.throttle();
}

// In the middle of a draw.
void Pass::split_if_large(const pipeline::Bindings& bindings) {
  if (part_.tiles->geometry_bytes() + part_.geometry.size() * kMostJobsInTask * kBytesOfWaitingJob < kMostPassBytes)
    return;
  start_part();
  read_textures(bindings);
  part_.written_attachments = draws_->written_attachments();
  part_.geometry_reads_textures = draws_->geometry_reads_textures();
}

std::vector<TaskPtr> Pass::geometry_predecessors() const {
  std::vector<TaskPtr> writers = draws_->buffers().writers();
  writers.insert(writers.end(), before_writes_.begin(), before_writes_.end());
  if (part_.geometry_reads_textures)
    for (const ImagePtr& image : part_.read) image->users().add_predecessors(false, writers);
  return writers;
}

void Pass::run_geometry_now(const geometry::Draw& draw, const pipeline::Bindings& bindings,
                            pipeline::DrawResults& results) {
  start_partial_job();
  for (const TaskPtr& writer : geometry_predecessors()) backlog_.finish(writer);
  writes_.outdate_buffers();
  geometry::run_now(draw, results, [&](GeometryJobs jobs) {
    std::erase_if(jobs, [](const std::unique_ptr<geometry::Job>& job) { return job->batches().empty(); });
    if (jobs.empty()) return;
    for (TileWork::Step& step : part_.tiles->add(std::move(jobs))) part_.tiles->run_geometry(step, false);
    split_if_large(bindings);
  });
}

void Pass::start_geometry(GeometryJobs jobs) {
  const auto count = static_cast<uint32_t>(jobs.size());
  part_.geometry.emplace_back();
  const std::span<TileWork::Step> waiting = part_.tiles->add(std::move(jobs));
  const auto run = [waiting, tiles = part_.tiles](uint32_t index) { tiles->run_geometry(waiting[index], true); };
  try {
    part_.geometry.back() = backlog_.start(
        {.count = count, .job = run, .after = geometry_predecessors(), .bytes = count * kExpectedJobBytes});
  } catch (...) {
    for (TileWork::Step& step : waiting) step.job = nullptr;
    throw;
  }
  backlog_.throttle();
}

void Pass::start_partial_job() {
  std::unique_ptr<geometry::Job> job = planner_ ? planner_->take_partial_job() : nullptr;
  if (!job) return;
  GeometryJobs jobs;
  jobs.push_back(std::move(job));
  start_geometry(std::move(jobs));
}

void Pass::finish_geometry() {
  start_partial_job();
  for (const TaskPtr& task : part_.geometry) backlog_.finish(task);
  part_.geometry.clear();
  // Jobs that were put off run with their tiles, as may those of earlier parts.
  backlog_.finish(part_.tiles->has_put_off_jobs() ? start_part() : last_tiles_);
}

bool Pass::takes(const TileTransfer& transfer) const {
  return settings().shortcuts && area_.contains(transfer.rect) && (!target_ || target_->layers == 1) &&
         !(transfer.destination && part_.sampled.contains(&transfer.destination->whole())) && writes_.images.empty();
}

void Pass::follow(TileTransfer transfer) {
  transfer.source->tiles().create(*transfer.source);
  part_.read.push_back(std::move(transfer.source));
  if (transfer.destination) {
    transfer.destination->tiles().create(*transfer.destination);
    part_.other_bytes += bytes_of(*transfer.destination) / kSharedMemoryDivisor;
    part_.written.push_back(std::move(transfer.destination));
  }
  part_.tiles->add(std::move(transfer.run));
}

TaskPtr Pass::start_tiles() {
  start_partial_job();
  return start_part();
}

TaskPtr Pass::start_part() {
  const size_t held_bytes = bytes();
  Part part = part_;
  begin_part();
  if (!part.tiles->has_commands() && !part.tiles->has_followers()) return last_tiles_;
  passes_started.add();
  for (int index = 0; target_ && index < raster::kAttachments; ++index)
    if (const ImagePtr& image = raster::attachment_of(*target_, index).image) part.written.push_back(image);

  const auto plan = [tiles = part.tiles, writes = writes_](uint32_t) {
    writes.outdate_buffers();
    tiles->plan();
  };
  const TaskPtr planned = backlog_.start({.job = plan, .after = std::move(part.geometry)});
  last_tiles_ = backlog_.start({.late_count = [tiles = part.tiles.get()] { return tiles->job_count(); },
                                .job = [tiles = part.tiles](uint32_t job) { tiles->run(job); },
                                .after = {planned, last_tiles_},
                                .read = std::move(part.read),
                                .written = std::move(part.written),
                                .leaves_tile_states = true,
                                .bytes = held_bytes,
                                .buffers = {draws_, buffers()},
                                .by_shaders = writes_});
  backlog_.throttle();
  return last_tiles_;
}

}  // namespace penumbra::exec
