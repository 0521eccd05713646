// The targets and attachment points that commands on framebuffers name.
#pragma once

#include <optional>

#include "api/common.hpp"
#include "api/variants.hpp"
#include "state/at_exit.hpp"
#include "state/framebuffer.hpp"
#include "state/framebuffer_state.hpp"

namespace penumbra::api {

// GL has enumerants for this many, whatever GL_MAX_COLOR_ATTACHMENTS is.
inline constexpr GLenum kColorAttachmentNames = 32;

// Name 0 is the default framebuffer, as `use` sees it: GL_DRAW_FRAMEBUFFER or GL_READ_FRAMEBUFFER. Null after an error.
std::shared_ptr<Framebuffer> find_framebuffer(Context& ctx, Selector which, GLenum use = GL_DRAW_FRAMEBUFFER);

// Calls `action` while the framebuffer of that name is bound to that target, unless the name raises an error.
template <typename Action>
void with_framebuffer(Context& ctx, GLenum target, GLuint name, Action action) {
  std::shared_ptr<Framebuffer> other = find_framebuffer(ctx, {name, true}, target);
  if (!other) return;
  const auto exchange = [&] {
    std::swap(target == GL_READ_FRAMEBUFFER ? ctx.framebuffers().read : ctx.framebuffers().draw, other);
    ctx.touch(kDirtyFramebuffer);
  };
  exchange();
  const AtExit restore(exchange);
  action();
}

// Two points only for GL_DEPTH_STENCIL_ATTACHMENT.
struct AttachmentPoints {
  int first;
  int last;
};

// For a framebuffer object. Nothing after an error.
std::optional<AttachmentPoints> parse_attachment(Context& ctx, GLenum name);

}  // namespace penumbra::api
