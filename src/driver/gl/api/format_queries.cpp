// glGetInternalformat: GL 4.6, section 22.3.
#include <algorithm>

#include "api/common.hpp"
#include "state/client_format.hpp"
#include "state/enumerants.hpp"
#include "state/state_value.hpp"
#include "state/texture.hpp"

namespace penumbra::api {
namespace {

// A format in a texture of some target, or in a renderbuffer.
struct Resource {
  Api api;
  const InternalFormat& format;
  std::optional<TextureTarget> target;  // Nothing for a renderbuffer.

  [[nodiscard]] bool is(TextureTarget other) const { return target == other; }
  [[nodiscard]] bool has_samples() const { return !target || target_info(*target).is_multisample; }
  [[nodiscard]] bool holds_pixels() const { return !has_samples() && !is(TextureTarget::kBuffer); }
  [[nodiscard]] bool has_levels() const { return target && target_info(*target).max_levels > 1; }
  [[nodiscard]] bool is_renderable() const { return format.is_renderable(api) && !is(TextureTarget::kBuffer); }
  [[nodiscard]] bool is_filterable() const {
    return holds_pixels() && !format.is_integer() && format.base != GL_STENCIL_INDEX;
  }
  [[nodiscard]] bool can_gather() const { return holds_pixels() && target_info(*target).axes == 2; }

  [[nodiscard]] bool exists() const {
    if (has_samples()) return is_renderable();
    if (is(TextureTarget::kBuffer)) return suits_buffer_texture(format);
    if (is(TextureTarget::k3D)) return format.suits_volumes();
    return !format.is_compressed() || (has_levels() && can_gather());
  }

