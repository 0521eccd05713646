// What follows from a row of the table of internal formats.
#include "state/internal_format.hpp"
#include "state/enumerants.hpp"

#include <algorithm>
#include <array>

namespace penumbra::state {

bool is_in_api(const InternalFormat& format, Api api) {
  if (api == Api::kEs) return format.has(InternalFormat::kInEs);
  return format.has(api == Api::kCore ? InternalFormat::kInCore : InternalFormat::kInCompat);
}

const InternalFormat* find_internal_format(Api api, GLenum name) {
  for (const InternalFormat& format : internal_formats()) {
    if (format.name == name && is_in_api(format, api)) return &format;
  }
  return nullptr;
}

const InternalFormat& internal_format_of_storage(format::Format storage) {
  for (const InternalFormat& format : internal_formats()) {
    if (format.storage == storage && !format.has(InternalFormat::kUnsized)) return format;
  }
  return internal_formats().front();
}

int component_bits(const InternalFormat& format, Component component) {
  const std::array<uint8_t, 4>& bits = format.info().bits;
  const GLenum base = format.base;
  const bool has_luminance = base == GL_LUMINANCE || base == GL_LUMINANCE_ALPHA;
  const bool has_rgb = format.is_color() && !has_luminance && base != GL_INTENSITY;
  switch (component) {
    case Component::kRed:
    case Component::kGreen:
    case Component::kBlue:
      return has_rgb ? bits[static_cast<size_t>(component)] : 0;
    case Component::kAlpha:
      return format.compression == format::Compression::kDxt3 ? 4 : bits[3];
    case Component::kLuminance:
      return has_luminance ? bits[0] : 0;
    case Component::kIntensity:
      return base == GL_INTENSITY ? bits[0] : 0;
    case Component::kDepth:
      return format.has_depth() ? bits[0] : 0;
    case Component::kStencil:
      return format.has_stencil() ? 8 : 0;
    case Component::kSharedExponent:
      return format.storage == format::Format::kRgb9E5 ? 5 : 0;
  }
  return 0;
}

int framebuffer_bits(const InternalFormat* format, Component component) {
  if (!format) return 0;
  const bool takes_luminance = component <= Component::kBlue;
  const bool takes_intensity = component <= Component::kAlpha;
  return component_bits(*format, component) + (takes_luminance ? component_bits(*format, Component::kLuminance) : 0) +
         (takes_intensity ? component_bits(*format, Component::kIntensity) : 0);
}

GLenum component_type(const InternalFormat& format) {
  switch (format.info().kind) {
    case format::Kind::kUnorm:
      return GL_UNSIGNED_NORMALIZED;
    case format::Kind::kSnorm:
      return GL_SIGNED_NORMALIZED;
    case format::Kind::kUint:
    case format::Kind::kStencil:
      return GL_UNSIGNED_INT;
    case format::Kind::kSint:
      return GL_INT;
    case format::Kind::kFloat:
      return GL_FLOAT;
    case format::Kind::kDepth:
      return format.storage == format::Format::kZ32F ? GL_FLOAT : GL_UNSIGNED_NORMALIZED;
  }
  return GL_NONE;
}

pipeline::Swizzle sampling_swizzle(GLenum base) {
  using enum pipeline::Channel;
  switch (base) {
    case GL_LUMINANCE:
      return {kRed, kRed, kRed, kOne};
    case GL_LUMINANCE_ALPHA:
      return {kRed, kRed, kRed, kAlpha};
    case GL_INTENSITY:
      return {kRed, kRed, kRed, kRed};
    default:
      return pipeline::kNoSwizzle;
  }
}

format::Swizzle reading_swizzle(GLenum base) {
  if (base == GL_LUMINANCE_ALPHA) return {0, format::kSwizzleZero, format::kSwizzleZero, 3};
  return format::kNoSwizzle;
}

pipeline::Swizzle copying_swizzle(GLenum base) {
  using enum pipeline::Channel;
  return base == GL_LUMINANCE_ALPHA ? pipeline::Swizzle{kRed, kZero, kZero, kAlpha} : pipeline::kNoSwizzle;
}

GLenum view_class(const InternalFormat& format) {
  using enum format::Compression;
  if (format.compression >= kAstc)
    return GL_VIEW_CLASS_ASTC_4x4_RGBA + (static_cast<GLenum>(format.compression) - static_cast<GLenum>(kAstc)) / 2;
  // In the order of format::Compression.
  constexpr std::array<GLenum, static_cast<size_t>(kAstc)> kBlockClasses{GL_NONE,
                                                                         GL_VIEW_CLASS_S3TC_DXT1_RGB,
                                                                         GL_VIEW_CLASS_S3TC_DXT1_RGBA,
                                                                         GL_VIEW_CLASS_S3TC_DXT3_RGBA,
                                                                         GL_VIEW_CLASS_S3TC_DXT5_RGBA,
                                                                         GL_VIEW_CLASS_RGTC1_RED,
                                                                         GL_VIEW_CLASS_RGTC1_RED,
                                                                         GL_VIEW_CLASS_RGTC2_RG,
                                                                         GL_VIEW_CLASS_RGTC2_RG,
                                                                         GL_VIEW_CLASS_ETC2_RGB,
                                                                         GL_VIEW_CLASS_ETC2_RGBA,
                                                                         GL_VIEW_CLASS_ETC2_EAC_RGBA,
                                                                         GL_VIEW_CLASS_EAC_R11,
                                                                         GL_VIEW_CLASS_EAC_R11,
                                                                         GL_VIEW_CLASS_EAC_RG11,
                                                                         GL_VIEW_CLASS_EAC_RG11,
                                                                         GL_VIEW_CLASS_BPTC_UNORM,
                                                                         GL_VIEW_CLASS_BPTC_FLOAT,
                                                                         GL_VIEW_CLASS_BPTC_FLOAT};
  if (format.is_compressed()) return kBlockClasses[static_cast<size_t>(format.compression)];
  const bool is_stored_exactly = internal_format_of_storage(format.storage).name == format.name;
  if (!is_stored_exactly || !is_among(format.base, {GL_RED, GL_RG, GL_RGB, GL_RGBA}) ||
      is_among(format.name, {GL_RGB565, GL_RGBA4, GL_RGB5_A1, GL_RGB10, GL_BGRA8_EXT})) {
    return GL_NONE;
  }
  const std::array<uint8_t, 4>& bits = format.info().bits;
  // GL's names for these are consecutive.
  constexpr std::array<GLenum, 8> kSizes{128, 96, 64, 48, 32, 24, 16, 8};
  return GL_VIEW_CLASS_128_BITS +
         index_in(kSizes, bits[0] + bits[1] + bits[2] + bits[3] + component_bits(format, Component::kSharedExponent));
}

bool can_view_as(const InternalFormat& a, const InternalFormat& b) {
  return &a == &b || (view_class(a) != GL_NONE && view_class(a) == view_class(b));
}

// GL 4.6, table 8.16: equal channels that fill the texel, of any kind but signed normalised. Three must be words.
bool suits_buffer_texture(const InternalFormat& format) {
  constexpr std::array<GLenum, 13> kRoundedUp{GL_RGBA2,
                                              GL_RGBA12,
                                              GL_BGRA8_EXT,
                                              GL_ALPHA4,
                                              GL_ALPHA12,
                                              GL_LUMINANCE4,
                                              GL_LUMINANCE12,
                                              GL_INTENSITY4,
                                              GL_INTENSITY12,
                                              GL_LUMINANCE4_ALPHA4,
                                              GL_LUMINANCE6_ALPHA2,
                                              GL_LUMINANCE12_ALPHA4,
                                              GL_LUMINANCE12_ALPHA12};
  const format::Info& info = format.info();
  if (!format.is_color() || format.is_compressed() || format.has(InternalFormat::kUnsized)) return false;
  if ((format.base == GL_RGB && info.bits[0] != 32) || info.srgb || info.kind == format::Kind::kSnorm ||
      info.bits[0] % 8 != 0)
    return false;
  return std::ranges::find(kRoundedUp, format.name) == kRoundedUp.end();
}

BufferTextureFormat buffer_texture_format(const InternalFormat& format) {
  using enum pipeline::Channel;
  if (format.base != GL_LUMINANCE_ALPHA)
    return {format.storage, sampling_swizzle(format.base), format.base == GL_RGB ? size_t{12} : format.info().bytes};
  // A buffer holds the two components side by side.
  const auto pair = std::ranges::find_if(internal_formats(), [&](const InternalFormat& other) {
    return other.base == GL_RG && other.info().kind == format.info().kind &&
           other.info().bits[0] == format.info().bits[0];
  });
  return {pair->storage, {kRed, kRed, kRed, kGreen}, pair->info().bytes};
}

}  // namespace penumbra::state
