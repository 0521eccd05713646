// Vertices as glBegin and glEnd collect them, for drawing soon or for a display list.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "fixedfn/key.hpp"
#include "ir/slots.hpp"
#include "legacy/common.hpp"
#include "state/gl.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::legacy {

// A stream has a value for each vertex. Streams are numbered as ir's attributes, then by material_index.
inline constexpr int kPositionStream = 0;
inline constexpr int kMaterialStream = ir::kAttributes;
inline constexpr int kStreams = kMaterialStream + fixedfn::kMaterialValues;

// Calls `visit` with the number of each set bit, from the lowest.
template <typename Visit>
void for_each_bit(uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

// Unlike ==, this tells integers apart whose bits stand in the floats.
inline bool same_bits(const Float4& left, const Float4& right) {
  return std::bit_cast<Int4>(left) == std::bit_cast<Int4>(right);
}

// The vertices between one glBegin and its glEnd.
struct Run {
  GLenum mode;
  uint32_t first;
  uint32_t count;
};

class VertexBatch {
 public:
  [[nodiscard]] uint32_t vertex_count() const { return static_cast<uint32_t>(values_[kPositionStream].size()); }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] uint64_t streams() const { return streams_; }  // A bit for each but the position's.
  [[nodiscard]] bool has_stream(int stream) const { return (streams_ >> stream & 1) != 0; }
  [[nodiscard]] const std::vector<Float4>& values(int stream) const { return values_[stream]; }
  [[nodiscard]] const Float4& latest(int stream) const { return latest_[stream]; }
  // How many vertices came before the stream was added.
  [[nodiscard]] uint32_t start(int stream) const { return starts_[stream]; }

  void begin(GLenum mode) { runs_.push_back({mode, vertex_count(), 0}); }
  // Takes back the last begin, which must have no vertices.
  void cancel_begin() { runs_.pop_back(); }

  // Gives `earlier` to the vertices so far.
  void add_stream(int stream, const Float4& earlier) {
    values_[stream].assign(vertex_count(), earlier);
    starts_[stream] = vertex_count();
    streams_ |= uint64_t{1} << stream;
  }
  void set(int stream, const Float4& value) { latest_[stream] = value; }

  // The position goes last, so that no stream is shorter than the count if memory runs out.
  void add_vertex(const Float4& position) {
    for_each_bit(streams_, [this](int stream) { values_[stream].push_back(latest_[stream]); });
    values_[kPositionStream].push_back(position);
    ++runs_.back().count;
  }

  void clear() {
    runs_.clear();
    values_[kPositionStream].clear();
    streams_ = 0;
  }

 private:
  uint64_t streams_ = 0;
  std::vector<Run> runs_;
  std::array<std::vector<Float4>, kStreams> values_;
  std::array<Float4, kStreams> latest_{};
  std::array<uint32_t, kStreams> starts_{};
};

}  // namespace penumbra::legacy
