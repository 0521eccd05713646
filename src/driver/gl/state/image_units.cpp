#include "state/image_units.hpp"

#include "state/buffer.hpp"
#include "state/enumerants.hpp"

namespace penumbra::state {
namespace {

// What one layer of such a texture is.
TextureTarget target_of_layer(TextureTarget target) {
  using enum pipeline::TextureShape;
  if (target == k1DArray) return k1D;
  if (target == k2DMultisampleArray) return k2DMultisample;
  return target == k3D || target == kCube || target == k2DArray || target == kCubeArray ? k2D : target;
}

// Formats match by their size.
bool can_be_seen_as(Api api, const InternalFormat& own, format::Format wanted) {
  return is_image_format(api, own.name) && own.info().bytes == format::info(wanted).bytes;
}

// As in other drivers, the base level is of use even where the texture's own filter would want mipmaps.
bool has_usable_level(const Texture& texture, int level) {
  const LevelRange range = texture.level_range();
  if (level < range.first || level > range.last) return false;
  return level == range.first ? texture.is_base_complete() : texture.is_mipmap_complete();
}

}  // namespace

bool is_image_format(Api api, GLenum name) {
  if (is_among(name, {GL_RGBA32F, GL_RGBA16F, GL_R32F, GL_RGBA32UI, GL_RGBA16UI, GL_RGBA8UI, GL_R32UI, GL_RGBA32I,
                      GL_RGBA16I, GL_RGBA8I, GL_R32I, GL_RGBA8, GL_RGBA8_SNORM}))
    return true;
  return api != Api::kEs &&
         is_among(name,
                  {GL_RG32F,        GL_RG16F,      GL_R11F_G11F_B10F, GL_R16F,      GL_RGB10_A2UI, GL_RG32UI, GL_RG16UI,
                   GL_RG8UI,        GL_R16UI,      GL_R8UI,           GL_RG32I,     GL_RG16I,      GL_RG8I,   GL_R16I,
                   GL_R8I,          GL_RGBA16,     GL_RGB10_A2,       GL_RG16,      GL_RG8,        GL_R16,    GL_R8,
                   GL_RGBA16_SNORM, GL_RG16_SNORM, GL_RG8_SNORM,      GL_R16_SNORM, GL_R8_SNORM});
}

pipeline::Texture describe_image(Api api, const ImageUnit& unit, const glsl::ValueType& type) {
  pipeline::Texture image{.shape = static_cast<TextureTarget>(static_cast<int>(type.shape) - 1)};
  if (!unit.texture) return image;
  const Texture& texture = *unit.texture;
  const TextureTarget target = texture.target();
  if (image.shape != (unit.layered ? target : target_of_layer(target))) return image;
  image.format = find_internal_format(api, unit.format)->storage;
  if (target == TextureTarget::kBuffer) {
    const BufferRange& range = texture.buffer_range();
    if (!range.buffer || !can_be_seen_as(api, texture.buffer_format(), image.format)) return image;
    image.buffer = range.buffer->storage();
    image.buffer_offset = range.offset;
    if (range.size != 0) image.buffer_limit = range.size;
    return image;
  }
  if (!has_usable_level(texture, unit.level)) return image;
  const Surface& surface = texture.surface(unit.level);
  if (!surface.image || surface.border != 0 || !can_be_seen_as(api, *surface.format, image.format)) return image;
  const int layer = image.shape == target ? 0 : unit.layer;
  if (layer >= surface.extent.depth * texture.faces()) return image;
  image.levels = {surface.image};
  image.first_layer = surface.first_layer + layer;
  return image;
}

}  // namespace penumbra::state
