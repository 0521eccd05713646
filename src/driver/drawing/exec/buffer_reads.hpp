// Keeps the buffers that a pass reads, and knows which of their bytes it reads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "geometry/stage.hpp"
#include "resource/buffer.hpp"

namespace penumbra::exec {

struct ByteRange {
  int64_t begin = INT64_MAX, end = INT64_MIN;

  void include(ByteRange other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
  [[nodiscard]] bool overlaps(ByteRange other) const { return begin < other.end && other.begin < end; }
};

// The bytes of elements `first` to `last` of a stream.
inline ByteRange stream_bytes(const geometry::Stream& stream, int64_t first, int64_t last) {
  const auto byte = [&](int64_t element, uint32_t within) {
    const __int128 exact = __int128{stream.offset} + __int128{element} * stream.stride + within;
    return static_cast<int64_t>(std::clamp<__int128>(exact, INT64_MIN, INT64_MAX));
  };
  return {byte(first, 0), byte(last, stream.format.bytes())};
}

// The later of two stages holds on to its bytes longer.
enum class Reader : uint8_t { kNone, kGeometry, kTiles };

class BufferReads {
 public:
  struct Held {
    std::shared_ptr<resource::BufferStorage> storage;
    ByteRange by_geometry, by_tiles;
    // Finding the vertices of these takes a pass over their indices, so it waits until a write asks.
    std::vector<const geometry::Draw*> indexed_draws;
  };

  // Of the buffer's present storage, whose writer it follows. The result stays where it is.
  Held& hold(const resource::Buffer& buffer);
  [[nodiscard]] bool holds(const resource::BufferStorage& storage) const { return storages_.contains(&storage); }
  // Whoever reads the buffers must come after these tasks.
  [[nodiscard]] const std::vector<TaskPtr>& writers() const { return writers_; }
  void follow_writer(resource::BufferStorage& storage) {
    if (TaskPtr writer = storage.writer()) follow(std::move(writer));
  }

  [[nodiscard]] Reader last_reader(const resource::Buffer& buffer, ByteRange range);
  // After all geometry so far has run.
  void forget_geometry(const resource::Buffer& buffer);

  // Of storage that buffers have left since, which only the pass keeps alive; and of all.
  [[nodiscard]] size_t orphaned_bytes() const { return orphaned_bytes_; }
  [[nodiscard]] size_t held_bytes() const { return held_bytes_; }

 private:
  Held* find(const resource::Buffer& buffer);
  void follow(TaskPtr writer);

  std::vector<TaskPtr> writers_;
  std::unordered_set<const resource::BufferStorage*> storages_;
  std::deque<Held> held_;
  std::unordered_map<const resource::Buffer*, Held*> newest_;
  size_t orphaned_bytes_ = 0, held_bytes_ = 0;
};

}  // namespace penumbra::exec
