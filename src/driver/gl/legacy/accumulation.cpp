// Keeps the accumulation buffer as an image of floats, which is made when it is first used.
#include "legacy/accumulation.hpp"

#include <algorithm>

#include "legacy/legacy_state.hpp"
#include "legacy/plane_copy.hpp"
#include "state/framebuffer_state.hpp"
#include "state/render_state.hpp"

namespace penumbra::legacy {
namespace {

constexpr format::Format kAccumulationFormat = format::Format::kRgba32F;

resource::Image& accumulation_image(Context& ctx) {
  Drawable& drawable = *ctx.framebuffers().draw->drawable();
  std::shared_ptr<resource::Image>& image = drawable.accumulation;
  const Rect bounds{0, 0, std::max(drawable.width, 1), std::max(drawable.height, 1)};
  if (!image || image->bounds() != bounds) {
    image = std::make_shared<resource::Image>(kAccumulationFormat, bounds.x1, bounds.y1);
  }
  return *image;
}

float* channels_at(const resource::Image& image, int x, int y) { return reinterpret_cast<float*>(image.texel(x, y)); }

// Calls `edit` with the number of a channel, its sum, and its value in `colors`, which covers `rect` or is null.
template <typename Edit>
void for_each_channel(resource::Image& sums, const Rect& rect, const resource::Image* colors, Edit edit) {
  float unused = 0;
  for (int y = rect.y0; y < rect.y1; ++y) {
    float* sum = channels_at(sums, rect.x0, y);
    float* color = colors ? channels_at(*colors, 0, y - rect.y0) : nullptr;
    for (int i = 0; i < 4 * rect.width(); ++i) edit(i % 4, sum[i], color ? color[i] : unused);
  }
}

void return_colors(Context& ctx, resource::Image& sums, const Rect& rect, float scale) {
  const Framebuffer& framebuffer = *ctx.framebuffers().draw;
  const std::array<int, kMaxDrawBuffers> attachments = framebuffer.draw_attachments();
  for (int buffer = 0; buffer < kMaxDrawBuffers; ++buffer) {
    const Plane plane = framebuffer.plane(attachments[buffer]);
    if (!plane) continue;
    const unsigned mask = ctx.render().color.write_masks[buffer];
    const std::shared_ptr<resource::Image> colors = copy_from_plane(ctx, plane, rect, kAccumulationFormat);
    for_each_channel(sums, rect, colors.get(), [&](int channel, float sum, float& color) {
      if ((mask >> channel & 1) != 0) color = sum * scale;
    });
    copy_to_plane(ctx, colors, plane, rect);
  }
}

}  // namespace

bool has_accumulation_buffer(Context& ctx) {
  const std::shared_ptr<Drawable>& drawable = ctx.framebuffers().draw->drawable();
  return drawable && drawable->has_accumulation_buffer;
}

void clear_accumulation(Context& ctx) {
  if (!has_accumulation_buffer(ctx)) return;
  resource::Image& sums = accumulation_image(ctx);
  const Float4 value = state_of(ctx).clear_accum;
  for_each_channel(sums, sums.bounds().intersection(scissor_rect(ctx)), nullptr,
                   [&](int channel, float& sum, float) { sum = value[channel]; });
}

void accumulate(Context& ctx, GLenum operation, float value) {
  resource::Image& sums = accumulation_image(ctx);
  const Rect rect = sums.bounds().intersection(scissor_rect(ctx));
  if (rect.empty()) return;
  if (operation == GL_RETURN) return return_colors(ctx, sums, rect, value);

  std::shared_ptr<resource::Image> colors;
  if (operation == GL_ACCUM || operation == GL_LOAD) {
    const Framebuffer& read = *ctx.framebuffers().read;
    const Plane plane = read.plane(read.read_attachment());
    if (!plane) return;
    colors = copy_from_plane(ctx, plane, rect, kAccumulationFormat);
  }
  const float kept = operation == GL_LOAD ? 0 : operation == GL_MULT ? value : 1;
  const float added = operation == GL_ADD ? value : 0;
  for_each_channel(sums, rect, colors.get(), [&](int, float& sum, float color) {
    sum = std::clamp(sum * kept + added + color * value, -1.0F, 1.0F);
  });
}

}  // namespace penumbra::legacy
