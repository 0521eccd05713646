#include "osmesa/client_buffer.hpp"

#include <cstring>

#include "exec/queue.hpp"
#include "resource/image.hpp"

namespace penumbra::osmesa {
namespace {

using format::Components;
using format::Format;
using format::PixelType;

std::optional<Components> components_of(Order order) {
  switch (order) {
    case Order::kRgba:
    case Order::kArgb:
      return Components::kRgba;
    case Order::kBgra:
      return Components::kBgra;
    case Order::kRgb:
      return Components::kRgb;
    case Order::kBgr:
      return Components::kBgr;
    default:
      return std::nullopt;
  }
}

// Copies `bytes` of each texel to byte `offset` of each of the copy's values.
void interleave(exec::Queue& queue, const std::shared_ptr<resource::Image>& image, size_t bytes, size_t offset,
                size_t value_size, std::byte* values) {
  queue.read({image}, image->bounds(), [&](const Rect& part, const std::byte* texels, size_t row_pitch) {
    for (int y = 0; y < part.height(); ++y) {
      std::byte* row = values + (static_cast<size_t>(part.y0 + y) * image->width() + part.x0) * value_size + offset;
      for (int x = 0; x < part.width(); ++x)
        std::memcpy(row + x * value_size, texels + y * row_pitch + x * image->texel_size(), bytes);
    }
  });
}

}  // namespace

std::optional<ClientFormat> client_format(Order order, GLenum type) {
  if (order == Order::kRgb565 && type == GL_UNSIGNED_SHORT_5_6_5)
    return ClientFormat{Format::kRgb565, {Components::kRgb, PixelType::k565}, format::kNoSwizzle};
  const std::optional<Components> components = components_of(order);
  if (!components) return std::nullopt;
  const bool has_alpha = format::component_count(*components) == 4;
  const format::Swizzle swizzle = order == Order::kArgb ? format::Swizzle{3, 0, 1, 2} : format::kNoSwizzle;
  switch (type) {
    case GL_UNSIGNED_BYTE:
      return ClientFormat{has_alpha ? Format::kRgba8 : Format::kRgbx8, {*components, PixelType::kUint8}, swizzle};
    case GL_UNSIGNED_SHORT:
      return ClientFormat{has_alpha ? Format::kRgba16 : Format::kRgbx16, {*components, PixelType::kUint16}, swizzle};
    case GL_FLOAT:
      return ClientFormat{has_alpha ? Format::kRgba32F : Format::kRgbx32F, {*components, PixelType::kFloat}, swizzle};
    default:
      return std::nullopt;
  }
}

int ClientBuffer::depth_bytes() const { return depth_source->depth->format() == Format::kZ16 ? 2 : 4; }

// A value is 16 bits of depth, or 24 with the stencil above them. The bottom row is first, as in Mesa.
void ClientBuffer::copy_depth(exec::Queue& queue) {
  const size_t value_size = depth_bytes();
  depth.resize(value_size * depth_source->width * depth_source->height);
  interleave(queue, depth_source->depth, value_size, 0, value_size, depth.data());
  if (depth_source->stencil) interleave(queue, depth_source->stencil, 1, 3, value_size, depth.data());
}

bool ClientOutput::show(exec::Queue& queue, const std::shared_ptr<resource::Image>& image) {
  const ClientFormat& format = buffer_.format;
  // Shorter rows would overlap, and the last would end outside the buffer.
  if (buffer_.row_length != 0 && buffer_.row_length < image->width()) return false;
  const ptrdiff_t row_length = buffer_.row_length != 0 ? buffer_.row_length : image->width();
  const ptrdiff_t pitch = row_length * static_cast<ptrdiff_t>(format::pixel_bytes(format.layout));
  std::byte* last_row = static_cast<std::byte*>(buffer_.pixels) + (image->height() - 1) * pitch;
  const auto rows = buffer_.bottom_row_first ? format::DestinationRows{buffer_.pixels, pitch}
                                             : format::DestinationRows{last_row, -pitch};
  window::copy_image(queue, image, format.layout, rows, format.swizzle);
  if (buffer_.depth_source) buffer_.copy_depth(queue);
  return true;
}

}  // namespace penumbra::osmesa
