// The formats in which images are stored, and the one table that describes them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace penumbra::format {

// No suffix means unsigned normalised. "x" is padding, which may hold anything and is never read.
// Luminance and intensity are R or RG formats under a swizzle; kSr8A8 serves sRGB luminance with linear alpha.
// Depth takes 4 bytes and is a key, ordered as an unsigned integer: the integer in the low bits, or the float's bits.
// clang-format off
enum class Format : uint8_t {
  kNone,
  kR8, kRg8, kRgbx8, kRgba8, kA8,
  kR16, kRg16, kRgbx16, kRgba16, kA16,
  kR8Snorm, kRg8Snorm, kRgbx8Snorm, kRgba8Snorm, kA8Snorm,
  kR16Snorm, kRg16Snorm, kRgbx16Snorm, kRgba16Snorm, kA16Snorm,
  kR16F, kRg16F, kRgbx16F, kRgba16F, kA16F,
  kR32F, kRg32F, kRgbx32F, kRgba32F, kA32F,
  kR8UI, kRg8UI, kRgbx8UI, kRgba8UI, kA8UI,
  kR8I, kRg8I, kRgbx8I, kRgba8I, kA8I,
  kR16UI, kRg16UI, kRgbx16UI, kRgba16UI, kA16UI,
  kR16I, kRg16I, kRgbx16I, kRgba16I, kA16I,
  kR32UI, kRg32UI, kRgbx32UI, kRgba32UI, kA32UI,
  kR32I, kRg32I, kRgbx32I, kRgba32I, kA32I,
  kSr8, kSr8A8, kSrgbx8, kSrgba8,
  kR8A8, kBgrx8, kBgra8,
  kRgb565, kRgba4, kRgb5A1, kRgb10X2, kRgb10A2, kRgb10A2UI, kR11G11B10F, kRgb9E5,
  kZ16, kZ24, kZ32, kZ32F, kS8,
};
// clang-format on

constexpr size_t kFormatCount = static_cast<size_t>(Format::kS8) + 1;

enum class Kind : uint8_t { kUnorm, kSnorm, kUint, kSint, kFloat, kDepth, kStencil };

struct Info {
  uint8_t bytes = 0;  // 1, 2, 4, 8 or 16; 0 for kNone.
  Kind kind = Kind::kUnorm;
  // Of R, G, B and A; depth and stencil are in R. A channel of no bits is absent, and reads as in (0, 0, 0, 1).
  // A float channel of 11 or 10 bits has no sign; one of 9 bits shares the exponent in the texel's top 5 bits.
  std::array<uint8_t, 4> bits{};
  std::array<uint8_t, 4> offset{};  // From the lowest bit of the little-endian texel. No channel straddles two words.
  bool srgb = false;                // Applies to R, G and B.
  bool float_key = false;           // Depth is a float, not an integer.

  [[nodiscard]] constexpr bool is_integer() const { return kind == Kind::kUint || kind == Kind::kSint; }
  [[nodiscard]] constexpr bool is_color() const { return kind != Kind::kDepth && kind != Kind::kStencil; }
  [[nodiscard]] constexpr int words() const { return (bytes + 3) / 4; }
};

extern const std::array<Info, kFormatCount> kFormatTable;

inline const Info& info(Format format) { return kFormatTable[static_cast<size_t>(format)]; }

// The format with the same bits and no sRGB encoding.
constexpr Format without_srgb(Format format) {
  switch (format) {
    case Format::kSr8:
      return Format::kR8;
    case Format::kSr8A8:
      return Format::kR8A8;
    case Format::kSrgbx8:
      return Format::kRgbx8;
    case Format::kSrgba8:
      return Format::kRgba8;
    default:
      return format;
  }
}

}  // namespace penumbra::format
