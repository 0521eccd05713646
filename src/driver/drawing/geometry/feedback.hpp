// Transform feedback (GL 3.3, section 2.15).
#pragma once

#include <cstdint>

#include "geometry/primitive_stage.hpp"
#include "pipeline/draw.hpp"

namespace penumbra::geometry {

bool has_feedback(const pipeline::DrawResults& results);

// Moves every buffer of the stream on by as many of the primitives as fit in all of them, and returns that number.
uint64_t take_feedback_room(const Kernels& program, uint32_t stream, int corners, uint64_t primitives,
                            pipeline::DrawResults& results);

class FeedbackWriter {
 public:
  void write(const Kernels& program, uint32_t stream, const VertexRows& vertices, const PrimitiveList& primitives,
             pipeline::DrawResults& results);

 private:
  Scratch<float> records_;
};

}  // namespace penumbra::geometry
