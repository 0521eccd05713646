// Draws whose commands queued work has yet to write. They are read, and cut into jobs, by a task that follows it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/memory.hpp"
#include "exec/buffer_reads.hpp"
#include "exec/queue.hpp"
#include "geometry/stage.hpp"

namespace penumbra::exec {

// Unlike those of other draws, all their jobs are made at once. More than this are taken for a lack of memory.
inline constexpr uint32_t kMostIndirectJobs = 1U << 19;

// Copies into `arena`, with each stream that has a divisor moved on by `first` elements.
std::span<const geometry::Stream> streams_from_instance(std::span<const geometry::Stream> streams, uint32_t first,
                                                        Arena& arena);
// Cuts a draw to the indices that its buffer has.
void keep_within(const resource::BufferStorage& indices, pipeline::DrawCall& call);

class IndirectDraws {
 public:
  // `pattern` has all but what the commands give.
  IndirectDraws(const geometry::Draw& pattern, const IndirectCommands& commands, BufferReads& buffers);

  // Once the buffers' writers are done. The jobs point into this object.
  std::vector<std::unique_ptr<geometry::Job>> plan();

 private:
  const geometry::Draw* make_draw(uint32_t number);

  const geometry::Draw& pattern_;
  const std::byte* commands_;
  const std::byte* stored_count_ = nullptr;
  size_t stride_;
  uint32_t most_;
  Arena arena_;
};

}  // namespace penumbra::exec
