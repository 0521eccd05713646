// Framebuffer objects: their names, bindings and status (GL 3.3, section 4.4.1).
#include "api/framebuffers.hpp"

#include <span>

#include "state/enumerants.hpp"
#include "state/framebuffer_state.hpp"
#include "state/image_hooks.hpp"

namespace penumbra::api {
namespace {

bool check_framebuffer_target(Context& ctx, GLenum target) {
  return is_among(target, {GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER}) ||
         ctx.fail(GL_INVALID_ENUM, "target is not a framebuffer target");
}

struct DefaultSetting {
  GLenum name;
  GLint Framebuffer::* member;
  GLint limit;
};

constexpr DefaultSetting kDefaultSettings[] = {
    {GL_FRAMEBUFFER_DEFAULT_WIDTH, &Framebuffer::default_width, kMaxFramebufferWidth},
    {GL_FRAMEBUFFER_DEFAULT_HEIGHT, &Framebuffer::default_height, kMaxFramebufferHeight},
    {GL_FRAMEBUFFER_DEFAULT_LAYERS, &Framebuffer::default_layers, kMaxFramebufferLayers},
    {GL_FRAMEBUFFER_DEFAULT_SAMPLES, &Framebuffer::default_samples, kMaxFramebufferSamples},
    {GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS, &Framebuffer::default_fixed_sample_locations, GL_TRUE},
};

// Null after an error.
const DefaultSetting* find_default_setting(Context& ctx, const Framebuffer& framebuffer, GLenum pname) {
  const DefaultSetting* setting = std::ranges::find(kDefaultSettings, pname, &DefaultSetting::name);
  if (setting == std::end(kDefaultSettings)) {
    ctx.error(GL_INVALID_ENUM, "pname is not a parameter of framebuffers");
  } else if (framebuffer.is_default()) {
    ctx.error(GL_INVALID_OPERATION, "the default framebuffer has no such parameter");
  } else {
    return setting;
  }
  return nullptr;
}

bool check_default_buffer_name(Context& ctx, GLenum name) {
  return is_among(name, {GL_COLOR, GL_DEPTH, GL_STENCIL}) ||
         (!ctx.is_es() && is_among(name, {GL_FRONT_LEFT, GL_FRONT_RIGHT, GL_BACK_LEFT, GL_BACK_RIGHT})) ||
         (ctx.is_compat() && is_among(name, {GL_ACCUM, GL_AUX0, GL_AUX1, GL_AUX2, GL_AUX3})) ||
         ctx.fail(GL_INVALID_ENUM, "the default framebuffer has no buffer of that name");
}

// Invalidation allows contents to be lost, and keeping them is always right: only its errors remain.
void check_invalidation(Context& ctx, Selector which, GLsizei count, const GLenum* attachments, GLsizei width = 0,
                        GLsizei height = 0) {
  const std::shared_ptr<Framebuffer> framebuffer = find_framebuffer(ctx, which);
  if (!framebuffer) return;
  if (count < 0 || width < 0 || height < 0) return ctx.error(GL_INVALID_VALUE, "the count or a size is negative");
  for (const GLenum name : std::span(attachments, count)) {
    if (framebuffer->is_default() ? !check_default_buffer_name(ctx, name) : !parse_attachment(ctx, name)) return;
  }
}

}  // namespace

std::shared_ptr<Framebuffer> find_framebuffer(Context& ctx, Selector which, GLenum use) {
  FramebufferState& state = ctx.framebuffers();
  if (!which.is_name) {
    if (!check_framebuffer_target(ctx, which.value)) return nullptr;
    return which.value == GL_READ_FRAMEBUFFER ? state.read : state.draw;
  }
  if (which.value == 0) return use == GL_READ_FRAMEBUFFER ? state.default_read : state.default_draw;
  return find_named(ctx, state.names, which.value, "no framebuffer has that name");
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

void create_framebuffers(Context& ctx, GLsizei count, GLuint* names) {
  create_objects(ctx, ctx.framebuffers().names, count, names);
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
  const std::shared_ptr<Framebuffer> framebuffer = find_framebuffer(ctx, {target});
  return framebuffer ? framebuffer->completeness(ctx.api()).status : 0;
}

GLenum check_named_framebuffer_status(Context& ctx, GLuint name, GLenum target) {
  const std::shared_ptr<Framebuffer> framebuffer =
      check_framebuffer_target(ctx, target) ? find_framebuffer(ctx, {name, true}, target) : nullptr;
  return framebuffer ? framebuffer->completeness(ctx.api()).status : 0;
}

void framebuffer_parameteri(Context& ctx, Selector which, GLenum pname, GLint value) {
  const std::shared_ptr<Framebuffer> framebuffer = find_framebuffer(ctx, which);
  const DefaultSetting* setting = framebuffer ? find_default_setting(ctx, *framebuffer, pname) : nullptr;
  if (!setting) return;
  if (pname == GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS) value = to_boolean(value != 0);
  if (value < 0 || value > setting->limit)
    return ctx.error(GL_INVALID_VALUE, "the value is negative, or beyond its limit");
  (*framebuffer).*setting->member = value;
  ctx.touch(kDirtyFramebuffer);
}

void get_framebuffer_parameteriv(Context& ctx, Selector which, GLenum pname, GLint* out) {
  const bool is_of_reading = pname == GL_IMPLEMENTATION_COLOR_READ_FORMAT || pname == GL_IMPLEMENTATION_COLOR_READ_TYPE;
  std::shared_ptr<Framebuffer> framebuffer = find_framebuffer(ctx, which, GL_DRAW_FRAMEBUFFER);
  if (!framebuffer) return;
  if (is_of_reading && framebuffer->is_default()) framebuffer = ctx.framebuffers().default_read;
  if (StateValue value; !ctx.is_es() && get_framebuffer_shape(ctx, *framebuffer, pname, value)) return value.store(out);
  if (const DefaultSetting* setting = find_default_setting(ctx, *framebuffer, pname))
    *out = (*framebuffer).*setting->member;
}

void invalidate_framebuffer(Context& ctx, GLenum target, GLsizei count, const GLenum* attachments) {
  check_invalidation(ctx, {target}, count, attachments);
}

void invalidate_named_framebuffer_data(Context& ctx, GLuint name, GLsizei count, const GLenum* attachments) {
  check_invalidation(ctx, {name, true}, count, attachments);
}

void invalidate_sub_framebuffer(Context& ctx, GLenum target, GLsizei count, const GLenum* attachments, GLint /*x*/,
                                GLint /*y*/, GLsizei width, GLsizei height) {
  check_invalidation(ctx, {target}, count, attachments, width, height);
}

void invalidate_named_framebuffer_sub_data(Context& ctx, GLuint name, GLsizei count, const GLenum* attachments,
                                           GLint /*x*/, GLint /*y*/, GLsizei width, GLsizei height) {
  check_invalidation(ctx, {name, true}, count, attachments, width, height);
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
