// Texels and rows of any storage format, to and from RGBA.
//
// sRGB formats are decoded and encoded; pass without_srgb(format) for the stored values. Depth and stencil are in R.
// Absent channels read as in (0, 0, 0, 1). No pointer needs alignment.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "format/format.hpp"

namespace penumbra::format {

using Float4 = std::array<float, 4>;

// RGBA as a shader sees it: integers, sign-extended, for integer and stencil formats; the bits of floats for others.
using Word4 = std::array<uint32_t, 4>;

// The bytes of one texel, then zeros.
using TexelBits = std::array<uint32_t, 4>;

// Packing clamps to the format's range; words are taken as signed for a signed format, and unsigned otherwise.
Word4 unpack_texel(Format format, const void* texel);
TexelBits pack_texel(Format format, const Word4& rgba);

// For formats that hold no integers.
Float4 unpack_floats(Format format, const void* texel);
TexelBits pack_floats(Format format, const Float4& rgba);

// Rows, vectorised, with the same results.
void unpack_row(Format format, const void* texels, std::span<Word4> rgba);
void unpack_row(Format format, const void* texels, std::span<Float4> rgba);
void pack_row(Format format, std::span<const Word4> rgba, void* texels);
void pack_row(Format format, std::span<const Float4> rgba, void* texels);

// Channel i of the result is the source's channel swizzle[i], or a constant.
using Swizzle = std::array<uint8_t, 4>;
constexpr uint8_t kSwizzleZero = 4;
constexpr uint8_t kSwizzleOne = 5;
constexpr Swizzle kNoSwizzle = {0, 1, 2, 3};

// Both formats hold integers, of either sign, or neither does. The rows don't overlap.
void convert_row(Format from, const void* source, Format to, void* destination, size_t count,
                 const Swizzle& swizzle = kNoSwizzle);

}  // namespace penumbra::format