  // As GL states sizes, and 0 along an axis that it lacks.
  [[nodiscard]] std::array<int64_t, 3> largest_size() const {
    const TextureTargetInfo& info = target_info(target.value_or(TextureTarget::k2D));
    std::array<int64_t, 3> size{};
    std::fill_n(size.begin(), info.axes, info.max_size);
    if (info.is_array) size[info.axes] = kMaxArrayTextureLayers;
    return size;
  }
};

int channel_count(const InternalFormat& format) {
  return static_cast<int>(std::ranges::count_if(format.info().bits, [](int bits) { return bits > 0; }));
}

// The pixels that hold its texels without loss.
ClientFormat pixel_form(Api api, const InternalFormat& format) {
  if (format.base == GL_STENCIL_INDEX) return {GL_STENCIL_INDEX, GL_UNSIGNED_BYTE};
  if (format.has_stencil())
    return {GL_DEPTH_STENCIL,
            format.info().float_key ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GLenum{GL_UNSIGNED_INT_24_8}};
  if (format.has_depth()) return {GL_DEPTH_COMPONENT, format.info().float_key ? GL_FLOAT : GLenum{GL_UNSIGNED_INT}};
  const InternalFormat& stored = internal_format_of_storage(format.storage);
  const format::Info& info = stored.info();
  if (info.bits[0] != 16 || !stored.is_normalized()) return natural_client_format(api, stored);
  return {stored.base, info.kind == format::Kind::kUnorm ? GL_UNSIGNED_SHORT : GLenum{GL_SHORT}};
}

// GL 4.6, table 8.27. GL_NONE for a format that images lack.
GLenum image_class(const InternalFormat& format) {
  if (format.name == GL_R11F_G11F_B10F) return GL_IMAGE_CLASS_11_11_10;
  if (format.is_compressed() || view_class(format) == GL_NONE || format.base == GL_RGB || format.info().srgb)
    return GL_NONE;
  const int bits = format.info().bits[0];
  if (bits == 10) return GL_IMAGE_CLASS_10_10_10_2;
  const GLenum of_four = bits == 32 ? GL_IMAGE_CLASS_4_X_32 : bits == 16 ? GL_IMAGE_CLASS_4_X_16 : GL_IMAGE_CLASS_4_X_8;
  return channel_count(format) == 4 ? of_four : of_four + 3 - channel_count(format);
}

std::optional<int64_t> size_property(const Resource& resource, GLenum pname) {
  const InternalFormat& format = resource.format;
  // GL's names for the sizes, and those for the types, are in this order.
  constexpr std::array kComponents{Component::kRed,   Component::kGreen,   Component::kBlue,          Component::kAlpha,
                                   Component::kDepth, Component::kStencil, Component::kSharedExponent};
  if (const GLenum index = pname - GL_INTERNALFORMAT_RED_SIZE; index < kComponents.size())
    return component_bits(format, kComponents[index]);
  if (const GLenum index = pname - GL_INTERNALFORMAT_RED_TYPE; index < kComponents.size() - 1) {
    if (component_bits(format, kComponents[index]) == 0) return GL_NONE;
    return pname == GL_INTERNALFORMAT_STENCIL_TYPE ? GL_UNSIGNED_INT : component_type(format);
  }
  const std::array<int64_t, 3> size = resource.largest_size();
  if (pname - GL_MAX_WIDTH < size.size()) return size[pname - GL_MAX_WIDTH];
  const format::BlockSize block =
      format.is_compressed() ? format::block_size(format.compression) : format::BlockSize{0, 0};
  switch (pname) {
    case GL_MAX_LAYERS:
      return resource.target && target_info(*resource.target).is_array ? kMaxArrayTextureLayers : 0;
    case GL_MAX_COMBINED_DIMENSIONS:
      return size[0] * std::max<int64_t>(size[1], 1) * std::max<int64_t>(size[2], 1) *
             (resource.target && resource.has_samples()                                     ? kMaxSamples
              : resource.is(TextureTarget::kCube) || resource.is(TextureTarget::kCubeArray) ? kCubeFaces
                                                                                            : 1);
    case GL_TEXTURE_COMPRESSED_BLOCK_WIDTH:
      return block.width;
    case GL_TEXTURE_COMPRESSED_BLOCK_HEIGHT:
      return block.height;
    case GL_TEXTURE_COMPRESSED_BLOCK_SIZE:
      return format.is_compressed() ? format::block_bytes(format.compression) : 0;
    default:
      return std::nullopt;
  }
}

// For the names whose answer is GL_FULL_SUPPORT or GL_NONE.
std::optional<bool> supports(const Resource& resource, GLenum pname) {
  const InternalFormat& format = resource.format;
  const bool is_texture = resource.target.has_value(), is_image = is_texture && image_class(format) != GL_NONE;
  const bool makes_mipmaps = resource.has_levels() && resource.is_filterable() && !format.has_stencil() &&
                             (!format.is_compressed() || format::can_encode(format.compression));
  switch (pname) {
    case GL_FRAMEBUFFER_RENDERABLE:
    case GL_READ_PIXELS:
      return resource.is_renderable();
    case GL_FRAMEBUFFER_RENDERABLE_LAYERED:
      return resource.is_renderable() && (resource.largest_size()[2] > 0 || resource.is(TextureTarget::kCube) ||
                                          resource.is(TextureTarget::k1DArray));
    case GL_FRAMEBUFFER_BLEND:
      return resource.is_renderable() && format.is_color() && !format.is_integer();
    case GL_MANUAL_GENERATE_MIPMAP:
      return makes_mipmaps;
    case GL_AUTO_GENERATE_MIPMAP:
      return makes_mipmaps && resource.api == Api::kCompat;
    case GL_SRGB_READ:
    case GL_SRGB_DECODE_ARB:
      return is_texture && format.info().srgb;
    case GL_SRGB_WRITE:
      return resource.is_renderable() && format.info().srgb;
    case GL_FILTER:
      return resource.is_filterable();
    case GL_VERTEX_TEXTURE:
    case GL_TESS_CONTROL_TEXTURE:
    case GL_TESS_EVALUATION_TEXTURE:
    case GL_GEOMETRY_TEXTURE:
    case GL_FRAGMENT_TEXTURE:
    case GL_COMPUTE_TEXTURE:
      return is_texture;
    case GL_TEXTURE_SHADOW:
      return resource.holds_pixels() && format.has_depth();
    case GL_TEXTURE_GATHER:
      return resource.can_gather();
    case GL_TEXTURE_GATHER_SHADOW:
      return resource.can_gather() && format.has_depth();
    case GL_SHADER_IMAGE_LOAD:
    case GL_SHADER_IMAGE_STORE:
      return is_image;
    case GL_SHADER_IMAGE_ATOMIC:
      return is_image && is_among(format.name, {GL_R32I, GL_R32UI});
    case GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_TEST:
    case GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_WRITE:
      return is_texture && format.has_depth();
    case GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_TEST:
    case GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_WRITE:
      return is_texture && format.has_stencil();
    case GL_CLEAR_BUFFER:
      return resource.is(TextureTarget::kBuffer);
    case GL_CLEAR_TEXTURE:
      return is_texture && !resource.is(TextureTarget::kBuffer) && !format.is_compressed();
    case GL_TEXTURE_VIEW:
      return is_texture && !resource.is(TextureTarget::kBuffer) && !format.has(InternalFormat::kUnsized);
    default:
      return std::nullopt;
  }
}

// Nothing for a name that is no property.
std::optional<int64_t> format_property(const Resource& resource, GLenum pname) {
  const InternalFormat& format = resource.format;
  const ClientFormat pixels = pixel_form(resource.api, format);
  const GLenum as_image = resource.target ? image_class(format) : GL_NONE;
  const auto only_if = [](bool holds, int64_t answer) { return holds ? answer : 0; };
  switch (pname) {
    case GL_INTERNALFORMAT_SUPPORTED:
      return true;
    case GL_INTERNALFORMAT_PREFERRED:
      return format.name;
    case GL_COLOR_COMPONENTS:
      return format.is_color();
    case GL_DEPTH_COMPONENTS:
      return format.has_depth();
    case GL_STENCIL_COMPONENTS:
      return format.has_stencil();
    case GL_COLOR_RENDERABLE:
      return resource.is_renderable() && format.is_color();
    case GL_DEPTH_RENDERABLE:
      return resource.is_renderable() && format.has_depth();
    case GL_STENCIL_RENDERABLE:
      return resource.is_renderable() && format.has_stencil();
    case GL_READ_PIXELS_FORMAT:
    case GL_READ_PIXELS_TYPE:
      return only_if(resource.is_renderable(), pname == GL_READ_PIXELS_TYPE ? pixels.type : pixels.format);
    case GL_TEXTURE_IMAGE_FORMAT:
    case GL_GET_TEXTURE_IMAGE_FORMAT:
      return only_if(resource.holds_pixels(), pixels.format);
    case GL_TEXTURE_IMAGE_TYPE:
    case GL_GET_TEXTURE_IMAGE_TYPE:
      return only_if(resource.holds_pixels(), pixels.type);
    case GL_MIPMAP:
      return resource.has_levels();
    case GL_COLOR_ENCODING:
      return only_if(format.is_color(), format.info().srgb ? GL_SRGB : GL_LINEAR);
    case GL_IMAGE_TEXEL_SIZE:
      return only_if(as_image != GL_NONE, int64_t{8} * format.info().bytes);
    case GL_IMAGE_COMPATIBILITY_CLASS:
      return as_image;
    case GL_IMAGE_PIXEL_FORMAT:
      return only_if(as_image != GL_NONE, pixels.format);
    case GL_IMAGE_PIXEL_TYPE:
      return only_if(as_image != GL_NONE, pixels.type);
    case GL_IMAGE_FORMAT_COMPATIBILITY_TYPE:
      return only_if(resource.target && !resource.is(TextureTarget::kBuffer), GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE);
    case GL_TEXTURE_COMPRESSED:
      return format.is_compressed();
    case GL_VIEW_COMPATIBILITY_CLASS:
      return only_if(supports(resource, GL_TEXTURE_VIEW) == true, view_class(format));
    default:
      if (const std::optional<bool> is_supported = supports(resource, pname))
        return only_if(*is_supported, GL_FULL_SUPPORT);
      return size_property(resource, pname);
  }
}

// Nothing after an error.
std::optional<std::vector<int64_t>> describe_format(Context& ctx, GLenum target_name, GLenum internal_format,
                                                    GLenum pname) {
  const auto refuse = [&](const char* cause) {
    ctx.error(GL_INVALID_ENUM, cause);
    return std::nullopt;
  };
  const std::optional<TextureTarget> target = parse_texture_target(ctx.api(), target_name);
  if (!target && target_name != GL_RENDERBUFFER) return refuse("target is not that of a texture or a renderbuffer");
  const InternalFormat* format = find_internal_format(ctx.api(), internal_format);
  const Resource resource{ctx.api(), format ? *format : internal_formats().front(), target};
  const bool exists = format && resource.exists(), is_of_samples = pname == GL_SAMPLES || pname == GL_NUM_SAMPLE_COUNTS;
  if (!ctx.has(Feature::kInternalformatQuery2) && !(exists && resource.has_samples() && is_of_samples))
    return refuse("only the samples of a renderable format can be asked for");
  std::vector<int64_t> samples;
  for (int count = exists && resource.has_samples() ? kMaxSamples : 0; count > 1; count /= 2) samples.push_back(count);
  if (is_of_samples) return pname == GL_SAMPLES ? samples : std::vector{std::ssize(samples)};
  const std::optional<int64_t> property = format_property(resource, pname);
  if (!property) return refuse("pname is not a property of formats");
  return std::vector{exists ? *property : 0};
}

template <typename T>
void answer_format(Context& ctx, GLenum target, GLenum internal_format, GLenum pname, GLsizei capacity, T* out) {
  if (capacity < 0) return ctx.error(GL_INVALID_VALUE, "bufSize is negative");
  const std::vector<int64_t> values =
      describe_format(ctx, target, internal_format, pname).value_or(std::vector<int64_t>());
  for (size_t i = 0; i < std::min<size_t>(values.size(), capacity); ++i)
    out[i] = static_cast<T>(std::min<int64_t>(values[i], std::numeric_limits<T>::max()));
}

}  // namespace

void get_internalformativ(Context& ctx, GLenum target, GLenum internal_format, GLenum pname, GLsizei capacity,
                          GLint* out) {
  answer_format(ctx, target, internal_format, pname, capacity, out);
}

void get_internalformati64v(Context& ctx, GLenum target, GLenum internal_format, GLenum pname, GLsizei capacity,
                            GLint64* out) {
  answer_format(ctx, target, internal_format, pname, capacity, out);
}

}  // namespace penumbra::api
