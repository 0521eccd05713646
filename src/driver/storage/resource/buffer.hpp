// The bytes of a buffer object.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/fork.hpp"
#include "base/memory.hpp"
#include "base/tasks.hpp"

namespace penumbra::resource {

// What a later layer has worked out from a buffer's contents.
class DerivedData {
 public:
  virtual ~DerivedData() = default;
};

// One generation of a buffer's contents. Queued draws hold on to it.
class BufferStorage {
 public:
  explicit BufferStorage(size_t size, Block::Contents contents);

  // Block::kSlack bytes on each side may be read too.
  [[nodiscard]] std::byte* data() const { return block_.data(); }
  [[nodiscard]] size_t size() const { return block_.size(); }

  // Changes whenever bytes that something was derived from may have. No two storages ever have the same version.
  [[nodiscard]] uint64_t version() const { return version_.load(std::memory_order_relaxed); }
  // Before any later write: data that is kept under the present version depends on the bytes from `first` to `end`.
  void note_derived_from(int64_t first, int64_t end);
  // If it touches such bytes, renews the version and drops the derived data. Programs often keep what changes in each
  // frame in the same buffer as their meshes.
  void note_write(int64_t first = 0, int64_t end = INT64_MAX);

  // A persistent map lets the program write without telling us: then derive nothing, and never move the bytes.
  [[nodiscard]] bool is_pinned() const { return pinned_.load(std::memory_order_relaxed); }
  void pin() { pinned_ = true; }

  // What `geometry` has worked out from the present contents; null after a write.
  [[nodiscard]] std::shared_ptr<DerivedData> derived() const;
  void set_derived(std::shared_ptr<DerivedData> derived);

  // The last task that writes these bytes, which follows all earlier ones: a read-back, a dispatch, or a pass.
  void set_writer(TaskPtr task);
  // Null once it is done.
  [[nodiscard]] TaskPtr writer() { return has_writer_.load(std::memory_order_acquire) ? unfinished_writer() : nullptr; }
  void wait_for_writer() {
    if (const TaskPtr task = writer()) wait(task);
  }

 private:
  TaskPtr unfinished_writer();

  Block block_;
  std::atomic<uint64_t> version_;
  std::atomic<bool> pinned_ = false;
  std::atomic<bool> has_writer_ = false;
  mutable Mutex mutex_;
  std::shared_ptr<DerivedData> derived_;
  int64_t first_source_ = INT64_MAX, end_of_sources_ = 0;
  TaskPtr writer_;
};

// A name for the newest storage. Reach the bytes through exec::Queue, which knows what queued work still needs.
class Buffer {
 public:
  Buffer() : Buffer(0, nullptr) {}
  Buffer(size_t size, const void* contents) { respecify(size, contents); }

  // New storage, holding `contents`, or zeros if that is null. Queued draws keep the old one. Throws std::bad_alloc.
  void respecify(size_t size, const void* contents);

  [[nodiscard]] size_t size() const { return size_.load(std::memory_order_relaxed); }
  [[nodiscard]] std::shared_ptr<BufferStorage> storage() const;
  [[nodiscard]] bool has_storage(const BufferStorage* storage) const {
    return newest_.load(std::memory_order_relaxed) == storage;
  }
  void replace_storage(std::shared_ptr<BufferStorage> storage);

 private:
  mutable Mutex mutex_;
  std::shared_ptr<BufferStorage> storage_;
  std::atomic<const BufferStorage*> newest_ = nullptr;
  std::atomic<size_t> size_ = 0;
};

}  // namespace penumbra::resource
