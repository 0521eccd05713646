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

  // The largest chunk whose output stays in the cache.
  static Assembler::Limits limits_for(const GeometryKernel& kernel);

  // Returns the number of vectors.
  uint32_t run(const Draw& draw, const Chunk& chunk);
  // Lasts until the next call.
  Emitted emitted_by(uint32_t vector);

 private:
  const GeometryKernel* kernel_ = nullptr;
  uint32_t invocations_ = 0;
  bool first_provokes_ = false;
  VertexShading feeder_;
  Scratch<Row> inputs_, outputs_;
  std::array<Scratch<uint16_t>, 3> corners_;
  Scratch<uint8_t> flags_;
};

// Fills the geometry shader's input rows from the shaded vertices of the chunk.
PENUMBRA_DECLARE_PER_ISA(void gather_corners(const GeometryKernel& kernel, const VertexRows& vertices,
                                             const Chunk& chunk, Row* inputs))

}  // namespace penumbra::geometry
