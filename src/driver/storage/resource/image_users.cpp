#include "resource/image_users.hpp"

namespace penumbra::resource {

void ImageUsers::add_predecessors(bool for_writing, std::vector<TaskPtr>& tasks) const {
  const std::lock_guard lock(mutex_);
  if (!is_done(writer_)) tasks.push_back(writer_);
  if (!for_writing) return;
  for (const TaskPtr& reader : readers_)
    if (!is_done(reader)) tasks.push_back(reader);
}

void ImageUsers::add_reader(const TaskPtr& task) {
  const std::lock_guard lock(mutex_);
  std::erase_if(readers_, is_done);
  readers_.push_back(task);
}

void ImageUsers::set_writer(const TaskPtr& task, bool leaves_tile_states) {
  const std::lock_guard lock(mutex_);
  writer_ = task;
  ++write_count_;
  readers_.clear();
  depth_blocks_ = nullptr;
  has_tile_states_ = leaves_tile_states;
  has_stale_margins_ = true;
}

bool ImageUsers::has_stale_margins() const {
  const std::lock_guard lock(mutex_);
  return has_stale_margins_;
}

void ImageUsers::set_margins_stale(bool stale) {
  const std::lock_guard lock(mutex_);
  has_stale_margins_ = stale;
}

bool ImageUsers::has_tile_states() const {
  const std::lock_guard lock(mutex_);
  return has_tile_states_;
}

std::shared_ptr<DepthBlocks> ImageUsers::depth_blocks(const Image& image, DepthBlocks::Routines routines) {
  const std::lock_guard lock(mutex_);
  if (has_tile_states_ && !depth_blocks_) depth_blocks_ = std::make_shared<DepthBlocks>(image, routines);
  if (depth_blocks_) image.tiles().is_shadow_map.store(true, std::memory_order_relaxed);
  return depth_blocks_;
}

uint64_t ImageUsers::write_count() const {
  const std::lock_guard lock(mutex_);
  return write_count_;
}

}  // namespace penumbra::resource
