// glBlitFramebuffer (GL 3.3, section 4.3.2; ES 3.0, section 4.3.3).
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "api/common.hpp"
#include "api/framebuffers.hpp"
#include "exec/queue.hpp"
#include "state/draw.hpp"
#include "state/framebuffer_state.hpp"
#include "state/render_state.hpp"

namespace penumbra::api {
namespace {

struct BlitPair {
  Plane source;
  Plane destination;
  bool is_color;
};

// A buffer that either framebuffer lacks is left out.
std::vector<BlitPair> blit_pairs(const Framebuffer& read, const Framebuffer& draw, GLbitfield mask) {
  std::vector<BlitPair> pairs;
  const auto add = [&](int from, int to) {
    const BlitPair pair{read.plane(from), draw.plane(to), to < kMaxColorAttachments};
    if (pair.source && pair.destination) pairs.push_back(pair);
  };
  if (mask & GL_COLOR_BUFFER_BIT) {
    for (const int point : draw.draw_attachments()) add(read.read_attachment(), point);
  }
  if (mask & GL_DEPTH_BUFFER_BIT) add(kDepthAttachment, kDepthAttachment);
  if (mask & GL_STENCIL_BUFFER_BIT) add(kStencilAttachment, kStencilAttachment);
  return pairs;
}

bool check_blit_samples(Context& ctx, int read_samples, int draw_samples, const Rect& source, const Rect& destination) {
  if (read_samples == 0 && draw_samples == 0) return true;
  if (ctx.is_es()) {
    if (draw_samples > 0) return ctx.fail(GL_INVALID_OPERATION, "OpenGL ES cannot blit to a multisampled framebuffer");
    return source == destination || ctx.fail(GL_INVALID_OPERATION, "OpenGL ES resolves only between equal rectangles");
  }
  if (read_samples > 0 && draw_samples > 0 && read_samples != draw_samples) {
    return ctx.fail(GL_INVALID_OPERATION, "the framebuffers differ in their numbers of samples");
  }
  const auto length = [](int64_t from, int64_t to) { return std::abs(to - from); };
  return (length(source.x0, source.x1) == length(destination.x0, destination.x1) &&
          length(source.y0, source.y1) == length(destination.y0, destination.y1)) ||
         ctx.fail(GL_INVALID_OPERATION, "a multisampled blit cannot scale");
}

bool check_blit_pair(Context& ctx, const BlitPair& pair, GLenum filter) {
  const InternalFormat& from = *pair.source.format;
  const InternalFormat& to = *pair.destination.format;
  if (ctx.is_es() && pair.source.texels == pair.destination.texels) {
    return ctx.fail(GL_INVALID_OPERATION, "OpenGL ES cannot blit within one image");
  }
  if (!pair.is_color) {
    return !from.has_depth() || !to.has_depth() || from.storage == to.storage ||
           ctx.fail(GL_INVALID_OPERATION, "the framebuffers differ in their depth formats");
  }
  if ((from.is_integer() || to.is_integer()) && from.info().kind != to.info().kind) {
    return ctx.fail(GL_INVALID_OPERATION, "integers are blitted only to integers of the same sign");
  }
  if (from.is_integer() && filter == GL_LINEAR) return ctx.fail(GL_INVALID_OPERATION, "integers cannot be filtered");
  const bool is_alike = from.info().bits == to.info().bits && from.info().kind == to.info().kind;
  return !ctx.is_es() || pair.source.texels.image->samples() == 1 || is_alike ||
         ctx.fail(GL_INVALID_OPERATION, "OpenGL ES resolves only between equal formats");
}

bool check_blit_arguments(Context& ctx, GLbitfield mask, GLenum filter) {
  constexpr GLbitfield kUnfiltered = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
  if ((mask & ~(GL_COLOR_BUFFER_BIT | kUnfiltered)) != 0) {
    return ctx.fail(GL_INVALID_VALUE, "mask has a bit that names no buffer");
  }
  if (filter != GL_NEAREST && filter != GL_LINEAR)
    return ctx.fail(GL_INVALID_ENUM, "filter is not GL_NEAREST or GL_LINEAR");
  return filter == GL_NEAREST || (mask & kUnfiltered) == 0 ||
         ctx.fail(GL_INVALID_OPERATION, "depth and stencil cannot be filtered");
}

}  // namespace

void blit_framebuffer(Context& ctx, GLint source_x0, GLint source_y0, GLint source_x1, GLint source_y1, GLint x0,
                      GLint y0, GLint x1, GLint y1, GLbitfield mask, GLenum filter) {
  const FramebufferState& state = ctx.framebuffers();
  const Completeness read = state.read->completeness(ctx.api());
  const Completeness draw = state.draw->completeness(ctx.api());
  exec::Blit blit{.source_rect = {source_x0, source_y0, source_x1, source_y1}, .destination_rect = {x0, y0, x1, y1}};
  if (!check_complete(ctx, read) || !check_complete(ctx, draw) || !check_blit_arguments(ctx, mask, filter) ||
      !check_blit_samples(ctx, read.samples, draw.samples, blit.source_rect, blit.destination_rect)) {
    return;
  }
  const std::vector<BlitPair> pairs = blit_pairs(*state.read, *state.draw, mask);
  for (const BlitPair& pair : pairs) {
    if (!check_blit_pair(ctx, pair, filter)) return;
  }
  if (source_x0 == source_x1 || source_y0 == source_y1 || x0 == x1 || y0 == y1 || !passes_render_condition(ctx)) return;

  blit.scissor = scissor_rect(ctx).intersection({0, 0, draw.width, draw.height});
  blit.filter = filter == GL_LINEAR ? pipeline::Filter::kLinear : pipeline::Filter::kNearest;
  blit.decode_srgb = blit.encode_srgb = ctx.render().color.framebuffer_srgb;
  for (const BlitPair& pair : pairs) {
    blit.source = pair.source.texels;
    blit.destination = pair.destination.texels;
    blit.swizzle = copying_swizzle(pair.source.format->base);
    ctx.queue().blit(blit);
  }
}

void blit_named_framebuffer(Context& ctx, GLuint read, GLuint draw, GLint source_x0, GLint source_y0, GLint source_x1,
                            GLint source_y1, GLint x0, GLint y0, GLint x1, GLint y1, GLbitfield mask, GLenum filter) {
  with_framebuffer(ctx, GL_READ_FRAMEBUFFER, read, [&] {
    with_framebuffer(ctx, GL_DRAW_FRAMEBUFFER, draw, [&] {
      blit_framebuffer(ctx, source_x0, source_y0, source_x1, source_y1, x0, y0, x1, y1, mask, filter);
    });
  });
}

}  // namespace penumbra::api
