// A queue's unfinished tasks. Orders them by the images and buffers that they use, and bounds the memory that they
// hold.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "base/tasks.hpp"
#include "exec/buffer_reads.hpp"
#include "exec/writes.hpp"
#include "resource/image.hpp"

namespace penumbra::exec {

using ImagePtr = std::shared_ptr<resource::Image>;

// Work keeps alive what the program has deleted, but mostly the program still has it. So images and buffers count as
// memory in flight with a share of their size: enough to bound them, too little to hold up a large scene.
inline constexpr size_t kSharedMemoryDivisor = 4;

inline size_t bytes_of(const resource::Image& image) { return image.layer_pitch() * image.layers(); }

struct Work {
  uint32_t count = 1;
  std::function<uint32_t()> late_count;  // If set, it gives the count once the earlier tasks are done.
  std::function<void(uint32_t)> job;
  std::vector<TaskPtr> after;
  std::vector<ImagePtr> read, written;  // Kept alive.
  bool leaves_tile_states = false;      // In the written images.
  size_t bytes = 0;                     // Held until the work is done, besides the written images.
  std::shared_ptr<BufferReads> buffers;
  Writes by_shaders;  // Its buffers are among `buffers`.
};

// What a queue's jobs tell each other.
struct Gauges {
  std::atomic<size_t> geometry_bytes = 0;  // Of batches that wait to be drawn.
  std::atomic<bool> is_lost = false;       // A shader has not ended, so no more jobs are run.
};

// Calls that wait throw what a failed job has thrown.
class Backlog {
 public:
  [[nodiscard]] const std::shared_ptr<Gauges>& gauges() const { return gauges_; }

  TaskPtr start(Work work);
  // Adds the tasks that must be done before these are written.
  void add_predecessors(const Writes& writes, std::vector<TaskPtr>& tasks) const;
  // Whatever writes buffers from now on comes after this task of another queue too.
  void follow(const TaskPtr& task);
  void wait_for_followed();
  [[nodiscard]] const std::vector<TaskPtr>& followed() const { return followed_; }

  // Waits while too much is in flight.
  void throttle();
  void finish();
  void finish(const TaskPtr& task);

  [[nodiscard]] std::vector<TaskPtr> unfinished() const;
  // The last unfinished task that reads any of those bytes, or null.
  [[nodiscard]] TaskPtr last_reader(const resource::Buffer& buffer, ByteRange range, const BufferReads* except) const;

 private:
  struct Entry {
    TaskPtr task;
    size_t bytes;
    std::shared_ptr<BufferReads> buffers;
    std::vector<ImagePtr> read, written;
  };

  void drop_finished();

  std::deque<Entry> entries_;
  std::vector<TaskPtr> followed_;
  size_t bytes_ = 0;
  std::shared_ptr<Gauges> gauges_ = std::make_shared<Gauges>();
};

}  // namespace penumbra::exec
