// Lets the rare commands that no draw can express edit a part of a framebuffer in memory.
#pragma once

#include <memory>

#include "base/rect.hpp"
#include "exec/queue.hpp"
#include "legacy/common.hpp"
#include "state/context.hpp"
#include "state/framebuffer.hpp"

namespace penumbra::legacy {

// A new image, whose memory may be read and written at once. `rect` is not empty, and lies inside the plane.
inline std::shared_ptr<resource::Image> copy_from_plane(Context& ctx, const Plane& plane, const Rect& rect,
                                                        format::Format format) {
  auto copy = std::make_shared<resource::Image>(format, rect.width(), rect.height());
  ctx.queue().blit({plane.texels, {copy}, rect, copy->bounds()});
  ctx.queue().access(*copy, exec::ImageAccess::kWrite);
  return copy;
}

inline void copy_to_plane(Context& ctx, const std::shared_ptr<resource::Image>& copy, const Plane& plane,
                          const Rect& rect) {
  ctx.queue().blit({{copy}, plane.texels, copy->bounds(), rect});
}

}  // namespace penumbra::legacy
