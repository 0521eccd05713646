// glCopyImageSubData: GL 4.6, section 18.3.2.
#include "api/texture_levels.hpp"
#include "exec/queue.hpp"
#include "state/compressed_surface.hpp"
#include "state/framebuffer.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

// Nothing after an error.
std::optional<Surface> find_copied_surface(Context& ctx, GLuint name, GLenum target_name, GLint level) {
  const auto refuse = [&](GLenum code, const char* cause) {
    ctx.error(code, cause);
    return std::nullopt;
  };
  if (target_name == GL_RENDERBUFFER) {
    const std::shared_ptr<Renderbuffer> renderbuffer = ctx.shared().renderbuffers.find(name);
    if (!ctx.shared().renderbuffers.is_reserved(name) || level != 0)
      return refuse(GL_INVALID_VALUE, "no renderbuffer has that name and level");
    if (!renderbuffer || !renderbuffer->surface.format)
      return refuse(GL_INVALID_OPERATION, "the renderbuffer has no storage");
    return renderbuffer->surface;
  }
  const std::optional<TextureTarget> target = parse_texture_target(ctx.api(), target_name);
  if (!target || *target == TextureTarget::kBuffer) return refuse(GL_INVALID_ENUM, "the target has no images to copy");
  const std::shared_ptr<Texture> texture = ctx.shared().textures.find(name);
  if (!ctx.shared().textures.is_reserved(name)) return refuse(GL_INVALID_VALUE, "no texture has that name");
  if (!texture) return refuse(GL_INVALID_OPERATION, "the texture is incomplete");
  if (texture->target() != *target) return refuse(GL_INVALID_ENUM, "the texture has another target");
  // A filter that its format does not allow is no obstacle, since nothing is filtered.
  if (!texture->is_base_complete() || (texture->parameters.sampler.uses_mipmaps() && !texture->is_mipmap_complete()))
    return refuse(GL_INVALID_OPERATION, "the texture is incomplete");
  if (!check_level(ctx, *target, level)) return std::nullopt;
  Surface surface = texture->whole_level(level);
  if (!surface.format) return refuse(GL_INVALID_VALUE, "the texture has no such level");
  return surface;
}

// An unsized format counts as the sized one that stores it.
const InternalFormat& sized_format(const InternalFormat& format) {
  const InternalFormat& sized = internal_format_of_storage(format.storage);
  return format.has(InternalFormat::kUnsized) && sized.base == format.base ? sized : format;
}

bool can_copy_between(const InternalFormat& a, const InternalFormat& b) {
  if (a.is_compressed() == b.is_compressed()) return can_view_as(sized_format(a), sized_format(b));
  const InternalFormat& blocks = a.is_compressed() ? a : b;
  return view_class(a.is_compressed() ? b : a) ==
         (format::block_bytes(blocks.compression) == 8 ? GL_VIEW_CLASS_64_BITS : GL_VIEW_CLASS_128_BITS);
}

// The texels that a number of blocks cover, of which the last may reach past the edge.
Extent extent_of_blocks(const LevelBox& box, const Extent& blocks) {
  const format::BlockSize block = format::block_size(box.surface.format->compression);
  const auto texels = [](int count, int side, int start, int whole) {
    const int64_t excess = int64_t{start} + count * side - whole;
    return count * side - (excess > 0 && excess < side ? static_cast<int>(excess) : 0);
  };
  return {texels(blocks.width, block.width, box.offset.x, box.surface.extent.width),
          texels(blocks.height, block.height, box.offset.y, box.surface.extent.height), blocks.depth};
}

bool check_copied_box(Context& ctx, const LevelBox& box) {
  if (!lies_within(box.offset, box.extent, box.surface.extent))
    return ctx.fail(GL_INVALID_VALUE, "the region reaches outside the image");
  return check_whole_blocks(ctx, box, GL_INVALID_VALUE);
}

// Seen in the destination's format, the source's texels are copied as they are. It does not wait.
void copy_texels(Context& ctx, const LevelBox& from, const LevelBox& to) {
  const Rect rect{0, 0, from.extent.width, from.extent.height};
  for (const auto plane : {&Surface::image, &Surface::stencil}) {
    const std::shared_ptr<resource::Image>&source = from.surface.*plane, &destination = to.surface.*plane;
    if (!source) continue;
    const std::shared_ptr<resource::Image> view = view_of(source, destination->format(), 0, source->layers());
    for (int z = 0; z < from.extent.depth; ++z) {
      ctx.queue().blit({{view, from.surface.first_layer + from.offset.z + z},
                        {destination, to.surface.first_layer + to.offset.z + z},
                        rect.moved(from.offset.x, from.offset.y),
                        rect.moved(to.offset.x, to.offset.y)});
    }
  }
}

// An uncompressed box, each of whose texels stands for a block.
template <typename Byte>
BlockRows<Byte> texels_as_blocks(Context& ctx, const LevelBox& box) {
  resource::Image& image = *box.surface.image;
  ctx.queue().access(image, std::is_const_v<Byte> ? exec::ImageAccess::kRead : exec::ImageAccess::kWrite);
  return {image.texel(box.offset.x, box.offset.y, box.surface.first_layer + box.offset.z), image.row_pitch(),
          image.layer_pitch()};
}

void copy_blocks(Context& ctx, const LevelBox& from, const LevelBox& to) {
  if (!from.surface.compressed)
    return store_blocks(ctx, to.surface, to.offset, to.extent, texels_as_blocks<const std::byte>(ctx, from));
  if (!to.surface.compressed)
    return load_blocks(from.surface, from.offset, from.extent, texels_as_blocks<std::byte>(ctx, to));
  const InternalFormat& format = *from.surface.format;
  const size_t row_bytes = compressed_size(format, {from.extent.width});
  const size_t image_bytes = compressed_size(format, {from.extent.width, from.extent.height});
  std::vector<std::byte> blocks(image_bytes * from.extent.depth);
  load_blocks(from.surface, from.offset, from.extent, {blocks.data(), row_bytes, image_bytes});
  store_blocks(ctx, to.surface, to.offset, to.extent, {blocks.data(), row_bytes, image_bytes});
}

}  // namespace

void copy_image_sub_data(Context& ctx, GLuint source_name, GLenum source_target, GLint source_level, GLint source_x,
                         GLint source_y, GLint source_z, GLuint name, GLenum target, GLint level, GLint x, GLint y,
                         GLint z, GLsizei width, GLsizei height, GLsizei depth) {
  const std::optional<Surface> source = find_copied_surface(ctx, source_name, source_target, source_level);
  const std::optional<Surface> destination = source ? find_copied_surface(ctx, name, target, level) : std::nullopt;
  if (!source || !destination) return;
  const LevelBox from{*source, {source_x, source_y, source_z}, {width, height, depth}};
  if (!check_copied_box(ctx, from)) return;
  LevelBox to{
      *destination, {x, y, z}, source->format->is_compressed() ? in_blocks(*source->format, from.extent) : from.extent};
  if (destination->format->is_compressed()) to.extent = extent_of_blocks(to, to.extent);
  if (!check_copied_box(ctx, to)) return;
  if (!can_copy_between(*source->format, *destination->format) || source->samples != destination->samples)
    return ctx.error(GL_INVALID_OPERATION, "the images differ in the class of their formats, or in their samples");
  if (from.extent.empty()) return;
  (source->compressed || destination->compressed ? copy_blocks : copy_texels)(ctx, from, to);
}

}  // namespace penumbra::api
