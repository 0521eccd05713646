// Where transform feedback writes.
#include "state/feedback_state.hpp"

#include <algorithm>

#include "pipeline/draw.hpp"
#include "state/buffer.hpp"

namespace penumbra::state {

static_assert(kMaxFeedbackBuffers == pipeline::kFeedbackBuffers);

// A buffer may have shrunk, or been deleted, since recording began.
GLsizeiptr Feedback::free_bytes(int buffer) const {
  return std::max<GLsizeiptr>(ranges[buffer].available() - written_bytes[buffer], 0);
}

bool Feedback::records_stream(int stream) const {
  for (int i = 0; i < kMaxFeedbackBuffers; ++i) {
    if (vertex_bytes[i] != 0 && streams[i] == stream) return true;
  }
  return false;
}

void Feedback::open(Context& ctx, pipeline::DrawResults& results) {
  // Twice, because opening one range may move a buffer in which another is already open.
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < kMaxFeedbackBuffers; ++i) {
      if (vertex_bytes[i] == 0) continue;
      // Even a full buffer needs an address, or the others of its stream would be written without it.
      static std::byte nowhere;
      results.feedback_next[i] =
          free_bytes(i) == 0 ? &nowhere
                             : ranges[i].buffer->modify(ctx, ranges[i].offset + written_bytes[i], free_bytes(i));
      results.feedback_room[i] = free_bytes(i);
    }
  }
}

void Feedback::close(const pipeline::DrawResults& results) {
  for (int i = 0; i < kMaxFeedbackBuffers; ++i) {
    if (results.feedback_next[i]) written_bytes[i] += free_bytes(i) - static_cast<GLsizeiptr>(results.feedback_room[i]);
  }
}

}  // namespace penumbra::state
