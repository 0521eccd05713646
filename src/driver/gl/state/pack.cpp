// Converts texels in the jobs that draw them (GL 3.3, sections 4.3.2 and 6.1.4).
#include "state/pack.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "exec/queue.hpp"
#include "format/channel.hpp"
#include "state/framebuffer_state.hpp"
#include "state/pixel_transfer.hpp"

namespace penumbra::state {
namespace {

// An exec::TexelSink. It owns all that it reads, since it may run after the call has returned.
struct PixelPacker {
  PixelDestination destination;
  int origin_x = 0;  // The texel that becomes the first pixel.
  int origin_y = 0;
  format::Format storage = format::Format::kNone;
  format::Swizzle swizzle = format::kNoSwizzle;
  std::shared_ptr<const PixelStore> transfer;  // Null if the transfer operations change nothing.
  bool clamps = false;
  bool sums_luminance = false;

  void operator()(const Rect& part, const std::byte* texels, size_t row_pitch) const {
    const int x = part.x0 - origin_x;
    const int y = part.y0 - origin_y;
    if (!transfer && !clamps && !sums_luminance) {
      return format::texels_to_pixels(storage, {texels, static_cast<ptrdiff_t>(row_pitch)}, destination.format.layout,
                                      {destination.at(x, y), static_cast<ptrdiff_t>(destination.row_stride)},
                                      part.width(), part.height(), swizzle);
    }
    const bool holds_words = format::info(storage).is_integer() || storage == format::Format::kS8;
    for (int row = 0; row < part.height(); ++row, texels += row_pitch) {
      if (holds_words) {
        pack_words(texels, part.width(), destination.at(x, y + row));
      } else {
        pack_floats(texels, part.width(), destination.at(x, y + row));
      }
    }
  }

  void pack_floats(const std::byte* texels, int count, std::byte* pixels) const {
    std::vector<format::Float4> values(count);
    format::unpack_row(storage, texels, std::span(values));
    if (swizzle != format::kNoSwizzle) {
      for (format::Float4& value : values) value[1] = value[2] = 0;
    }
    if (transfer) (format::info(storage).is_color() ? transfer_colors : transfer_depths)(*transfer, values);
    for (format::Float4& value : values) {
      if (sums_luminance) value[0] += value[1] + value[2];
      if (clamps) std::ranges::transform(value, value.begin(), format::saturate);
    }
    format::write_pixels(destination.format.layout, std::span<const format::Float4>(values), pixels);
  }

  void pack_words(const std::byte* texels, int count, std::byte* pixels) const {
    const bool is_signed = format::info(storage).kind == format::Kind::kSint;
    std::vector<format::Word4> values(count);
    format::unpack_row(storage, texels, std::span(values));
    if (transfer) transfer_stencils(*transfer, values);
    if (sums_luminance) {
      for (format::Word4& value : values) value[0] = saturated_sum(value, is_signed);
    }
    format::write_pixels(destination.format.layout, values, is_signed, pixels);
  }

  static uint32_t saturated_sum(const format::Word4& rgb, bool is_signed) {
    int64_t sum = 0;
    for (int channel = 0; channel < 3; ++channel) {
      sum += is_signed ? int64_t{static_cast<int32_t>(rgb[channel])} : int64_t{rgb[channel]};
    }
    return static_cast<uint32_t>(is_signed ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX)
                                           : std::min<int64_t>(sum, UINT32_MAX));
  }
};

PixelPacker plain_packer(const Plane& plane, const Rect& rect, const PixelDestination& destination) {
  return {destination, rect.x0, rect.y0, format::without_srgb(plane.texels.image->format()),
          reading_swizzle(plane.format->base)};
}

PixelPacker transferring_packer(Context& ctx, const Plane& plane, const Rect& rect, const PixelDestination& destination,
                                bool transfers) {
  PixelPacker packer = plain_packer(plane, rect, destination);
  if (transfers) packer.transfer = std::make_shared<const PixelStore>(ctx.pixel_store());
  return packer;
}

void pack_color_buffer(Context& ctx, const Plane& plane, const Rect& rect, const PixelDestination& destination) {
  const InternalFormat& internal = *plane.format;
  const format::PixelLayout& layout = destination.format.layout;
  const bool transfers = !internal.is_integer() && ctx.pixel_store().transfer.changes_color();
  PixelPacker packer = transferring_packer(ctx, plane, rect, destination, transfers);
  packer.sums_luminance = (layout.components == format::Components::kLuminance ||
                           layout.components == format::Components::kLuminanceAlpha) &&
                          (transfers || component_bits(internal, Component::kGreen) > 0);
  const GLenum setting = ctx.framebuffers().clamping.read;
  const bool may_leave_range = internal.info().kind != format::Kind::kUnorm || transfers || packer.sums_luminance;
  packer.clamps = may_leave_range && !internal.is_integer() &&
                  (setting == GL_FIXED_ONLY ? internal.is_normalized() : setting == GL_TRUE);
  ctx.queue().read(plane.texels, rect, packer, destination.buffer);
}

// Neighbouring jobs would share bytes, so the bits are set afterwards.
void pack_stencil_bits(Context& ctx, const Plane& plane, const Rect& rect, const PixelDestination& destination) {
  const Rect inside = rect.intersection(plane.texels.image->bounds());
  if (inside.empty()) return;
  const auto width = static_cast<size_t>(inside.width());
  std::vector<std::byte> indices(width * inside.height());
  const PixelDestination bytes{{{GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, {format::Components::kStencil}},
                                {inside.width(), inside.height()},
                                indices.data(),
                                1,
                                width}};
  ctx.queue().read(plane.texels, inside,
                   transferring_packer(ctx, plane, inside, bytes, ctx.pixel_store().transfer.changes_stencil()));
  for (int y = inside.y0; y < inside.y1; ++y) {
    for (int x = inside.x0; x < inside.x1; ++x) {
      write_bit(destination, x - rect.x0, y - rect.y0,
                (std::to_integer<int>(*bytes.at(x - inside.x0, y - inside.y0)) & 1) != 0);
    }
  }
}

}  // namespace

