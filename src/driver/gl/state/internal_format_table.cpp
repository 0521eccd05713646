// The table of internal formats.
#include <algorithm>
#include <span>

#include "state/internal_format.hpp"

namespace penumbra::state {
namespace internal_format_table {
namespace {

using enum format::Format;
using Blocks = format::Compression;

constexpr uint16_t kDesktop = InternalFormat::kInCore | InternalFormat::kInCompat;
constexpr uint16_t kEs = InternalFormat::kInEs;
constexpr uint16_t kUnsized = InternalFormat::kUnsized;
constexpr uint16_t kListed = InternalFormat::kListed;
constexpr uint16_t kDesktopTarget = kDesktop | InternalFormat::kDesktopRenderable;
constexpr uint16_t kEsTarget = kEs | InternalFormat::kEsRenderable;
constexpr uint16_t kTarget = kDesktopTarget | kEsTarget;
constexpr uint16_t kLegacy = InternalFormat::kInCompat | InternalFormat::kDesktopRenderable;
constexpr uint16_t kGeneric = InternalFormat::kGenericCompressed | kUnsized | kDesktop;
constexpr uint16_t kLegacyGeneric = InternalFormat::kGenericCompressed | kUnsized | InternalFormat::kInCompat;

// Where several formats share a storage format, the first sized one that is not legacy describes a drawable's image.
constexpr InternalFormat kRows[] = {
    {GL_RGBA, GL_RGBA, kRgba8, kDesktopTarget | kEs | kUnsized},
    {GL_RGB, GL_RGB, kRgbx8, kDesktopTarget | kEs | kUnsized},
    {GL_RG, GL_RG, kRg8, kDesktopTarget | kEs | kUnsized},
    {GL_RED, GL_RED, kR8, kDesktopTarget | kEs | kUnsized},
    {GL_RGBA8, GL_RGBA, kRgba8, kTarget},
    {GL_RGB8, GL_RGB, kRgbx8, kTarget},
    {GL_RG8, GL_RG, kRg8, kTarget},
    {GL_R8, GL_RED, kR8, kTarget},

    {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT, kZ24, kDesktopTarget | kEs | kUnsized},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, kZ16, kTarget},
    {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, kZ24, kTarget},
    {GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT, kZ32, kDesktopTarget},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, kZ32F, kTarget},
    {GL_DEPTH_STENCIL, GL_DEPTH_STENCIL, kZ24, kDesktopTarget | kEs | kUnsized},
    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, kZ24, kTarget},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, kZ32F, kTarget},
    {GL_STENCIL_INDEX, GL_STENCIL_INDEX, kS8, kDesktopTarget | kUnsized},
    {GL_STENCIL_INDEX8, GL_STENCIL_INDEX, kS8, kTarget},
    {GL_STENCIL_INDEX1, GL_STENCIL_INDEX, kS8, kDesktopTarget},
    {GL_STENCIL_INDEX4, GL_STENCIL_INDEX, kS8, kDesktopTarget},
    {GL_STENCIL_INDEX16, GL_STENCIL_INDEX, kS8, kDesktopTarget},

    {GL_RGBA16, GL_RGBA, kRgba16, kTarget},
    {GL_RGB16, GL_RGB, kRgbx16, kDesktopTarget | kEs},
    {GL_RG16, GL_RG, kRg16, kTarget},
    {GL_R16, GL_RED, kR16, kTarget},
    {GL_RGB565, GL_RGB, kRgb565, kTarget},
    {GL_RGBA4, GL_RGBA, kRgba4, kTarget},
    {GL_RGB5_A1, GL_RGBA, kRgb5A1, kTarget},
    {GL_RGB10, GL_RGB, kRgb10X2, kDesktopTarget},
    {GL_RGB10_A2, GL_RGBA, kRgb10A2, kTarget},
    {GL_R3_G3_B2, GL_RGB, kRgbx8, kDesktopTarget},
    {GL_RGB4, GL_RGB, kRgbx8, kDesktopTarget},
    {GL_RGB5, GL_RGB, kRgbx8, kDesktopTarget},
    {GL_RGB12, GL_RGB, kRgbx16, kDesktopTarget},
    {GL_RGBA2, GL_RGBA, kRgba8, kDesktopTarget},
    {GL_RGBA12, GL_RGBA, kRgba16, kDesktopTarget},
    {GL_BGRA, GL_RGBA, kBgra8, kEs | kUnsized},
    {GL_BGRA8_EXT, GL_RGBA, kBgra8, kEsTarget},
    {GL_RGB8, GL_RGB, kBgrx8, InternalFormat::kDesktopRenderable | InternalFormat::kEsRenderable},

    {GL_SRGB, GL_RGB, kSrgbx8, kDesktopTarget | kUnsized},
    {GL_SRGB_ALPHA, GL_RGBA, kSrgba8, kDesktopTarget | kUnsized},
    {GL_SRGB8, GL_RGB, kSrgbx8, kDesktopTarget | kEs},
    {GL_SRGB8_ALPHA8, GL_RGBA, kSrgba8, kTarget},

    {GL_RED_SNORM, GL_RED, kR8Snorm, kDesktopTarget | kUnsized},
    {GL_RG_SNORM, GL_RG, kRg8Snorm, kDesktopTarget | kUnsized},
    {GL_RGB_SNORM, GL_RGB, kRgbx8Snorm, kDesktopTarget | kUnsized},
    {GL_RGBA_SNORM, GL_RGBA, kRgba8Snorm, kDesktopTarget | kUnsized},
    {GL_R8_SNORM, GL_RED, kR8Snorm, kDesktopTarget | kEs},
    {GL_RG8_SNORM, GL_RG, kRg8Snorm, kDesktopTarget | kEs},
    {GL_RGB8_SNORM, GL_RGB, kRgbx8Snorm, kDesktopTarget | kEs},
    {GL_RGBA8_SNORM, GL_RGBA, kRgba8Snorm, kDesktopTarget | kEs},
    {GL_R16_SNORM, GL_RED, kR16Snorm, kDesktopTarget | kEs},
    {GL_RG16_SNORM, GL_RG, kRg16Snorm, kDesktopTarget | kEs},
    {GL_RGB16_SNORM, GL_RGB, kRgbx16Snorm, kDesktopTarget | kEs},
    {GL_RGBA16_SNORM, GL_RGBA, kRgba16Snorm, kDesktopTarget | kEs},

    {GL_R16F, GL_RED, kR16F, kTarget},
    {GL_RG16F, GL_RG, kRg16F, kTarget},
    {GL_RGB16F, GL_RGB, kRgbx16F, kTarget},
    {GL_RGBA16F, GL_RGBA, kRgba16F, kTarget},
    {GL_R32F, GL_RED, kR32F, kTarget},
    {GL_RG32F, GL_RG, kRg32F, kTarget},
    {GL_RGB32F, GL_RGB, kRgbx32F, kDesktopTarget | kEs},
    {GL_RGBA32F, GL_RGBA, kRgba32F, kTarget},
    {GL_R11F_G11F_B10F, GL_RGB, kR11G11B10F, kTarget},
    {GL_RGB9_E5, GL_RGB, kRgb9E5, kDesktop | kEs},

    {GL_RGB10_A2UI, GL_RGBA, kRgb10A2UI, kTarget},
    {GL_R8UI, GL_RED, kR8UI, kTarget},
    {GL_RG8UI, GL_RG, kRg8UI, kTarget},
    {GL_RGB8UI, GL_RGB, kRgbx8UI, kDesktopTarget | kEs},
    {GL_RGBA8UI, GL_RGBA, kRgba8UI, kTarget},
    {GL_R8I, GL_RED, kR8I, kTarget},
    {GL_RG8I, GL_RG, kRg8I, kTarget},
    {GL_RGB8I, GL_RGB, kRgbx8I, kDesktopTarget | kEs},
    {GL_RGBA8I, GL_RGBA, kRgba8I, kTarget},
    {GL_R16UI, GL_RED, kR16UI, kTarget},
    {GL_RG16UI, GL_RG, kRg16UI, kTarget},
    {GL_RGB16UI, GL_RGB, kRgbx16UI, kDesktopTarget | kEs},
    {GL_RGBA16UI, GL_RGBA, kRgba16UI, kTarget},
    {GL_R16I, GL_RED, kR16I, kTarget},
    {GL_RG16I, GL_RG, kRg16I, kTarget},
    {GL_RGB16I, GL_RGB, kRgbx16I, kDesktopTarget | kEs},
    {GL_RGBA16I, GL_RGBA, kRgba16I, kTarget},
    {GL_R32UI, GL_RED, kR32UI, kTarget},
    {GL_RG32UI, GL_RG, kRg32UI, kTarget},
    {GL_RGB32UI, GL_RGB, kRgbx32UI, kDesktopTarget | kEs},
    {GL_RGBA32UI, GL_RGBA, kRgba32UI, kTarget},
    {GL_R32I, GL_RED, kR32I, kTarget},
    {GL_RG32I, GL_RG, kRg32I, kTarget},
    {GL_RGB32I, GL_RGB, kRgbx32I, kDesktopTarget | kEs},
    {GL_RGBA32I, GL_RGBA, kRgba32I, kTarget},

    {GL_COMPRESSED_RED, GL_RED, kR8, kGeneric},
    {GL_COMPRESSED_RG, GL_RG, kRg8, kGeneric},
    {GL_COMPRESSED_RGB, GL_RGB, kRgbx8, kGeneric},
    {GL_COMPRESSED_RGBA, GL_RGBA, kRgba8, kGeneric},
    {GL_COMPRESSED_SRGB, GL_RGB, kSrgbx8, kGeneric},
    {GL_COMPRESSED_SRGB_ALPHA, GL_RGBA, kSrgba8, kGeneric},
    {GL_COMPRESSED_ALPHA, GL_ALPHA, kA8, kLegacyGeneric},
    {GL_COMPRESSED_LUMINANCE, GL_LUMINANCE, kR8, kLegacyGeneric},
    {GL_COMPRESSED_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, kR8A8, kLegacyGeneric},
    {GL_COMPRESSED_INTENSITY, GL_INTENSITY, kR8, kLegacyGeneric},
    {GL_COMPRESSED_SLUMINANCE, GL_LUMINANCE, kSr8, kLegacyGeneric},
    {GL_COMPRESSED_SLUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, kSr8A8, kLegacyGeneric},

    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_RGB, kRgbx8, kDesktop | kEs | kListed, Blocks::kDxt1Rgb},
    {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_RGBA, kRgba8, kDesktop | kEs | kListed, Blocks::kDxt1Rgba},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_RGBA, kRgba8, kDesktop | kEs | kListed, Blocks::kDxt3},
    {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_RGBA, kRgba8, kDesktop | kEs | kListed, Blocks::kDxt5},
    {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_RGB, kSrgbx8, kDesktop, Blocks::kDxt1Rgb},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, GL_RGBA, kSrgba8, kDesktop, Blocks::kDxt1Rgba},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, GL_RGBA, kSrgba8, kDesktop, Blocks::kDxt3},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, GL_RGBA, kSrgba8, kDesktop, Blocks::kDxt5},
    {GL_COMPRESSED_RED_RGTC1, GL_RED, kR8, kDesktop | kEs, Blocks::kRgtc1},
    {GL_COMPRESSED_SIGNED_RED_RGTC1, GL_RED, kR8Snorm, kDesktop | kEs, Blocks::kRgtc1Signed},
    {GL_COMPRESSED_RG_RGTC2, GL_RG, kRg8, kDesktop | kEs, Blocks::kRgtc2},
    {GL_COMPRESSED_SIGNED_RG_RGTC2, GL_RG, kRg8Snorm, kDesktop | kEs, Blocks::kRgtc2Signed},
    {GL_COMPRESSED_RGB8_ETC2, GL_RGB, kRgbx8, kDesktop | kEs | kListed, Blocks::kEtc2Rgb},
    {GL_COMPRESSED_SRGB8_ETC2, GL_RGB, kSrgbx8, kDesktop | kEs | kListed, Blocks::kEtc2Rgb},
    {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, GL_RGBA, kRgba8, kDesktop | kEs | kListed, Blocks::kEtc2RgbA1},
    {GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, GL_RGBA, kSrgba8, kDesktop | kEs | kListed, Blocks::kEtc2RgbA1},
    {GL_COMPRESSED_RGBA8_ETC2_EAC, GL_RGBA, kRgba8, kDesktop | kEs | kListed, Blocks::kEtc2Rgba},
    {GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, GL_RGBA, kSrgba8, kDesktop | kEs | kListed, Blocks::kEtc2Rgba},
    {GL_COMPRESSED_R11_EAC, GL_RED, kR16, kDesktop | kEs | kListed, Blocks::kEacR11},
    {GL_COMPRESSED_SIGNED_R11_EAC, GL_RED, kR16Snorm, kDesktop | kEs | kListed, Blocks::kEacR11Signed},
    {GL_COMPRESSED_RG11_EAC, GL_RG, kRg16, kDesktop | kEs | kListed, Blocks::kEacRg11},
    {GL_COMPRESSED_SIGNED_RG11_EAC, GL_RG, kRg16Snorm, kDesktop | kEs | kListed, Blocks::kEacRg11Signed},
    {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_RGBA, kRgba8, kDesktop | kEs, Blocks::kBptc},
    {GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM, GL_RGBA, kSrgba8, kDesktop | kEs, Blocks::kBptc},
    {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT, GL_RGB, kRgbx16F, kDesktop | kEs, Blocks::kBptcSignedFloat},
    {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, GL_RGB, kRgbx16F, kDesktop | kEs, Blocks::kBptcFloat},
    {GL_ETC1_RGB8_OES, GL_RGB, kRgbx8, kEs | kListed, Blocks::kEtc2Rgb},

    {1, GL_LUMINANCE, kR8, kLegacy | kUnsized},
    {2, GL_LUMINANCE_ALPHA, kR8A8, kLegacy | kUnsized},
    {3, GL_RGB, kRgbx8, kLegacy | kUnsized},
    {4, GL_RGBA, kRgba8, kLegacy | kUnsized},

    {GL_ALPHA, GL_ALPHA, kA8, kLegacy | kEs | kUnsized},
    {GL_ALPHA4, GL_ALPHA, kA8, kLegacy},
    {GL_ALPHA8, GL_ALPHA, kA8, kLegacy},
    {GL_ALPHA12, GL_ALPHA, kA16, kLegacy},
    {GL_ALPHA16, GL_ALPHA, kA16, kLegacy},
    {GL_ALPHA_SNORM, GL_ALPHA, kA8Snorm, kLegacy | kUnsized},
    {GL_ALPHA8_SNORM, GL_ALPHA, kA8Snorm, kLegacy},
    {GL_ALPHA16_SNORM, GL_ALPHA, kA16Snorm, kLegacy},
    {GL_ALPHA16F_ARB, GL_ALPHA, kA16F, kLegacy},
    {GL_ALPHA32F_ARB, GL_ALPHA, kA32F, kLegacy},
    {GL_ALPHA8UI_EXT, GL_ALPHA, kA8UI, kLegacy},
    {GL_ALPHA8I_EXT, GL_ALPHA, kA8I, kLegacy},
    {GL_ALPHA16UI_EXT, GL_ALPHA, kA16UI, kLegacy},
    {GL_ALPHA16I_EXT, GL_ALPHA, kA16I, kLegacy},
    {GL_ALPHA32UI_EXT, GL_ALPHA, kA32UI, kLegacy},
    {GL_ALPHA32I_EXT, GL_ALPHA, kA32I, kLegacy},

    {GL_LUMINANCE, GL_LUMINANCE, kR8, kLegacy | kEs | kUnsized},
    {GL_LUMINANCE4, GL_LUMINANCE, kR8, kLegacy},
    {GL_LUMINANCE8, GL_LUMINANCE, kR8, kLegacy},
    {GL_LUMINANCE12, GL_LUMINANCE, kR16, kLegacy},
    {GL_LUMINANCE16, GL_LUMINANCE, kR16, kLegacy},
    {GL_LUMINANCE_SNORM, GL_LUMINANCE, kR8Snorm, kLegacy | kUnsized},
    {GL_LUMINANCE8_SNORM, GL_LUMINANCE, kR8Snorm, kLegacy},
    {GL_LUMINANCE16_SNORM, GL_LUMINANCE, kR16Snorm, kLegacy},
    {GL_LUMINANCE16F_ARB, GL_LUMINANCE, kR16F, kLegacy},
    {GL_LUMINANCE32F_ARB, GL_LUMINANCE, kR32F, kLegacy},
    {GL_LUMINANCE8UI_EXT, GL_LUMINANCE, kR8UI, kLegacy},
    {GL_LUMINANCE8I_EXT, GL_LUMINANCE, kR8I, kLegacy},
    {GL_LUMINANCE16UI_EXT, GL_LUMINANCE, kR16UI, kLegacy},
    {GL_LUMINANCE16I_EXT, GL_LUMINANCE, kR16I, kLegacy},
    {GL_LUMINANCE32UI_EXT, GL_LUMINANCE, kR32UI, kLegacy},
    {GL_LUMINANCE32I_EXT, GL_LUMINANCE, kR32I, kLegacy},

    {GL_INTENSITY, GL_INTENSITY, kR8, kLegacy | kUnsized},
    {GL_INTENSITY4, GL_INTENSITY, kR8, kLegacy},
    {GL_INTENSITY8, GL_INTENSITY, kR8, kLegacy},
    {GL_INTENSITY12, GL_INTENSITY, kR16, kLegacy},
    {GL_INTENSITY16, GL_INTENSITY, kR16, kLegacy},
    {GL_INTENSITY_SNORM, GL_INTENSITY, kR8Snorm, kLegacy | kUnsized},
    {GL_INTENSITY8_SNORM, GL_INTENSITY, kR8Snorm, kLegacy},
    {GL_INTENSITY16_SNORM, GL_INTENSITY, kR16Snorm, kLegacy},
    {GL_INTENSITY16F_ARB, GL_INTENSITY, kR16F, kLegacy},
    {GL_INTENSITY32F_ARB, GL_INTENSITY, kR32F, kLegacy},
    {GL_INTENSITY8UI_EXT, GL_INTENSITY, kR8UI, kLegacy},
    {GL_INTENSITY8I_EXT, GL_INTENSITY, kR8I, kLegacy},
    {GL_INTENSITY16UI_EXT, GL_INTENSITY, kR16UI, kLegacy},
    {GL_INTENSITY16I_EXT, GL_INTENSITY, kR16I, kLegacy},
    {GL_INTENSITY32UI_EXT, GL_INTENSITY, kR32UI, kLegacy},
    {GL_INTENSITY32I_EXT, GL_INTENSITY, kR32I, kLegacy},

    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, kR8A8, kLegacy | kEs | kUnsized},
    {GL_LUMINANCE4_ALPHA4, GL_LUMINANCE_ALPHA, kR8A8, kLegacy},
    {GL_LUMINANCE6_ALPHA2, GL_LUMINANCE_ALPHA, kR8A8, kLegacy},
    {GL_LUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, kR8A8, kLegacy},
    {GL_LUMINANCE12_ALPHA4, GL_LUMINANCE_ALPHA, kRgba16, kLegacy},
    {GL_LUMINANCE12_ALPHA12, GL_LUMINANCE_ALPHA, kRgba16, kLegacy},
    {GL_LUMINANCE16_ALPHA16, GL_LUMINANCE_ALPHA, kRgba16, kLegacy},
    {GL_LUMINANCE_ALPHA_SNORM, GL_LUMINANCE_ALPHA, kRgba8Snorm, kLegacy | kUnsized},
    {GL_LUMINANCE8_ALPHA8_SNORM, GL_LUMINANCE_ALPHA, kRgba8Snorm, kLegacy},
    {GL_LUMINANCE16_ALPHA16_SNORM, GL_LUMINANCE_ALPHA, kRgba16Snorm, kLegacy},
    {GL_LUMINANCE_ALPHA16F_ARB, GL_LUMINANCE_ALPHA, kRgba16F, kLegacy},
    {GL_LUMINANCE_ALPHA32F_ARB, GL_LUMINANCE_ALPHA, kRgba32F, kLegacy},
    {GL_LUMINANCE_ALPHA8UI_EXT, GL_LUMINANCE_ALPHA, kRgba8UI, kLegacy},
    {GL_LUMINANCE_ALPHA8I_EXT, GL_LUMINANCE_ALPHA, kRgba8I, kLegacy},
    {GL_LUMINANCE_ALPHA16UI_EXT, GL_LUMINANCE_ALPHA, kRgba16UI, kLegacy},
    {GL_LUMINANCE_ALPHA16I_EXT, GL_LUMINANCE_ALPHA, kRgba16I, kLegacy},
    {GL_LUMINANCE_ALPHA32UI_EXT, GL_LUMINANCE_ALPHA, kRgba32UI, kLegacy},
    {GL_LUMINANCE_ALPHA32I_EXT, GL_LUMINANCE_ALPHA, kRgba32I, kLegacy},

    {GL_SLUMINANCE, GL_LUMINANCE, kSr8, kLegacy | kUnsized},
    {GL_SLUMINANCE8, GL_LUMINANCE, kSr8, kLegacy},
    {GL_SLUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, kSr8A8, kLegacy | kUnsized},
    {GL_SLUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, kSr8A8, kLegacy},
};

// ASTC's names are consecutive, so its rows are worked out.
constexpr auto kAllRows = [] {
  std::array<InternalFormat, std::size(kRows) + 2 * format::kAstcSizes.size()> rows{};
  auto* next = std::ranges::copy(kRows, rows.begin()).out;
  for (GLenum size = 0; size < format::kAstcSizes.size(); ++size) {
    *next++ = {GL_COMPRESSED_RGBA_ASTC_4x4_KHR + size, GL_RGBA, kRgba8, kDesktop | kEs, format::astc(size, false)};
    *next++ = {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR + size, GL_RGBA, kSrgba8, kDesktop | kEs,
               format::astc(size, true)};
  }
  return rows;
}();

}  // namespace
}  // namespace internal_format_table

std::span<const InternalFormat> internal_formats() { return internal_format_table::kAllRows; }

}  // namespace penumbra::state
