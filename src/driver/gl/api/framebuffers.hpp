// The targets and attachment points that commands on framebuffers name.
#pragma once

#include <optional>

#include "api/common.hpp"
#include "state/framebuffer.hpp"

namespace penumbra::api {

// GL has enumerants for this many, whatever GL_MAX_COLOR_ATTACHMENTS is.
inline constexpr GLenum kColorAttachmentNames = 32;

// Null after an error.
Framebuffer* target_framebuffer(Context& ctx, GLenum target);

// Two points only for GL_DEPTH_STENCIL_ATTACHMENT.
struct AttachmentPoints {
  int first;
  int last;
};

// For a framebuffer object. Nothing after an error.
std::optional<AttachmentPoints> parse_attachment(Context& ctx, GLenum name);

}  // namespace penumbra::api