bool check_read_buffers(Context& ctx, bool color, bool depth, bool stencil) {
  const Framebuffer& framebuffer = *ctx.framebuffers().read;
  if (color && !framebuffer.plane(framebuffer.read_attachment())) {
    return ctx.fail(GL_INVALID_OPERATION, "the read buffer is GL_NONE or has no image");
  }
  if (depth && !framebuffer.plane(kDepthAttachment)) {
    return ctx.fail(GL_INVALID_OPERATION, "the read framebuffer has no depth buffer");
  }
  return !stencil || framebuffer.plane(kStencilAttachment) ||
         ctx.fail(GL_INVALID_OPERATION, "the read framebuffer has no stencil buffer");
}

void pack_framebuffer(Context& ctx, const Rect& rect, const PixelDestination& destination) {
  if (!destination.data || rect.empty()) return;
  const Framebuffer& framebuffer = *ctx.framebuffers().read;
  const ClientFormat& client = destination.format;
  const PixelTransfer& transfer = ctx.pixel_store().transfer;
  if (client.is_color())
    return pack_color_buffer(ctx, framebuffer.plane(framebuffer.read_attachment()), rect, destination);
  if (client.is_bitmap()) return pack_stencil_bits(ctx, framebuffer.plane(kStencilAttachment), rect, destination);
  if (client.has_depth()) {
    // Stencil goes into the same words, so then this read must finish first.
    const Plane plane = framebuffer.plane(kDepthAttachment);
    ctx.queue().read(plane.texels, rect, transferring_packer(ctx, plane, rect, destination, transfer.changes_depth()),
                     client.has_stencil() ? nullptr : destination.buffer);
  }
  if (client.has_stencil()) {
    const Plane plane = framebuffer.plane(kStencilAttachment);
    ctx.queue().read(plane.texels, rect, transferring_packer(ctx, plane, rect, destination, transfer.changes_stencil()),
                     destination.buffer);
  }
}

void pack_surface(Context& ctx, const Surface& surface, const Offset& offset, const PixelDestination& destination) {
  const Extent& extent = destination.extent;
  if (!destination.data || extent.empty()) return;
  const Rect rect{offset.x, offset.y, offset.x + extent.width, offset.y + extent.height};
  const ClientFormat& client = destination.format;
  // A buffer has one writer at a time, so only a single read can be left to finish by itself.
  const bool is_one_read = extent.depth == 1 && client.format != GL_DEPTH_STENCIL;
  for (int z = 0; z < extent.depth; ++z) {
    const PixelDestination slice{destination.part({0, 0, z}, {extent.width, extent.height})};
    const auto pack = [&](const std::shared_ptr<resource::Image>& image) {
      const Plane plane{{image, surface.first_layer + offset.z + z}, surface.format};
      ctx.queue().read(plane.texels, rect, plain_packer(plane, rect, slice),
                       is_one_read ? destination.buffer : nullptr);
    };
    if (client.format != GL_STENCIL_INDEX) pack(surface.image);
    if (client.has_stencil()) pack(surface.stencil);
  }
}

Rect saturated_rect(int x, int y, int width, int height) {
  constexpr int64_t kFar = int64_t{1} << 29;
  const auto limited = [&](int64_t value) { return static_cast<int>(std::clamp(value, -kFar, kFar)); };
  return {limited(x), limited(y), limited(int64_t{x} + width), limited(int64_t{y} + height)};
}

}  // namespace penumbra::state
