// Copies vertices to transform feedback buffers, primitive by primitive.
#include "geometry/feedback.hpp"

#include <algorithm>
#include <cstring>

namespace penumbra::geometry {
namespace {

size_t record_bytes(const Program& program, const pipeline::DrawResults& results, int buffer) {
  return results.feedback_next[buffer] ? program.feedback_rows[buffer].size() * sizeof(float) : 0;
}

}  // namespace

bool has_feedback(const pipeline::DrawResults& results) {
  return results.feedback_next != decltype(results.feedback_next){};
}

uint64_t take_feedback_room(const Program& program, int corners, uint64_t primitives, pipeline::DrawResults& results) {
  for (int buffer = 0; buffer < pipeline::kFeedbackBuffers; ++buffer)
    if (const size_t bytes = corners * record_bytes(program, results, buffer))
      primitives = std::min(primitives, results.feedback_room[buffer] / bytes);
  for (int buffer = 0; buffer < pipeline::kFeedbackBuffers; ++buffer) {
    const size_t bytes = primitives * corners * record_bytes(program, results, buffer);
    results.feedback_next[buffer] += bytes;
    results.feedback_room[buffer] -= bytes;
  }
  return primitives;
}

void FeedbackWriter::write(const Program& program, const VertexRows& vertices, const PrimitiveList& primitives,
                           pipeline::DrawResults& results) {
  const auto starts = results.feedback_next;
  const size_t written = take_feedback_room(program, primitives.corner_count, primitives.count, results);
  results.primitives_written += written;
  for (int buffer = 0; buffer < pipeline::kFeedbackBuffers; ++buffer) {
    const size_t bytes = record_bytes(program, results, buffer), words = bytes / sizeof(float);
    if (bytes == 0) continue;
    float* const records = records_.reserve(record_room(vertices.count, words));
    PENUMBRA_FOR_ISA(store_records)(vertices, program.feedback_rows[buffer], records, words);
    std::byte* next = starts[buffer];
    if (primitives.is_consecutive) {
      std::memcpy(next, records, written * primitives.corner_count * bytes);
      continue;
    }
    for (size_t primitive = 0; primitive < written; ++primitive)
      for (int k = 0; k < primitives.corner_count; ++k, next += bytes)
        std::memcpy(next, records + primitives.corners[k][primitive] * words, bytes);
  }
}

}  // namespace penumbra::geometry
