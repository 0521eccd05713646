// glFlush, glFinish and sync objects: GL 3.3, section 5.3.
#include "api/syncs.hpp"

#include <cstdint>

#include "state/drawable.hpp"
#include "state/image_hooks.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

GLuint name_of_sync(const void* handle) {
  const auto name = reinterpret_cast<uintptr_t>(handle);
  return name <= UINT32_MAX ? static_cast<GLuint>(name) : 0;
}

void show_front_image(Context& ctx) {
  const std::shared_ptr<Drawable> drawable = draw_drawable(ctx);
  if (drawable && drawable->on_flush) drawable->on_flush();
}

}  // namespace

void flush(Context& ctx) {
  ctx.queue().flush();
  ctx.take_news();
  show_front_image(ctx);
}

void finish(Context& ctx) {
  ctx.queue().finish();
  ctx.take_news();
  show_front_image(ctx);
}

std::shared_ptr<Sync> find_sync(Context& ctx, const void* handle) {
  std::shared_ptr<Sync> sync = ctx.shared().syncs.find(name_of_sync(handle));
  if (!sync) ctx.error(GL_INVALID_VALUE, "sync is not a sync object");
  return sync;
}

GLsync fence_sync(Context& ctx, GLenum condition, GLbitfield flags) {
  if (condition != GL_SYNC_GPU_COMMANDS_COMPLETE) {
    ctx.error(GL_INVALID_ENUM, "condition is not GL_SYNC_GPU_COMMANDS_COMPLETE");
    return nullptr;
  }
  if (flags != 0) {
    ctx.error(GL_INVALID_VALUE, "flags is not 0");
    return nullptr;
  }
  const exec::Fence fence = ctx.queue().fence();
  GLuint name = 0;
  ctx.shared().syncs.generate(1, &name);
  ctx.shared().syncs.find_or_create(name, fence);
  return reinterpret_cast<GLsync>(uintptr_t{name});  // NOLINT(performance-no-int-to-ptr)
}

GLboolean is_sync(Context& ctx, GLsync handle) {
  return to_boolean(ctx.shared().syncs.find(name_of_sync(handle)) != nullptr);
}

void delete_sync(Context& ctx, GLsync handle) {
  if (handle && find_sync(ctx, handle)) ctx.shared().syncs.remove(name_of_sync(handle));
}

// Making the fence has flushed the work before it, so the flag has nothing left to do.
GLenum client_wait_sync(Context& ctx, GLsync handle, GLbitfield flags, GLuint64 timeout) {
  if (flags & ~GLbitfield{GL_SYNC_FLUSH_COMMANDS_BIT}) {
    ctx.error(GL_INVALID_VALUE, "flags has an unknown bit");
    return GL_WAIT_FAILED;
  }
  const std::shared_ptr<Sync> sync = find_sync(ctx, handle);
  if (!sync) return GL_WAIT_FAILED;
  if (sync->fence.is_reached()) return GL_ALREADY_SIGNALED;
  return sync->fence.wait_for(timeout) ? GL_CONDITION_SATISFIED : GL_TIMEOUT_EXPIRED;
}

void wait_sync(Context& ctx, GLsync handle, GLbitfield flags, GLuint64 timeout) {
  if (flags != 0 || timeout != GL_TIMEOUT_IGNORED)
    return ctx.error(GL_INVALID_VALUE, "flags is not 0, or timeout is not GL_TIMEOUT_IGNORED");
  if (const std::shared_ptr<Sync> sync = find_sync(ctx, handle)) ctx.queue().follow(sync->fence);
}

void get_synciv(Context& ctx, GLsync handle, GLenum pname, GLsizei capacity, GLsizei* length, GLint* out) {
  const std::shared_ptr<Sync> sync = find_sync(ctx, handle);
  if (!sync) return;
  if (capacity < 0) return ctx.error(GL_INVALID_VALUE, "bufSize is negative");
  GLint value = 0;
  switch (pname) {
    case GL_OBJECT_TYPE:
      value = GL_SYNC_FENCE;
      break;
    case GL_SYNC_CONDITION:
      value = GL_SYNC_GPU_COMMANDS_COMPLETE;
      break;
    case GL_SYNC_FLAGS:
      break;
    case GL_SYNC_STATUS:
      value = sync->fence.is_reached() ? GL_SIGNALED : GL_UNSIGNALED;
      break;
    default:
      return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of sync objects");
  }
  if (capacity > 0) *out = value;
  if (length) *length = capacity > 0 ? 1 : 0;
}

}  // namespace penumbra::api
