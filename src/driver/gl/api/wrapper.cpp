// The slow paths of the generated wrappers.
#include "api/wrapper.hpp"

#include <cstring>
#include <exception>
#include <new>
#include <stdexcept>

#include "ir/call.hpp"
#include "state/legacy_hooks.hpp"

namespace penumbra::api {

constinit thread_local Context* current_context = nullptr;

bool admit(Context& ctx, Gates gates) {
  const Gates raised = ctx.gates() & gates;
  if (raised & (kCoreContext | kCompatContext | kEsContext)) {
    return ctx.fail(GL_INVALID_OPERATION, "this function is not part of the context's API or profile");
  }
  if (raised & kContextLost) return ctx.fail(GL_CONTEXT_LOST, "the context is lost; make a new one");
  if (raised & kInsideBeginEnd) return ctx.fail(GL_INVALID_OPERATION, "not allowed between glBegin and glEnd");
  if (raised & kPendingVertices) legacy::flush_vertices(ctx);
  return true;
}

void report_exception(Context& ctx) noexcept {
  ctx.touch(kDirtyAll);  // A cache may have been left half built.
  // A rectangle, mesh or list that broke off has no glEnd to come, and glGetError is refused until one does.
  ctx.set_gates(kInsideBeginEnd, false);
  try {
    throw;
  } catch (const std::bad_alloc&) {
    ctx.error(GL_OUT_OF_MEMORY, "out of memory");
  } catch (const ir::EndlessLoop& failure) {
    ctx.lose(failure.what());
  } catch (const std::length_error&) {
    ctx.error(GL_OUT_OF_MEMORY, "the size is beyond what can be allocated");
  } catch (const std::exception& failure) {
    ctx.error(GL_INVALID_OPERATION, failure.what());
  } catch (...) {
    ctx.error(GL_INVALID_OPERATION, "an unknown exception was thrown");
  }
}

GLintptr refuse_unimplemented(const char* name) noexcept {
  if (Context* ctx = current_context) {
    ctx->set_entry_point(name);
    ctx->error(GL_INVALID_OPERATION, "Penumbra does not implement this function");
  }
  return 0;
}

void refuse_recording(Context& ctx) { ctx.error(GL_INVALID_OPERATION, "cannot be compiled into a display list"); }

KeptArray::KeptArray(const void* data, size_t bytes) {
  if (!data) return;
  words_.resize(bytes / sizeof(uint64_t) + 1);
  std::memcpy(words_.data(), data, bytes);
}

GLsizei parameter_count(GLenum pname) {
  switch (pname) {
    case GL_AMBIENT:
    case GL_AMBIENT_AND_DIFFUSE:
    case GL_COLOR:
    case GL_DIFFUSE:
    case GL_EMISSION:
    case GL_EYE_PLANE:
    case GL_FOG_COLOR:
    case GL_LIGHT_MODEL_AMBIENT:
    case GL_OBJECT_PLANE:
    case GL_POSITION:
    case GL_SPECULAR:
    case GL_TEXTURE_BORDER_COLOR:
    case GL_TEXTURE_ENV_COLOR:
    case GL_TEXTURE_SWIZZLE_RGBA:
      return 4;
    case GL_COLOR_INDEXES:
    case GL_POINT_DISTANCE_ATTENUATION:
    case GL_SPOT_DIRECTION:
      return 3;
    default:
      return 1;
  }
}

}  // namespace penumbra::api
