// Where a surface's picture goes: an X window, or a program's memory.
#pragma once

#include <memory>
#include <optional>

#include "format/pixel_layout.hpp"

namespace penumbra::exec {
class Queue;
}  // namespace penumbra::exec

namespace penumbra::resource {
class Image;
}  // namespace penumbra::resource

namespace penumbra::window {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

class Output {
 public:
  virtual ~Output() = default;

  // Nothing once the window is gone.
  virtual std::optional<Size> size() = 0;
  // Returns when the picture has arrived, and tells whether it did.
  virtual bool show(exec::Queue& queue, const std::shared_ptr<resource::Image>& image) = 0;
  // Puts what the window system has drawn into the red, green and blue of a new image of 8-bit channels, if it has
  // such a picture. Returns whether any texel has changed.
  virtual bool fetch(resource::Image& /*image*/) { return false; }
};

// Converts a whole image, each tile in the job that draws it. `rows` starts at the bottom row.
void copy_image(exec::Queue& queue, const std::shared_ptr<resource::Image>& image, const format::PixelLayout& layout,
                format::DestinationRows rows, const format::Swizzle& swizzle = format::kNoSwizzle);

}  // namespace penumbra::window
