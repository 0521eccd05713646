#include "exec/indirect_draws.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

#include "base/stats.hpp"

namespace penumbra::exec {
namespace {

constinit Counter commands_read_late{"exec: indirect commands read by a task"};

const std::byte* read_later(BufferReads& buffers, const resource::Buffer& buffer, size_t offset) {
  BufferReads::Held& held = buffers.hold(buffer);
  held.by_geometry.include({static_cast<int64_t>(offset), INT64_MAX});
  return held.storage->data() + offset;
}

}  // namespace

std::span<const geometry::Stream> streams_from_instance(std::span<const geometry::Stream> streams, uint32_t first,
                                                        Arena& arena) {
  const std::span moved(arena.allocate_array<geometry::Stream>(streams.size()), streams.size());
  std::ranges::copy(streams, moved.begin());
  for (geometry::Stream& stream : moved)
    if (stream.divisor)
      stream.offset =
          std::min(stream.offset, INT64_MAX / 2) + std::min<uint64_t>(uint64_t{first} * stream.stride, INT64_MAX / 4);
  return moved;
}

void keep_within(const resource::BufferStorage& indices, pipeline::DrawCall& call) {
  call.index_offset = std::min(call.index_offset, indices.size());
  const size_t room = (indices.size() - call.index_offset) >> (call.index_size / 2);
  call.count = static_cast<uint32_t>(std::min<size_t>(call.count, room));
}

IndirectDraws::IndirectDraws(const geometry::Draw& pattern, const IndirectCommands& commands, BufferReads& buffers)
    : pattern_(pattern),
      commands_(read_later(buffers, *commands.buffer, commands.offset)),
      stride_(commands.stride),
      most_(commands.count) {
  if (commands.count_buffer) stored_count_ = read_later(buffers, *commands.count_buffer, commands.count_offset);
}

// Null if it draws nothing. GL 4.6, section 10.4.
const geometry::Draw* IndirectDraws::make_draw(uint32_t number) {
  pipeline::DrawCall call = pattern_.call;
  std::array<uint32_t, 5> words{};
  const size_t word_count = pattern_.indices ? 5 : 4;
  std::memcpy(words.data(), commands_ + number * stride_, word_count * sizeof(uint32_t));
  const auto at_most_signed = [](uint32_t word) { return std::min<uint32_t>(word, INT32_MAX); };
  call.count = at_most_signed(words[0]);
  call.instances = at_most_signed(words[1]);
  call.base_vertex = static_cast<int32_t>(pattern_.indices ? words[3] : at_most_signed(words[2]));
  call.base_instance = words[word_count - 1];
  call.draw_id = number;
  call.index_offset = size_t{words[2]} * call.index_size;
  if (pattern_.indices) keep_within(*pattern_.indices, call);
  if (call.count == 0 || call.instances == 0) return nullptr;

  geometry::Draw draw = pattern_;
  draw.call = call;
  if (call.base_instance) draw.streams = streams_from_instance(draw.streams, call.base_instance, arena_);
  if (!pattern_.by_viewport) return arena_.copy(draw);
  auto* const copies = arena_.allocate_array<geometry::Draw>(pipeline::kViewports);
  for (int index = 0; index < pipeline::kViewports; ++index)
    std::construct_at(copies + index, draw)->setup = pattern_.by_viewport[index].setup;
  draw.by_viewport = copies;
  return arena_.copy(draw);
}

std::vector<std::unique_ptr<geometry::Job>> IndirectDraws::plan() {
  uint32_t count = most_;
  if (stored_count_) std::memcpy(&count, stored_count_, sizeof count);
  count = std::min(count, most_);
  commands_read_late.add(count);
  std::vector<std::unique_ptr<geometry::Job>> jobs;
  geometry::Planner planner;
  for (uint32_t number = 0; number < count; ++number) {
    const geometry::Draw* const draw = make_draw(number);
    if (!draw) continue;
    planner.add(draw);
    while (std::unique_ptr<geometry::Job> job = planner.take_full_job()) {
      jobs.push_back(std::move(job));
      if (jobs.size() == kMostIndirectJobs) throw std::bad_alloc();
    }
  }
  if (std::unique_ptr<geometry::Job> job = planner.take_partial_job()) jobs.push_back(std::move(job));
  return jobs;
}

}  // namespace penumbra::exec
