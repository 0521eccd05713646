// Primitive assembly: from a slice of a draw to small lists of primitives that share their vertices.
#pragma once

#include <array>
#include <cstdint>

#include "base/lanes.hpp"
#include "geometry/topology.hpp"

namespace penumbra::geometry {

// Bit k of a primitive's flags: the edge from corner k to the next lies on the boundary of the polygon.
inline constexpr uint8_t kAllEdges = 7;
// The first part of a polygon, strip or loop, where the line stipple starts again.
inline constexpr uint8_t kRestartsStipple = 8;

// Vertices to shade. Both arrays are padded to whole vectors with copies of the last vertex.
struct VertexIds {
  const uint32_t* vertices = nullptr;
  const uint32_t* instances = nullptr;
  uint32_t count = 0;

  [[nodiscard]] uint32_t vectors() const { return (count + kLanes - 1) / kLanes; }
};

// Corners are in the order that transform feedback and geometry shaders see. Of those that are drawn, the first or the
// last provokes, as the convention says.
struct Chunk {
  static constexpr uint32_t kMaxVertices = 256;
  static constexpr uint32_t kMaxPrimitives = 256;

  alignas(64) std::array<uint32_t, kMaxVertices + kLanes> vertex_ids;
  alignas(64) std::array<uint32_t, kMaxVertices + kLanes> instance_ids;
  // Padded to whole vectors with valid corners.
  std::array<std::array<uint8_t, kMaxPrimitives + kLanes>, kMaxCorners> corners;
  std::array<uint32_t, kMaxPrimitives + kLanes> primitive_ids;
  std::array<uint8_t, kMaxPrimitives> flags;
  uint32_t vertex_count, primitive_count;

  [[nodiscard]] VertexIds ids() const { return {vertex_ids.data(), instance_ids.data(), vertex_count}; }
  void pad(int corner_count);
};

// For each corner that is drawn, its index in Chunk::corners.
std::array<int, 3> drawn_corners(pipeline::Primitive mode);
// The same for triangles, turned so that the provoking corner is first.
std::array<int, 3> provoking_corner_first(const Draw& draw);

class Assembler {
 public:
  explicit Assembler(const Slice& slice);

  // False if nothing is left.
  bool fill(Chunk& chunk);

 private:
  void start_instance();
  void append_from_segment(Chunk& chunk);
  template <pipeline::Primitive kMode>
  uint32_t append_shared(Chunk& chunk, uint32_t wanted);
  uint32_t append_consecutive(Chunk& chunk, uint32_t wanted);
  void repeat_first_instance(Chunk& chunk);

  const Slice& slice_;
  const pipeline::DrawCall& call_;
  int corner_count_;
  bool first_provokes_;
  Segment whole_draw_;
  const Segment* segment_ = nullptr;
  uint32_t instance_, primitive_ = 0;
  // By the low bits of a vertex id: where that vertex may be in the chunk.
  std::array<uint8_t, 512> recent_{};
};

}  // namespace penumbra::geometry
