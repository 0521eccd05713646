// Fetching vertices, running a part of the vertex shader on them, and moving its results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/lanes.hpp"
#include "base/memory.hpp"
#include "base/settings.hpp"
#include "geometry/assembler.hpp"
#include "geometry/kernels.hpp"
#include "geometry/stage.hpp"

namespace penumbra::geometry {

// Working memory that only grows. Its contents do not survive growth.
template <class T>
class Scratch {
 public:
  T* reserve(size_t count) {
    if (count * sizeof(T) > block_.size() || !block_.data()) block_ = Block(count * sizeof(T));
    return data();
  }
  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(block_.data()); }

 private:
  Block block_;
};

// Vertex v is lane v % 16 of vector v / 16.
struct VertexRows {
  const Row* rows = nullptr;
  uint32_t stride = 0;  // Rows for each vector.
  uint32_t count = 0;   // Vertices.

  [[nodiscard]] uint32_t vectors() const { return (count + kLanes - 1) / kLanes; }
  [[nodiscard]] uint32_t word(uint32_t vertex, RowIndex row) const {
    return row == kAbsent ? 0 : rows[vertex / kLanes * stride + row].bits[vertex % kLanes];
  }
  [[nodiscard]] float value(uint32_t vertex, RowIndex row) const {
    return __builtin_bit_cast(float, word(vertex, row));
  }
};

// The most that are fetched at once.
inline constexpr uint32_t kMaxVectorsInRun = 64;

// For each vector, those of `lanes` that are among the first `count`.
std::array<LaneBits, kMaxVectorsInRun> lanes_of_run(uint32_t count, LaneBits lanes = kAllLanes);

// Null if the attribute has a constant value.
inline const Stream* stream_of(const Draw& draw, uint8_t attribute) {
  for (const Stream& stream : draw.streams)
    if (stream.attribute == attribute) return &stream;
  return nullptr;
}

class VertexShading {
 public:
  // Results last until the next call.
  VertexRows fetch(const VertexKernel& kernel, const Draw& draw, VertexIds ids);
  // Of each vector, only `lanes` have effects.
  VertexRows run(const VertexKernel& kernel, const Draw& draw, VertexIds ids, LaneBits lanes = kAllLanes);

 private:
  Scratch<Row> inputs_, outputs_;
};

// Fills the kernel's input rows. Reads nothing outside the draw's buffers, whatever the ids.
PENUMBRA_DECLARE_PER_ISA(void fetch_inputs(const VertexKernel& kernel, const Draw& draw, VertexIds ids, Row* inputs))

// Writes word k of vertex v's record, from row sources[k], at records + v * stride + k. Spills over what follows, up to
// the end of the last vector and three words more.
PENUMBRA_DECLARE_PER_ISA(void store_records(const VertexRows& vertices, std::span<const RowIndex> sources,
                                            float* records, size_t stride))

// The words that store_records may write.
constexpr size_t record_room(size_t vertices, size_t stride) { return (vertices + kLanes) * stride + 3; }

}  // namespace penumbra::geometry
