// Copies vertices to transform feedback buffers, primitive by primitive.
#include "geometry/feedback.hpp"

#include <algorithm>
#include <cstring>

namespace penumbra::geometry {
namespace {

size_t record_bytes(const Kernels& program, uint32_t stream, const pipeline::DrawResults& results, int buffer) {
  const FeedbackRecord& record = program.feedback[buffer];
  return results.feedback_next[buffer] && record.stream == stream ? record.sources.size() * sizeof(float) : 0;
}

}  // namespace

bool has_feedback(const pipeline::DrawResults& results) {
  return results.feedback_next != decltype(results.feedback_next){};
}

uint64_t take_feedback_room(const Kernels& program, uint32_t stream, int corners, uint64_t primitives,
                            pipeline::DrawResults& results) {
  bool has_buffers = false;
  for (int buffer = 0; buffer < pipeline::kFeedbackBuffers; ++buffer) {
    const size_t bytes = corners * record_bytes(program, stream, results, buffer);
    if (bytes) primitives = std::min(primitives, results.feedback_room[buffer] / bytes);
    has_buffers |= bytes != 0;
  }
  if (!has_buffers) return 0;
  for (int buffer = 0; buffer < pipeline::kFeedbackBuffers; ++buffer) {
    const size_t bytes = primitives * corners * record_bytes(program, stream, results, buffer);
    results.feedback_next[buffer] += bytes;
    results.feedback_room[buffer] -= bytes;
  }
  return primitives;
}

void FeedbackWriter::write(const Kernels& program, uint32_t stream, const VertexRows& vertices,
                           const PrimitiveList& primitives, pipeline::DrawResults& results) {
  const auto starts = results.feedback_next;
  const size_t written = take_feedback_room(program, stream, primitives.corner_count, primitives.count, results);
  results.counts.primitives_written[stream] += written;
  for (int buffer = 0; buffer < pipeline::kFeedbackBuffers; ++buffer) {
    const size_t bytes = record_bytes(program, stream, results, buffer), words = bytes / sizeof(float);
    if (bytes == 0) continue;
    float* const records = records_.reserve(record_room(vertices.count, words));
    const FeedbackRecord& layout = program.feedback[buffer];
    PENUMBRA_FOR_ISA(store_records)(vertices, layout.sources, records, words);
    std::byte* next = starts[buffer];
    if (primitives.is_consecutive && layout.stretches.size() == 1 && layout.stretches[0].count == words) {
      std::memcpy(next, records, written * primitives.corner_count * bytes);
      continue;
    }
    for (size_t primitive = 0; primitive < written; ++primitive)
      for (int k = 0; k < primitives.corner_count; ++k, next += bytes)
        for (const auto [first, count] : layout.stretches)
          std::memcpy(next + first * sizeof(float), records + primitives.corners[k][primitive] * words + first,
                      count * sizeof(float));
  }
}

}  // namespace penumbra::geometry
