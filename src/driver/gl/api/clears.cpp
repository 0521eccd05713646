// Clears and their values (GL 3.3, section 4.2.3).
#include <algorithm>
#include <bit>
#include <cstring>

#include "api/common.hpp"
#include "api/framebuffers.hpp"
#include "exec/queue.hpp"
#include "format/channel.hpp"
#include "state/compatibility.hpp"
#include "state/draw.hpp"
#include "state/framebuffer_state.hpp"
#include "state/render_state.hpp"

namespace penumbra::api {
namespace {

using ClearColor = std::array<uint32_t, 4>;

// Gathers what a command clears, under the write masks.
class ClearCommand {
 public:
  explicit ClearCommand(Context& ctx) : ctx_(ctx) {}

  ClearCommand& color(int draw_buffer, const ClearColor& value) {
    clear_.colors[draw_buffer] = {value, ctx_.render().color.write_masks[draw_buffer]};
    // GL_FRONT_AND_BACK takes the target's first two buffers.
    const Framebuffer& framebuffer = *ctx_.framebuffers().draw;
    if (std::popcount(framebuffer.select(framebuffer.draw_buffers[0])) == 2) clear_.colors[1] = clear_.colors[0];
    return *this;
  }

  ClearCommand& depth(float value) {
    if (ctx_.render().depth.write) clear_.depth = format::saturate(value);
    return *this;
  }

  ClearCommand& stencil(GLint value) {
    clear_.stencil = static_cast<uint8_t>(value);
    clear_.stencil_write_mask = static_cast<uint8_t>(ctx_.render().stencil.faces[kFrontFace].write_mask);
    return *this;
  }

  // Returns whether the state lets clears take effect.
  bool run() {
    const DrawTarget target = draw_target(ctx_);
    if (!check_complete(ctx_, target.completeness) || ctx_.render().rasterizer_discard ||
        (ctx_.is_compat() && ctx_.compatibility().captures_primitives(ctx_)) || !passes_render_condition(ctx_)) {
      return false;
    }
    clear_.scissor = scissor_rect(ctx_);
    clear_.encode_srgb = ctx_.render().color.framebuffer_srgb;
    ctx_.queue().clear(target.target, clear_);
    clear_surplus_layers(*target.target);
    return true;
  }

 private:
  // Draws reach only the layers that every attachment has, but a clear reaches all (section 4.4.7).
  void clear_surplus_layers(const pipeline::Target& common) {
    const Framebuffer& framebuffer = *ctx_.framebuffers().draw;
    const auto clear_rest = [&](int point, auto image_in) {
      const int layers = point == kNoAttachment ? 0 : framebuffer.attachments[point].layer_count();
      if (layers <= common.layers) return;
      pipeline::Target rest{
          .width = common.width, .height = common.height, .layers = layers - common.layers, .samples = common.samples};
      image_in(rest) = {image_in(common).image, image_in(common).layer + common.layers};
      ctx_.queue().clear(std::make_shared<const pipeline::Target>(std::move(rest)), clear_);
    };
    const std::array<int, kMaxDrawBuffers> points = framebuffer.draw_attachments();
    for (int buffer = 0; buffer < kMaxDrawBuffers; ++buffer)
      clear_rest(points[buffer], [buffer](auto& target) -> auto& { return target.colors[buffer]; });
    clear_rest(kDepthAttachment, [](auto& target) -> auto& { return target.depth; });
    clear_rest(kStencilAttachment, [](auto& target) -> auto& { return target.stencil; });
  }

