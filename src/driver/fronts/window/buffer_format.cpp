#include "window/buffer_format.hpp"

#include <utility>

namespace penumbra::window {

std::vector<BufferFormat> buffer_formats(format::Format color) {
  std::vector<BufferFormat> formats;
  for (const int samples : {0, 2, 4, 8})
    for (const auto& [depth, stencil] : {std::pair{0, 0}, {16, 0}, {24, 0}, {24, 8}, {32, 0}})
      formats.push_back({.color = color, .depth_bits = depth, .stencil_bits = stencil, .samples = samples});
  return formats;
}

format::Format with_srgb(format::Format color) {
  using format::Format;
  return color == Format::kRgba8 ? Format::kSrgba8 : color == Format::kRgbx8 ? Format::kSrgbx8 : Format::kNone;
}

}  // namespace penumbra::window
