// GL's internal formats: which API has each, what it may be used for, and how it is stored.
#pragma once

#include <cstdint>
#include <span>

#include "format/compressed.hpp"
#include "format/format.hpp"
#include "pipeline/texture.hpp"
#include "state/context.hpp"
#include "state/gl.hpp"

namespace penumbra::state {

// Luminance and intensity are stored in red, and alpha always in alpha, so that they blend as RGBA does.
struct InternalFormat {
  static constexpr uint16_t kInCore = 1 << 0;
  static constexpr uint16_t kInCompat = 1 << 1;
  static constexpr uint16_t kInEs = 1 << 2;
  static constexpr uint16_t kDesktopRenderable = 1 << 3;
  static constexpr uint16_t kEsRenderable = 1 << 4;
  static constexpr uint16_t kUnsized = 1 << 5;
  static constexpr uint16_t kGenericCompressed = 1 << 6;  // Stored, and reported, as its uncompressed kind.
  static constexpr uint16_t kListed = 1 << 7;             // In GL_COMPRESSED_TEXTURE_FORMATS.

  GLenum name;
  GLenum base;
  format::Format storage;  // Of the depth, for GL_DEPTH_STENCIL.
  uint16_t flags;
  format::Compression compression = format::Compression::kNone;

  [[nodiscard]] bool has(uint16_t flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool has_depth() const { return base == GL_DEPTH_COMPONENT || base == GL_DEPTH_STENCIL; }
  [[nodiscard]] bool has_stencil() const { return base == GL_STENCIL_INDEX || base == GL_DEPTH_STENCIL; }
  [[nodiscard]] bool is_color() const { return !has_depth() && !has_stencil(); }
  [[nodiscard]] bool is_compressed() const { return compression != format::Compression::kNone; }
  // Of the formats with blocks, only those of BPTC and ASTC may form 3D textures.
  [[nodiscard]] bool suits_volumes() const {
    return is_color() && (!is_compressed() || compression >= format::Compression::kBptc);
  }
  [[nodiscard]] bool is_renderable(Api api) const { return has(api == Api::kEs ? kEsRenderable : kDesktopRenderable); }
  [[nodiscard]] const format::Info& info() const { return format::info(storage); }
  [[nodiscard]] bool is_integer() const { return info().is_integer(); }
  [[nodiscard]] bool is_normalized() const {
    return info().kind == format::Kind::kUnorm || info().kind == format::Kind::kSnorm;
  }
};

std::span<const InternalFormat> internal_formats();
bool is_in_api(const InternalFormat& format, Api api);
const InternalFormat* find_internal_format(Api api, GLenum name);  // Null if that API has none of the name.

// What describes an image that a window-system front made.
const InternalFormat& internal_format_of_storage(format::Format storage);

enum class Component : uint8_t {
  kRed,
  kGreen,
  kBlue,
  kAlpha,
  kLuminance,
  kIntensity,
  kDepth,
  kStencil,
  kSharedExponent
};

int component_bits(const InternalFormat& format, Component component);
// As an attachment has them: luminance and intensity count for the channels that they stand for. 0 for no format.
int framebuffer_bits(const InternalFormat* format, Component component);
GLenum component_type(const InternalFormat& format);  // Such as GL_UNSIGNED_NORMALIZED.

// From the stored channels to the RGBA that a shader sees (GL 3.3 compatibility, table 3.25).
pipeline::Swizzle sampling_swizzle(GLenum base);
// From the stored channels to the RGBA that glGetTexImage and glReadPixels see (table 6.1).
format::Swizzle reading_swizzle(GLenum base);
// The same, for copies and blits.
pipeline::Swizzle copying_swizzle(GLenum base);

// The formats of a class can be views of each other (GL 4.6, table 8.22). GL_NONE for one that is in none.
GLenum view_class(const InternalFormat& format);
// Whether the two are the same or of one class.
bool can_view_as(const InternalFormat& a, const InternalFormat& b);

// How a buffer texture's bytes are read.
struct BufferTextureFormat {
  format::Format storage;
  pipeline::Swizzle swizzle;
  size_t bytes;  // Fewer than the storage format's where that has padding.
};
bool suits_buffer_texture(const InternalFormat& format);
BufferTextureFormat buffer_texture_format(const InternalFormat& format);

}  // namespace penumbra::state