  Context& ctx_;
  exec::Clear clear_;
};

void clear_one_color(Context& ctx, GLenum buffer, GLint draw_buffer, const void* value) {
  if (buffer != GL_COLOR) return ctx.error(GL_INVALID_ENUM, "buffer is not one that this function clears");
  if (draw_buffer < 0 || draw_buffer >= kMaxDrawBuffers) {
    return ctx.error(GL_INVALID_VALUE, "drawbuffer is not below GL_MAX_DRAW_BUFFERS");
  }
  ClearColor color;
  std::memcpy(color.data(), value, sizeof(color));
  ClearCommand(ctx).color(draw_buffer, color).run();
}

bool check_only_draw_buffer(Context& ctx, GLint draw_buffer) {
  return draw_buffer == 0 || ctx.fail(GL_INVALID_VALUE, "drawbuffer must be 0 for depth and stencil");
}

}  // namespace

void clear(Context& ctx, GLbitfield mask) {
  const GLbitfield legal =
      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | (ctx.is_compat() ? GL_ACCUM_BUFFER_BIT : 0);
  if ((mask & ~legal) != 0) return ctx.error(GL_INVALID_VALUE, "mask has a bit that names no buffer");
  const ClearValues& values = ctx.framebuffers().clear;
  ClearCommand command(ctx);
  if (mask & GL_COLOR_BUFFER_BIT) {
    for (int draw_buffer = 0; draw_buffer < kMaxDrawBuffers; ++draw_buffer) command.color(draw_buffer, values.color);
  }
  if (mask & GL_DEPTH_BUFFER_BIT) command.depth(static_cast<float>(values.depth));
  if (mask & GL_STENCIL_BUFFER_BIT) command.stencil(values.stencil);
  if (command.run() && (mask & GL_ACCUM_BUFFER_BIT)) ctx.compatibility().clear_accumulation(ctx);
}

void clear_bufferfv(Context& ctx, GLenum buffer, GLint draw_buffer, const GLfloat* value) {
  if (buffer != GL_DEPTH) return clear_one_color(ctx, buffer, draw_buffer, value);
  if (check_only_draw_buffer(ctx, draw_buffer)) ClearCommand(ctx).depth(*value).run();
}

void clear_bufferiv(Context& ctx, GLenum buffer, GLint draw_buffer, const GLint* value) {
  if (buffer != GL_STENCIL) return clear_one_color(ctx, buffer, draw_buffer, value);
  if (check_only_draw_buffer(ctx, draw_buffer)) ClearCommand(ctx).stencil(*value).run();
}

void clear_bufferuiv(Context& ctx, GLenum buffer, GLint draw_buffer, const GLuint* value) {
  clear_one_color(ctx, buffer, draw_buffer, value);
}

void clear_bufferfi(Context& ctx, GLenum buffer, GLint draw_buffer, GLfloat depth, GLint stencil) {
  if (buffer != GL_DEPTH_STENCIL) return ctx.error(GL_INVALID_ENUM, "buffer is not GL_DEPTH_STENCIL");
  if (check_only_draw_buffer(ctx, draw_buffer)) ClearCommand(ctx).depth(depth).stencil(stencil).run();
}

void clear_named_framebufferfv(Context& ctx, GLuint name, GLenum buffer, GLint draw_buffer, const GLfloat* value) {
  with_framebuffer(ctx, GL_DRAW_FRAMEBUFFER, name, [&] { clear_bufferfv(ctx, buffer, draw_buffer, value); });
}

void clear_named_framebufferiv(Context& ctx, GLuint name, GLenum buffer, GLint draw_buffer, const GLint* value) {
  with_framebuffer(ctx, GL_DRAW_FRAMEBUFFER, name, [&] { clear_bufferiv(ctx, buffer, draw_buffer, value); });
}

void clear_named_framebufferuiv(Context& ctx, GLuint name, GLenum buffer, GLint draw_buffer, const GLuint* value) {
  with_framebuffer(ctx, GL_DRAW_FRAMEBUFFER, name, [&] { clear_bufferuiv(ctx, buffer, draw_buffer, value); });
}

void clear_named_framebufferfi(Context& ctx, GLuint name, GLenum buffer, GLint draw_buffer, GLfloat depth,
                               GLint stencil) {
  with_framebuffer(ctx, GL_DRAW_FRAMEBUFFER, name, [&] { clear_bufferfi(ctx, buffer, draw_buffer, depth, stencil); });
}

void clear_color(Context& ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  ctx.framebuffers().clear.color = std::bit_cast<ClearColor>(std::array{red, green, blue, alpha});
}

void clear_color_ii_ext(Context& ctx, GLint red, GLint green, GLint blue, GLint alpha) {
  ctx.framebuffers().clear.color = std::bit_cast<ClearColor>(std::array{red, green, blue, alpha});
}

void clear_color_iui_ext(Context& ctx, GLuint red, GLuint green, GLuint blue, GLuint alpha) {
  ctx.framebuffers().clear.color = {red, green, blue, alpha};
}

void clear_depth(Context& ctx, GLdouble depth) {
  ctx.framebuffers().clear.depth = depth > 0 ? std::min(depth, 1.0) : 0;
}

void clear_depthf(Context& ctx, GLfloat depth) { clear_depth(ctx, depth); }

void clear_stencil(Context& ctx, GLint stencil) { ctx.framebuffers().clear.stencil = stencil; }

}  // namespace penumbra::api
