// The unfinished tasks that read or write an image, from which the order of passes follows.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/fork.hpp"
#include "base/tasks.hpp"
#include "resource/depth_blocks.hpp"

namespace penumbra::resource {

class ImageUsers {
 public:
  // Adds the tasks that a new reader, or a new writer, must come after.
  void add_predecessors(bool for_writing, std::vector<TaskPtr>& tasks) const;

  void add_reader(const TaskPtr& task);
  // `leaves_tile_states`: afterwards the image's memory may be out of date.
  void set_writer(const TaskPtr& task, bool leaves_tile_states);
  [[nodiscard]] bool has_tile_states() const;
  // Whether the margins must be filled. Every write outdates them.
  [[nodiscard]] bool has_stale_margins() const;
  void set_margins_stale(bool stale);
  // Of what the last writer leaves. Null unless that has tile states.
  [[nodiscard]] std::shared_ptr<DepthBlocks> depth_blocks(const Image& image, DepthBlocks::Routines routines);
  // How many writers there have been, which tells a window whether it has anything new to show.
  [[nodiscard]] uint64_t write_count() const;

 private:
  mutable Mutex mutex_;
  TaskPtr writer_;
  std::vector<TaskPtr> readers_;
  std::shared_ptr<DepthBlocks> depth_blocks_;
  bool has_tile_states_ = false;
  bool has_stale_margins_ = true;
  uint64_t write_count_ = 0;
};

}  // namespace penumbra::resource
