// Where transform feedback writes.
#include "state/feedback_state.hpp"

#include <algorithm>
#include <limits>

#include "pipeline/draw.hpp"
#include "state/buffer.hpp"

namespace penumbra::state {

static_assert(kMaxFeedbackBuffers == pipeline::kFeedbackBuffers);

// A buffer may have shrunk, or been deleted, since recording began.
GLsizeiptr Feedback::free_bytes(int buffer) const {
  return std::max<GLsizeiptr>(ranges[buffer].available() - written_bytes[buffer], 0);
}

uint64_t Feedback::vertex_room() const {
  uint64_t room = std::numeric_limits<uint64_t>::max();
  for (int i = 0; i < kMaxFeedbackBuffers; ++i) {
    if (vertex_bytes[i] != 0) room = std::min<uint64_t>(room, free_bytes(i) / vertex_bytes[i]);
  }
  return room;
}

void Feedback::open(Context& ctx, pipeline::DrawResults& results) {
  if (vertex_room() == 0) return;
  // Twice, because opening one range may move a buffer in which another is already open.
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < kMaxFeedbackBuffers; ++i) {
      if (vertex_bytes[i] == 0) continue;
      results.feedback_next[i] = ranges[i].buffer->modify(ctx, ranges[i].offset + written_bytes[i], free_bytes(i));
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
