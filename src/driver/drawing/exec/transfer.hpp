// Descriptions of work on images that is not drawing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "base/rect.hpp"
#include "pipeline/texture.hpp"
#include "resource/image.hpp"

namespace penumbra::exec {

// Of every layer and sample of a target.
struct Clear {
  struct Color {
    std::array<uint32_t, 4> value{};  // Float or integer bits, as the buffer's format takes them.
    uint8_t write_mask = 0;           // Bit 0 is red. 0 leaves the buffer alone.
  };

  Rect scissor = kEverywhere;
  std::array<Color, ir::kDrawBuffers> colors;  // By draw buffer.
  bool encode_srgb = false;
  std::optional<float> depth;  // In [0, 1].
  uint8_t stencil = 0, stencil_write_mask = 0;
};

// Between two colour, two depth or two stencil images; their formats may differ. Pixels whose source lies outside its
// image are left alone. Several samples become one by their mean, or for integers, depth and stencil by taking the
// first.
struct Blit {
  resource::ImageLayer source, destination;
  Rect source_rect, destination_rect;  // As glBlitFramebuffer has them: x1 < x0 or y1 < y0 flips.
  Rect scissor = kEverywhere;
  pipeline::Filter filter = pipeline::Filter::kNearest;
  pipeline::Swizzle swizzle = pipeline::kNoSwizzle;  // Applied to the source's texels.
  bool decode_srgb = false, encode_srgb = false;
};

// Takes a part of a read: `texels` is the one at (part.x0, part.y0), in the image's format, resolved to one sample.
// Called on any thread, side by side for parts that do not overlap.
using TexelSink = std::function<void(const Rect& part, const std::byte* texels, size_t row_pitch)>;

}  // namespace penumbra::exec
