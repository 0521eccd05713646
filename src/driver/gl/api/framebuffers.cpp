// Framebuffer objects: their names, bindings and status (GL 3.3, section 4.4.1).
#include "api/framebuffers.hpp"

#include <span>

#include "state/enumerants.hpp"
#include "state/framebuffer_state.hpp"

namespace penumbra::api {
namespace {

bool check_framebuffer_target(Context& ctx, GLenum target) {
  return is_among(target, {GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER}) ||
         ctx.fail(GL_INVALID_ENUM, "target is not a framebuffer target");
}

bool check_default_buffer_name(Context& ctx, GLenum name) {
  return is_among(name, {GL_COLOR, GL_DEPTH, GL_STENCIL}) ||
         (!ctx.is_es() && is_among(name, {GL_FRONT_LEFT, GL_FRONT_RIGHT, GL_BACK_LEFT, GL_BACK_RIGHT})) ||
         (ctx.is_compat() && is_among(name, {GL_ACCUM, GL_AUX0, GL_AUX1, GL_AUX2, GL_AUX3})) ||
         ctx.fail(GL_INVALID_ENUM, "the default framebuffer has no buffer of that name");
}

}  // namespace

Framebuffer* target_framebuffer(Context& ctx, GLenum target) {
  if (!check_framebuffer_target(ctx, target)) return nullptr;
  return (target == GL_READ_FRAMEBUFFER ? ctx.framebuffers().read : ctx.framebuffers().draw).get();
}

std::optional<AttachmentPoints> parse_attachment(Context& ctx, GLenum name) {
  if (name == GL_DEPTH_ATTACHMENT) return AttachmentPoints{kDepthAttachment, kDepthAttachment};
  if (name == GL_STENCIL_ATTACHMENT) return AttachmentPoints{kStencilAttachment, kStencilAttachment};
  if (name == GL_DEPTH_STENCIL_ATTACHMENT) return AttachmentPoints{kDepthAttachment, kStencilAttachment};
  const GLenum color = name - GL_COLOR_ATTACHMENT0;
  if (color < kMaxColorAttachments) return AttachmentPoints{static_cast<int>(color), static_cast<int>(color)};
  if (color < kColorAttachmentNames) {
    ctx.error(GL_INVALID_OPERATION, "the colour attachment is beyond GL_MAX_COLOR_ATTACHMENTS");
  } else {
    ctx.error(GL_INVALID_ENUM, "a framebuffer object has no attachment point of that name");
  }
  return std::nullopt;
}

void gen_framebuffers(Context& ctx, GLsizei count, GLuint* names) {
  generate_names(ctx, ctx.framebuffers().names, count, names);
}

void delete_framebuffers(Context& ctx, GLsizei count, const GLuint* names) {
  FramebufferState& state = ctx.framebuffers();
  delete_names(ctx, state.names, count, names, [&](const std::shared_ptr<Framebuffer>& framebuffer) {
    if (state.read == framebuffer) state.read = state.default_read;
    if (state.draw == framebuffer) state.draw = state.default_draw;
    state.last_target = nullptr;
    ctx.touch(kDirtyFramebuffer);
  });
}

GLboolean is_framebuffer(Context& ctx, GLuint name) {
  return to_boolean(ctx.framebuffers().names.find(name) != nullptr);
}

void bind_framebuffer(Context& ctx, GLenum target, GLuint name) {
  if (!check_framebuffer_target(ctx, target)) return;
  FramebufferState& state = ctx.framebuffers();
  if (ctx.is_core() && name != 0 && !state.names.is_reserved(name)) {
    return ctx.error(GL_INVALID_OPERATION, "the name does not come from glGenFramebuffers");
  }
  const std::shared_ptr<Framebuffer> object = name == 0 ? nullptr : state.names.find_or_create(name);
  if (target != GL_DRAW_FRAMEBUFFER) state.read = object ? object : state.default_read;
  if (target == GL_READ_FRAMEBUFFER) return;
  state.draw = object ? object : state.default_draw;
  ctx.touch(kDirtyFramebuffer);
}

GLenum check_framebuffer_status(Context& ctx, GLenum target) {
  const Framebuffer* framebuffer = target_framebuffer(ctx, target);
  return framebuffer ? framebuffer->completeness(ctx.api()).status : 0;
}

// Invalidation allows contents to be lost, and keeping them is always right: only its errors remain.
void invalidate_sub_framebuffer(Context& ctx, GLenum target, GLsizei count, const GLenum* attachments, GLint /*x*/,
                                GLint /*y*/, GLsizei width, GLsizei height) {
  const Framebuffer* framebuffer = target_framebuffer(ctx, target);
  if (!framebuffer) return;
  if (count < 0 || width < 0 || height < 0) return ctx.error(GL_INVALID_VALUE, "the count or a size is negative");
  for (const GLenum name : std::span(attachments, count)) {
    if (framebuffer->is_default() ? !check_default_buffer_name(ctx, name) : !parse_attachment(ctx, name)) return;
  }
}

void invalidate_framebuffer(Context& ctx, GLenum target, GLsizei count, const GLenum* attachments) {
  invalidate_sub_framebuffer(ctx, target, count, attachments, 0, 0, kMaxTextureSize, kMaxTextureSize);
}

void get_multisamplefv(Context& ctx, GLenum pname, GLuint index, GLfloat* values) {
  if (pname != GL_SAMPLE_POSITION) return ctx.error(GL_INVALID_ENUM, "pname is not GL_SAMPLE_POSITION");
  const int samples = ctx.framebuffers().draw->completeness(ctx.api()).samples;
  if (index >= static_cast<GLuint>(samples)) return ctx.error(GL_INVALID_VALUE, "index is not below GL_SAMPLES");
  const pipeline::SamplePosition position = pipeline::sample_position(samples, static_cast<int>(index));
  values[0] = static_cast<float>(position.x) / pipeline::kSubpixels;
  values[1] = static_cast<float>(position.y) / pipeline::kSubpixels;
}

}  // namespace penumbra::api
