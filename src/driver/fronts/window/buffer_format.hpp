// The buffers that a surface has.
#pragma once

#include <vector>

#include "format/format.hpp"

namespace penumbra::window {

struct BufferFormat {
  format::Format color = format::Format::kRgba8;
  int depth_bits = 0;    // 0, 16, 24 or 32.
  int stencil_bits = 0;  // 0 or 8.
  int samples = 0;       // 0 unless multisampled.
  bool has_front = false;
  bool has_back = true;
  bool has_accumulation = false;

  // Of red, green, blue or alpha.
  [[nodiscard]] int bits(int channel) const { return format::info(color).bits[channel]; }
  [[nodiscard]] int color_bits() const { return bits(0) + bits(1) + bits(2) + bits(3); }
  // Whether a context made for one can draw to the other (EGL 1.5, section 2.2; GLX 1.4, section 2.1).
  [[nodiscard]] bool has_same_bits(const BufferFormat& other) const {
    return format::info(color).bits == format::info(other.color).bits && depth_bits == other.depth_bits &&
           stencil_bits == other.stencil_bits && samples == other.samples;
  }
};

// Every mix of depth, stencil and samples that we offer with a colour format.
std::vector<BufferFormat> buffer_formats(format::Format color);

// The sRGB format with the same bits, or kNone.
format::Format with_srgb(format::Format color);

}  // namespace penumbra::window
