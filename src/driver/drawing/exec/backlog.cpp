#include "exec/backlog.hpp"

#include <algorithm>
#include <mutex>
#include <new>
#include <utility>

#include "base/fork.hpp"
#include "base/settings.hpp"
#include "ir/call.hpp"
#include "resource/image_tiles.hpp"
#include "resource/image_users.hpp"

namespace penumbra::exec {
namespace {

constexpr size_t kMostBytesInFlight = size_t{64} << 20;
constexpr size_t kMostTasksPerThread = 32;

// Contexts share images: between finding a task's predecessors and joining them, no other task may join.
constinit Mutex ordering_mutex;

}  // namespace

TaskPtr Backlog::start(Work work) {
  work.job = [job = std::move(work.job), gauges = gauges_](uint32_t index) {
    try {
      if (!gauges->is_lost.load(std::memory_order_relaxed)) job(index);
    } catch (const ir::EndlessLoop&) {
      gauges->is_lost = true;
      throw;
    }
  };
  if (!work.late_count) work.late_count = [count = work.count] { return count; };
  add_predecessors(work.by_shaders, work.after);
  work.written.insert(work.written.end(), work.by_shaders.images.begin(), work.by_shaders.images.end());
  for (const ImagePtr& image : work.written) work.bytes += bytes_of(*image) / kSharedMemoryDivisor;
  Entry& entry = entries_.emplace_back(nullptr, work.bytes, std::move(work.buffers), std::move(work.read),
                                       std::move(work.written));
  bytes_ += entry.bytes;
  if (entry.read.empty() && entry.written.empty() && work.by_shaders.empty())
    return entry.task = submit(std::move(work.late_count), std::move(work.job), work.after);

  const std::lock_guard lock(ordering_mutex);
  for (const ImagePtr& image : entry.read) image->users().add_predecessors(false, work.after);
  for (const ImagePtr& image : entry.written) image->users().add_predecessors(true, work.after);
  entry.task = submit(std::move(work.late_count), std::move(work.job), work.after);
  for (const ImagePtr& image : entry.written)
    image->users().set_writer(entry.task, work.leaves_tile_states && image->tiles().exist());
  for (const auto& storage : work.by_shaders.buffers) storage->set_writer(entry.task);
  for (const ImagePtr& image : entry.read) image->users().add_reader(entry.task);
  return entry.task;
}

void Backlog::add_predecessors(const Writes& writes, std::vector<TaskPtr>& tasks) const {
  for (const ImagePtr& image : writes.images) image->users().add_predecessors(true, tasks);
  if (writes.buffers.empty()) return;
  tasks.insert(tasks.end(), followed_.begin(), followed_.end());
  for (const auto& storage : writes.buffers) tasks.push_back(storage->writer());
  for (const Entry& entry : entries_) {
    const auto is_held = [&](const auto& storage) { return entry.buffers->holds(*storage); };
    if (entry.buffers && std::ranges::any_of(writes.buffers, is_held)) tasks.push_back(entry.task);
  }
}

void Backlog::follow(const TaskPtr& task) {
  std::erase_if(followed_, is_done);
  if (!is_done(task)) followed_.push_back(task);
}

void Backlog::wait_for_followed() {
  for (const TaskPtr& task : followed_) wait(task);
  followed_.clear();
}

void Backlog::drop_finished() {
  std::exception_ptr failure;
  for (; !entries_.empty() && is_done(entries_.front().task); entries_.pop_front()) {
    if (!failure) failure = failure_of(entries_.front().task);
    bytes_ -= entries_.front().bytes;
  }
  if (failure) std::rethrow_exception(failure);
}

void Backlog::throttle() {
  drop_finished();
  while (entries_.size() > kMostTasksPerThread * settings().planned_threads ||
         (entries_.size() > 1 && bytes_ > kMostBytesInFlight))
    finish(entries_.front().task);
}

void Backlog::finish() {
  for (const Entry& entry : entries_) wait(entry.task);
  drop_finished();
}

void Backlog::finish(const TaskPtr& task) {
  wait(task);
  drop_finished();
}

std::vector<TaskPtr> Backlog::unfinished() const {
  std::vector<TaskPtr> tasks;
  for (const Entry& entry : entries_)
    if (!is_done(entry.task)) tasks.push_back(entry.task);
  return tasks;
}

TaskPtr Backlog::last_reader(const resource::Buffer& buffer, ByteRange range, const BufferReads* except) const {
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry)
    if (entry->buffers && entry->buffers.get() != except && !is_done(entry->task) &&
        entry->buffers->last_reader(buffer, range) != Reader::kNone)
      return entry->task;
  return nullptr;
}

}  // namespace penumbra::exec
