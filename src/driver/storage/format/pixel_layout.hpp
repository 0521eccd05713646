// Pixels as a client holds them, and their conversion to and from RGBA and storage formats.
//
// No pointer needs alignment. Nothing here decodes or encodes sRGB: pixel transfers move the stored values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "format/format.hpp"
#include "format/texel.hpp"

namespace penumbra::format {

// clang-format off
enum class Components : uint8_t {
  kRed, kGreen, kBlue, kAlpha, kRg, kRgb, kBgr, kRgba, kBgra, kAbgr, kLuminance, kLuminanceAlpha,
  kDepth, kStencil, kDepthStencil,
};

// Packed types are named as in GL: by their fields from the highest bit down. The first component takes the highest
// field, or the lowest in a "Rev" type.
enum class PixelType : uint8_t {
  kUint8, kInt8, kUint16, kInt16, kUint32, kInt32, kHalf, kFloat,
  k332, k233Rev, k565, k565Rev, k4444, k4444Rev, k5551, k1555Rev, k8888, k8888Rev, k1010102, k2101010Rev,
  k10F11F11FRev, k5999Rev, kDepth24Stencil8, kDepth32FStencil8,
};
// clang-format on

// The caller has checked that the type suits the components.
struct PixelLayout {
  Components components = Components::kRgba;
  PixelType type = PixelType::kUint8;
  bool integer = false;  // Colour is not normalised.
  bool swap_bytes = false;
};

int component_count(Components components);
bool is_packed(PixelType type);
bool is_signed(PixelType type);
size_t element_bytes(PixelType type);  // Of one component, or of a whole packed pixel.
size_t pixel_bytes(const PixelLayout& layout);

// Client pixels to RGBA. Luminance gives (L, L, L, A), and depth is in R. Nothing is clamped.
void read_pixels(const PixelLayout& layout, const void* pixels, std::span<Float4> rgba);
// For integer colour, sign-extended if is_signed(layout.type), and for stencil indices, which are in R.
void read_pixels(const PixelLayout& layout, const void* pixels, std::span<Word4> rgba);

// RGBA to client pixels. Luminance takes R alone. Float types are not clamped; others are, to their range, but stencil
// indices are masked. Of a depth-stencil pixel, floats write the depth and words the stencil; the rest is kept.
void write_pixels(const PixelLayout& layout, std::span<const Float4> rgba, void* pixels);
void write_pixels(const PixelLayout& layout, std::span<const Word4> rgba, bool rgba_is_signed, void* pixels);

// Rows in memory; the stride is in bytes, and may be negative.
struct SourceRows {
  const void* data = nullptr;
  ptrdiff_t stride = 0;
};
struct DestinationRows {
  void* data = nullptr;
  ptrdiff_t stride = 0;
};

// Client pixels to storage and back, by the fastest way, and for depth with no loss to floats. The swizzle applies to
// the RGBA between them: luminance-alpha in an RG format takes {0, 3, 3, 3} on the way in.
// Of depth-stencil pixels, a depth format reads or writes the depth, and kS8 the stencil.
void pixels_to_texels(const PixelLayout& layout, SourceRows pixels, Format format, DestinationRows texels, size_t width,
                      size_t height, const Swizzle& swizzle = kNoSwizzle);
void texels_to_pixels(Format format, SourceRows texels, const PixelLayout& layout, DestinationRows pixels, size_t width,
                      size_t height, const Swizzle& swizzle = kNoSwizzle);

}  // namespace penumbra::format
