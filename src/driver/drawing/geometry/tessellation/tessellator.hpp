// Cuts a patch's domain into triangles, lines or points (GL 4.6, section 11.2.2), and puts them into chunks.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "geometry/assembler.hpp"
#include "ir/shader.hpp"

namespace penumbra::geometry {

// Coordinates are fixed-point numbers that a float holds exactly, as it does one less their sum. An edge's points
// depend on its level alone and are symmetric, so patches that share an edge and its level leave no gap.
inline constexpr int kTessCoordBits = 24;
inline constexpr int kMaxTessLevel = 64;

// A tessellated vertex is named by its place: its vertex id is u, and its instance id is v under its patch's number.
inline constexpr int kPatchShift = kTessCoordBits + 1;
inline constexpr uint32_t kMostPatches = 1U << (32 - kPatchShift);

using TessLevels = std::array<float, 6>;  // Four outer, then two inner.

class Tessellator {
 public:
  // `take` gets the chunk whenever it is full.
  Tessellator(const ir::Layout& layout, Chunk& chunk, std::function<void()> take);

  void add_patch(uint32_t patch, uint32_t primitive_id, const TessLevels& levels);
  void finish() { flush(); }

 private:
  // The points that divide [0, 1].
  struct Division {
    uint32_t segments = 0;
    std::array<uint32_t, kMaxTessLevel + 1> points;
  };

  // A straight row of vertices.
  struct Line {
    uint32_t count = 0;
    std::array<uint32_t, kMaxTessLevel + 1> u, v;
    // Where it lies in the chunk, if that is still the one of this number.
    uint32_t first_vertex = 0, chunk_number = 0;
  };

  static void divide(float level, ir::TessSpacing spacing, Division& division);
  bool divide_all(const TessLevels& levels, size_t outer_count, size_t inner_count);
  void add_isolines(const TessLevels& levels);
  void add_quad(const TessLevels& levels);
  void add_quad_interior();
  void add_triangle(const TessLevels& levels);
  void make_ring_side(int side, uint32_t ring, Line& line) const;

  void add_polygon(std::initializer_list<std::array<uint32_t, 2>> corners);
  void add_points(const Line& line, uint32_t count);
  void stitch(Line& outer, Line& inner);
  void place(std::initializer_list<Line*> lines, uint32_t primitives);
  void commit(uint32_t primitives);
  void flush();

  ir::Layout layout_;
  Chunk& chunk_;
  std::function<void()> take_;
  std::array<uint8_t*, 3> corners_;  // The chunk's, in counter-clockwise order.
  uint32_t chunk_number_ = 1;
  uint32_t patch_bits_ = 0, primitive_id_ = 0;
  std::array<Division, 6> divisions_;  // As TessLevels.
  std::array<Line, 2> lines_;
};

}  // namespace penumbra::geometry
