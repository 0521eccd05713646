#include "exec/buffer_reads.hpp"

#include <cstring>
#include <utility>

namespace penumbra::exec {
namespace {

template <class Index>
std::pair<int64_t, int64_t> index_bounds(const std::byte* indices, const pipeline::DrawCall& call) {
  uint32_t lowest = UINT32_MAX, highest = 0;
  for (size_t at = 0; at < call.count; ++at) {
    Index index = 0;
    std::memcpy(&index, indices + at * sizeof index, sizeof index);
    if (call.restart && index == call.restart_index) continue;
    lowest = std::min<uint32_t>(lowest, index);
    highest = std::max<uint32_t>(highest, index);
  }
  return {int64_t{lowest} + call.base_vertex, int64_t{highest} + call.base_vertex};
}

ByteRange vertex_bytes(const geometry::Draw& draw, const resource::BufferStorage* storage) {
  if (draw.indices->writer()) return {0, INT64_MAX};  // The indices are not there yet.
  const std::byte* indices = draw.indices->data() + draw.call.index_offset;
  const auto [first, last] = draw.call.index_size == 1   ? index_bounds<uint8_t>(indices, draw.call)
                             : draw.call.index_size == 2 ? index_bounds<uint16_t>(indices, draw.call)
                                                         : index_bounds<uint32_t>(indices, draw.call);
  ByteRange range;
  for (const geometry::Stream& stream : draw.streams)
    if (stream.storage == storage && !stream.divisor) range.include(stream_bytes(stream, first, last));
  return range;
}

}  // namespace

BufferReads::Held& BufferReads::hold(const resource::Buffer& buffer) {
  Held*& newest = newest_[&buffer];
  if (!newest || !buffer.has_storage(newest->storage.get())) {
    if (newest) orphaned_bytes_ += newest->storage->size();
    newest = &held_.emplace_back(Held{.storage = buffer.storage()});
    held_bytes_ += newest->storage->size();
    storages_.insert(newest->storage.get());
  }
  follow_writer(*newest->storage);
  return *newest;
}

void BufferReads::follow(TaskPtr writer) {
  if (std::ranges::find(writers_, writer) != writers_.end()) return;
  std::erase_if(writers_, is_done);
  writers_.push_back(std::move(writer));
}

BufferReads::Held* BufferReads::find(const resource::Buffer& buffer) {
  const auto entry = newest_.find(&buffer);
  if (entry == newest_.end() || !entry->second) return nullptr;
  return buffer.has_storage(entry->second->storage.get()) ? entry->second : nullptr;
}

Reader BufferReads::last_reader(const resource::Buffer& buffer, ByteRange range) {
  Held* held = find(buffer);
  if (!held) return Reader::kNone;
  if (held->by_tiles.overlaps(range)) return Reader::kTiles;
  const bool is_whole = range.begin == 0 && std::cmp_equal(range.end, held->storage->size());
  if (is_whole && !held->indexed_draws.empty()) return Reader::kGeometry;
  for (; !held->indexed_draws.empty() && !held->by_geometry.overlaps(range); held->indexed_draws.pop_back())
    held->by_geometry.include(vertex_bytes(*held->indexed_draws.back(), held->storage.get()));
  return held->by_geometry.overlaps(range) ? Reader::kGeometry : Reader::kNone;
}

void BufferReads::forget_geometry(const resource::Buffer& buffer) {
  Held* held = find(buffer);
  if (!held) return;
  held->by_geometry = {};
  held->indexed_draws.clear();
}

}  // namespace penumbra::exec
