// Selects the colour buffers for drawing and reading (GL 3.3, sections 4.2.1 and 4.3.1).
#include <algorithm>
#include <span>

#include "api/framebuffers.hpp"
#include "state/enumerants.hpp"
#include "state/framebuffer_state.hpp"

namespace penumbra::api {
namespace {

bool names_several_buffers(GLenum name) {
  return is_among(name, {GL_FRONT, GL_BACK, GL_LEFT, GL_RIGHT, GL_FRONT_AND_BACK});
}

bool is_color_buffer_name(const Context& ctx, GLenum name) {
  if (name - GL_COLOR_ATTACHMENT0 < kColorAttachmentNames) return true;
  if (ctx.is_es()) return name == GL_BACK;
  return name >= GL_FRONT_LEFT && name <= (ctx.is_compat() ? GL_AUX3 : GL_FRONT_AND_BACK);
}

bool check_color_buffer(Context& ctx, const Framebuffer& framebuffer, GLenum name) {
  if (name == GL_NONE) return true;
  if (!is_color_buffer_name(ctx, name)) return ctx.fail(GL_INVALID_ENUM, "that is not the name of a colour buffer");
  return framebuffer.select(name) != 0 || ctx.fail(GL_INVALID_OPERATION, "the framebuffer can have no such buffer");
}

bool check_draw_buffers(Context& ctx, const Framebuffer& framebuffer, std::span<const GLenum> names) {
  if (ctx.is_es() && framebuffer.is_default() && names.size() != 1) {
    return ctx.fail(GL_INVALID_OPERATION, "the default framebuffer takes exactly one draw buffer");
  }
  uint32_t taken = 0;
  for (size_t index = 0; index < names.size(); ++index) {
    const GLenum name = names[index];
    // Since GL 4.5, GL_BACK may stand alone.
    if (!ctx.is_es() && name == GL_BACK && framebuffer.is_default() && ctx.config().version >= 40) {
      if (names.size() > 1) return ctx.fail(GL_INVALID_OPERATION, "GL_BACK must be the only draw buffer");
    } else if (!ctx.is_es() && names_several_buffers(name))
      return ctx.fail(GL_INVALID_ENUM, "a name stands for several buffers");
    if (!check_color_buffer(ctx, framebuffer, name)) return false;
    if (ctx.is_es() && !framebuffer.is_default() && name != GL_NONE && name != GL_COLOR_ATTACHMENT0 + index) {
      return ctx.fail(GL_INVALID_OPERATION, "OpenGL ES draws buffer i only to GL_COLOR_ATTACHMENTi");
    }
    if ((taken & framebuffer.select(name)) != 0) return ctx.fail(GL_INVALID_OPERATION, "a buffer is named twice");
    taken |= framebuffer.select(name);
  }
  return true;
}

void set_draw_buffers(Context& ctx, std::span<const GLenum> names) {
  Framebuffer& framebuffer = *ctx.framebuffers().draw;
  framebuffer.draw_buffers.fill(GL_NONE);
  std::ranges::copy(names, framebuffer.draw_buffers.begin());
  ctx.touch(kDirtyFramebuffer);
}

}  // namespace

void draw_buffer(Context& ctx, GLenum name) {
  if (check_color_buffer(ctx, *ctx.framebuffers().draw, name)) set_draw_buffers(ctx, {&name, 1});
}

void draw_buffers(Context& ctx, GLsizei count, const GLenum* names) {
  if (count < 0 || count > kMaxDrawBuffers)
    return ctx.error(GL_INVALID_VALUE, "n is not from 0 to GL_MAX_DRAW_BUFFERS");
  const std::span<const GLenum> list(names, count);
  if (check_draw_buffers(ctx, *ctx.framebuffers().draw, list)) set_draw_buffers(ctx, list);
}

void read_buffer(Context& ctx, GLenum name) {
  Framebuffer& framebuffer = *ctx.framebuffers().read;
  if (check_color_buffer(ctx, framebuffer, name)) framebuffer.read_buffer = name;
}

void named_framebuffer_draw_buffer(Context& ctx, GLuint framebuffer, GLenum name) {
  with_framebuffer(ctx, GL_DRAW_FRAMEBUFFER, framebuffer, [&] { draw_buffer(ctx, name); });
}

void named_framebuffer_draw_buffers(Context& ctx, GLuint framebuffer, GLsizei count, const GLenum* names) {
  with_framebuffer(ctx, GL_DRAW_FRAMEBUFFER, framebuffer, [&] { draw_buffers(ctx, count, names); });
}

void named_framebuffer_read_buffer(Context& ctx, GLuint framebuffer, GLenum name) {
  with_framebuffer(ctx, GL_READ_FRAMEBUFFER, framebuffer, [&] { read_buffer(ctx, name); });
}

void clamp_color(Context& ctx, GLenum target, GLenum setting) {
  ColorClamping& clamping = ctx.framebuffers().clamping;
  if (!is_among(setting, {GL_TRUE, GL_FALSE, GL_FIXED_ONLY})) {
    return ctx.error(GL_INVALID_ENUM, "clamp is not GL_TRUE, GL_FALSE or GL_FIXED_ONLY");
  }
  if (target == GL_CLAMP_READ_COLOR) {
    clamping.read = setting;
  } else if (ctx.is_compat() && (target == GL_CLAMP_VERTEX_COLOR || target == GL_CLAMP_FRAGMENT_COLOR)) {
    (target == GL_CLAMP_VERTEX_COLOR ? clamping.vertex : clamping.fragment) = setting;
    ctx.touch(kDirtyFixedFunction | kDirtyBuiltinUniforms | kDirtyFragment);
  } else {
    ctx.error(GL_INVALID_ENUM, "target is not a colour that this profile clamps");
  }
}

}  // namespace penumbra::api
