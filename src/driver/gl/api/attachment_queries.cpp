// glGetFramebufferAttachmentParameteriv (GL 3.3, section 6.1.11).
#include "api/framebuffers.hpp"
#include "state/texture.hpp"

namespace penumbra::api {
namespace {

// kNoAttachment for a buffer that no drawable of ours has. Nothing after an error.
std::optional<AttachmentPoints> parse_default_attachment(Context& ctx, const Framebuffer& framebuffer, GLenum name) {
  const auto only = [](int point) { return AttachmentPoints{point, point}; };
  if (name == GL_DEPTH) return only(kDepthAttachment);
  if (name == GL_STENCIL) return only(kStencilAttachment);
  if (name == GL_BACK || (!ctx.is_es() && (name == GL_BACK_LEFT || name == GL_FRONT_LEFT))) {
    return only(framebuffer.select(name) == 1U << kBackAttachment ? kBackAttachment : kFrontAttachment);
  }
  if (!ctx.is_es() && (name == GL_FRONT_RIGHT || name == GL_BACK_RIGHT)) return only(kNoAttachment);
  ctx.error(GL_INVALID_ENUM, "the default framebuffer has no buffer of that name");
  return std::nullopt;
}

std::optional<GLenum> attached_format_parameter(const InternalFormat* format, int point, GLenum pname) {
  if (pname - GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE < 4) {
    return framebuffer_bits(format, static_cast<Component>(pname - GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE));
  }
  switch (pname) {
    case GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE:
      return framebuffer_bits(format, Component::kDepth);
    case GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE:
      return framebuffer_bits(format, Component::kStencil);
    case GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING:
      return format && format->info().srgb ? GL_SRGB : GL_LINEAR;
    case GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE:
      if (!format) return GL_NONE;
      return point == kStencilAttachment ? GL_UNSIGNED_INT : component_type(*format);
    default:
      return std::nullopt;
  }
}

std::optional<GLenum> attached_texture_parameter(const Attachment& attachment, GLenum pname) {
  if (!attachment.texture) return std::nullopt;
  switch (pname) {
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL:
      return attachment.level;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER:
      return attachment.layer;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE:
      return attachment.texture->faces() > 1 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment.face : 0;
    case GL_FRAMEBUFFER_ATTACHMENT_LAYERED:
      return attachment.layered;
    default:
      return std::nullopt;
  }
}

std::optional<GLenum> attached_image_parameter(const Framebuffer& framebuffer, int point, GLenum pname) {
  const Attachment& attachment = framebuffer.attachments[point];
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
    if (framebuffer.is_default()) return GL_FRAMEBUFFER_DEFAULT;
    return attachment.texture ? GL_TEXTURE : GL_RENDERBUFFER;
  }
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && !framebuffer.is_default()) {
    return attachment.texture ? attachment.texture->name : attachment.renderbuffer->name;
  }
  const std::optional<GLenum> value = attached_format_parameter(attachment.surface()->format, point, pname);
  return value ? value : attached_texture_parameter(attachment, pname);
}

}  // namespace

void get_framebuffer_attachment_parameteriv(Context& ctx, Selector target, GLenum attachment, GLenum pname,
                                            GLint* value) {
  const std::shared_ptr<Framebuffer> framebuffer = find_framebuffer(ctx, target);
  if (!framebuffer) return;
  const std::optional<AttachmentPoints> points = framebuffer->is_default()
                                                     ? parse_default_attachment(ctx, *framebuffer, attachment)
                                                     : parse_attachment(ctx, attachment);
  if (!points) return;
  const auto& attachments = framebuffer->attachments;
  if (points->first != points->last &&
      (attachments[points->first] != attachments[points->last] || pname == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)) {
    return ctx.error(GL_INVALID_OPERATION, "the answers for depth and for stencil differ");
  }
  if (points->first == kNoAttachment || !attachments[points->first].is_attached()) {
    if (pname != GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE && pname != GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) {
      return ctx.error(GL_INVALID_OPERATION, "nothing is attached there");
    }
    *value = GL_NONE;
    return;
  }
  const std::optional<GLenum> answer = attached_image_parameter(*framebuffer, points->first, pname);
  if (!answer) return ctx.error(GL_INVALID_ENUM, "pname is not a parameter of such an attachment");
  *value = static_cast<GLint>(*answer);
}

}  // namespace penumbra::api
