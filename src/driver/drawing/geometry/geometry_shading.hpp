// Runs a geometry shader on a chunk, and cuts the strips that it emits into primitives.
#pragma once

#include <array>
#include <cstdint>

#include "geometry/assembler.hpp"
#include "geometry/primitive_stage.hpp"
#include "geometry/vertex_shading.hpp"

namespace penumbra::geometry {

class GeometryShading {
 public:
  // What sixteen invocations emitted, in order.
  struct Emitted {
    VertexRows vertices;
    PrimitiveList primitives;
  };

  // Shades the chunk's vertices. It must last until the next call.
  void begin(const Draw& draw, const Chunk& chunk);
  // Runs as many more invocations as have room in the cache for their output. Returns the number of vectors; 0 at the
  // end.
  uint32_t run_next();
  // Lasts until the next call.
  Emitted emitted_by(uint32_t vector, uint32_t stream);

 private:
  const Draw* draw_ = nullptr;
  const Chunk* chunk_ = nullptr;
  const GeometryKernel* kernel_ = nullptr;
  uint32_t next_invocation_ = 0, end_ = 0;  // Each primitive has its invocations side by side.
  uint32_t invocations_ = 0;                // Of the last run.
  bool first_provokes_ = false;
  VertexShading feeder_;
  VertexRows vertices_;
  Scratch<Row> inputs_, outputs_;
  std::array<Scratch<uint16_t>, 3> corners_;
  Scratch<uint8_t> flags_;
};

// Fills the geometry shader's input rows from the shaded vertices of the chunk, for the invocations from `first` on.
PENUMBRA_DECLARE_PER_ISA(void gather_corners(const GeometryKernel& kernel, const VertexRows& vertices,
                                             const Chunk& chunk, uint32_t first, uint32_t vectors, Row* inputs))

}  // namespace penumbra::geometry
