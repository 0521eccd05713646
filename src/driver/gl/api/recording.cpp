#include "api/recording.hpp"

#include <cstring>

namespace penumbra::api {

bool admit(Context& ctx, Gates gates) {
  const Gates raised = ctx.gates() & gates;
  if (raised & (kCoreContext | kCompatContext | kEsContext)) {
    return ctx.fail(GL_INVALID_OPERATION, "this function is not part of the context's API or profile");
  }
  if (raised & kContextLost) return ctx.fail(GL_CONTEXT_LOST, "the context is lost; make a new one");
  if (raised & kInsideBeginEnd) return ctx.fail(GL_INVALID_OPERATION, "not allowed between glBegin and glEnd");
  if (raised & kPendingVertices) ctx.compatibility().flush_vertices(ctx);
  return true;
}

KeptArray::KeptArray(const void* data, size_t bytes) {
  if (!data) return;
  words_.resize(bytes / sizeof(uint64_t) + 1);
  std::memcpy(words_.data(), data, bytes);
}

}  // namespace penumbra::api
