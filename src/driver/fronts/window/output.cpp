#include "window/output.hpp"

#include "base/float_environment.hpp"
#include "exec/queue.hpp"
#include "resource/image.hpp"

namespace penumbra::window {

void copy_image(exec::Queue& queue, const std::shared_ptr<resource::Image>& image, const format::PixelLayout& layout,
                format::DestinationRows rows, const format::Swizzle& swizzle) {
  const FloatEnvironment environment;
  const auto pixel_size = static_cast<ptrdiff_t>(format::pixel_bytes(layout));
  queue.read({image}, image->bounds(), [&](const Rect& part, const std::byte* texels, size_t row_pitch) {
    std::byte* first = static_cast<std::byte*>(rows.data) + part.y0 * rows.stride + part.x0 * pixel_size;
    format::texels_to_pixels(image->format(), {texels, static_cast<ptrdiff_t>(row_pitch)}, layout, {first, rows.stride},
                             part.width(), part.height(), swizzle);
  });
}

}  // namespace penumbra::window
