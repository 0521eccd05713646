// Binds drawables, and describes the draw framebuffer as a target.
#include "state/framebuffer_state.hpp"

#include <string>
#include <utility>

#include "state/image_hooks.hpp"
#include "state/pack.hpp"
#include "state/render_state.hpp"

namespace penumbra::state {
namespace {

bool has_only_fixed_point_colors(const Framebuffer& framebuffer) {
  for (int point = 0; point < kMaxColorAttachments; ++point) {
    const Surface* surface = framebuffer.attachments[point].surface();
    if (surface && surface->format && !surface->format->is_normalized()) return false;
  }
  return true;
}

}  // namespace

FramebufferState::FramebufferState()
    : default_draw(std::make_shared<Framebuffer>(0)),
      default_read(std::make_shared<Framebuffer>(0)),
      draw(default_draw),
      read(default_read) {}

void set_drawables(Context& ctx, std::shared_ptr<Drawable> draw, std::shared_ptr<Drawable> read) {
  FramebufferState& state = ctx.framebuffers();
  if (draw) {
    const GLenum first_choice = draw->back || ctx.is_es() ? GL_BACK : GL_FRONT;
    if (!std::exchange(state.has_draw_buffer, true)) state.default_draw->draw_buffers[0] = first_choice;
    if (!std::exchange(state.has_read_buffer, true)) state.default_read->read_buffer = first_choice;
  }
  state.default_draw->show(std::move(draw));
  state.default_read->show(std::move(read));
  state.last_target = nullptr;
  ctx.touch(kDirtyFramebuffer);
}

const std::shared_ptr<Drawable>& draw_drawable(Context& ctx) { return ctx.framebuffers().default_draw->drawable(); }

DrawTarget draw_target(Context& ctx) {
  FramebufferState& state = ctx.framebuffers();
  const Framebuffer& framebuffer = *state.draw;
  DrawTarget result{framebuffer.completeness(ctx.api())};
  const Completeness& shape = result.completeness;
  if (!shape.is_complete()) return result;

  pipeline::Target target{.depth = framebuffer.plane(kDepthAttachment).texels,
                          .stencil = framebuffer.plane(kStencilAttachment).texels,
                          .width = shape.width,
                          .height = shape.height,
                          .layers = shape.layers,
                          .samples = std::max(shape.samples, 1)};
  const std::array<int, kMaxDrawBuffers> points = framebuffer.draw_attachments();
  for (int buffer = 0; buffer < kMaxDrawBuffers; ++buffer) {
    Plane plane = framebuffer.plane(points[buffer]);
    if (plane && plane.format->base == GL_INTENSITY) result.intensity_buffers |= 1U << buffer;
    target.colors[buffer] = std::move(plane.texels);
  }
  if (!state.last_target || *state.last_target != target) {
    state.last_target = std::make_shared<const pipeline::Target>(std::move(target));
  }
  result.target = state.last_target;
  result.is_fixed_point = has_only_fixed_point_colors(framebuffer);
  return result;
}

void detach_from_bound_framebuffers(Context& ctx, const Object& image_owner) {
  FramebufferState& state = ctx.framebuffers();
  state.draw->detach(image_owner);
  state.read->detach(image_owner);
  state.last_target = nullptr;
  ctx.touch(kDirtyFramebuffer);
}

bool clamps_color(Context& ctx, GLenum setting) {
  return setting == GL_FIXED_ONLY ? has_only_fixed_point_colors(*ctx.framebuffers().draw) : setting == GL_TRUE;
}

bool check_complete(Context& ctx, const Completeness& completeness) {
  return completeness.is_complete() ||
         ctx.fail(GL_INVALID_FRAMEBUFFER_OPERATION, std::string("incomplete framebuffer: ") + completeness.cause);
}

bool check_readable(Context& ctx) {
  const Framebuffer& framebuffer = *ctx.framebuffers().read;
  const Completeness completeness = framebuffer.completeness(ctx.api());
  if (!check_complete(ctx, completeness)) return false;
  return framebuffer.is_default() || completeness.samples == 0 ||
         ctx.fail(GL_INVALID_OPERATION, "the read framebuffer is multisampled: resolve it with glBlitFramebuffer");
}

Rect scissor_rect(Context& ctx) {
  const ScissorState& scissor = ctx.render().scissor;
  if (!scissor.enabled[0]) return kEverywhere;
  const WindowRect& rect = scissor.rects[0];
  return saturated_rect(rect.x, rect.y, rect.width, rect.height).intersection(kEverywhere);
}

}  // namespace penumbra::state
