// The slow paths of the generated wrappers.
#include "dispatch/wrapper.hpp"

#include <exception>
#include <new>
#include <stdexcept>

#include "ir/call.hpp"

namespace penumbra::dispatch {

constinit thread_local Context* current_context = nullptr;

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

}  // namespace penumbra::dispatch
