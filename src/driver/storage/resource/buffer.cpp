#include "resource/buffer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace penumbra::resource {
namespace {

uint64_t new_version() {
  static constinit std::atomic<uint64_t> last = 0;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace

BufferStorage::BufferStorage(size_t size, Block::Contents contents) : block_(size, contents), version_(new_version()) {}

void BufferStorage::note_derived_from(int64_t first, int64_t end) {
  const std::lock_guard lock(mutex_);
  first_source_ = std::min(first_source_, first);
  end_of_sources_ = std::max(end_of_sources_, end);
}

void BufferStorage::note_write(int64_t first, int64_t end) {
  std::shared_ptr<DerivedData> dropped;  // Freed outside the lock.
  const std::lock_guard lock(mutex_);
  if (end <= first_source_ || first >= end_of_sources_) return;
  first_source_ = INT64_MAX;
  end_of_sources_ = 0;
  version_.store(new_version(), std::memory_order_relaxed);
  dropped.swap(derived_);
}

std::shared_ptr<DerivedData> BufferStorage::derived() const {
  const std::lock_guard lock(mutex_);
  return derived_;
}

void BufferStorage::set_derived(std::shared_ptr<DerivedData> derived) {
  const std::lock_guard lock(mutex_);
  derived_.swap(derived);
}

void BufferStorage::set_writer(TaskPtr task) {
  const std::lock_guard lock(mutex_);
  writer_ = std::move(task);
  has_writer_ = true;
}

TaskPtr BufferStorage::unfinished_writer() {
  const std::lock_guard lock(mutex_);
  if (!is_done(writer_)) return writer_;
  has_writer_ = false;
  return writer_ = nullptr;
}

void Buffer::respecify(size_t size, const void* contents) {
  auto fresh = std::make_shared<BufferStorage>(size, contents ? Block::Contents::kAnything : Block::Contents::kZeros);
  if (contents) std::memcpy(fresh->data(), contents, size);
  replace_storage(std::move(fresh));
}

std::shared_ptr<BufferStorage> Buffer::storage() const {
  const std::lock_guard lock(mutex_);
  return storage_;
}

void Buffer::replace_storage(std::shared_ptr<BufferStorage> storage) {
  const std::lock_guard lock(mutex_);
  newest_ = storage.get();
  size_ = storage->size();
  storage_.swap(storage);
}

}  // namespace penumbra::resource
