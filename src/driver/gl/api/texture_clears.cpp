// glClearTexImage and glClearTexSubImage: GL 4.6, section 8.21. They are queued as a framebuffer's clears are.
#include "api/texture_levels.hpp"

#include <algorithm>
#include <bit>
#include "exec/queue.hpp"
#include "format/channel.hpp"
#include "format/texel.hpp"
#include "state/client_format.hpp"

namespace penumbra::api {
namespace {

// As a shader would see it, but with no decoding of sRGB.
format::Word4 clear_value(const resource::Image& image, const ClientFormat& client, const void* pixel) {
  const format::Format storage = format::without_srgb(image.format());
  format::TexelBits texel{};
  if (pixel) format::pixels_to_texels(client.layout, {pixel}, storage, {texel.data()}, 1, 1);
  return format::unpack_texel(storage, texel.data());
}

void clear_box(Context& ctx, const LevelBox& box, GLenum format, GLenum type, const void* pixel) {
  const Surface& surface = box.surface;
  if (surface.format->is_compressed()) return ctx.error(GL_INVALID_OPERATION, "a compressed texture cannot be cleared");
  const std::optional<ClientFormat> client = parse_client_format(ctx, format, type);
  if (!client || !check_formats_agree(ctx, *surface.format, *client)) return;
  if (client->has_stencil() != surface.format->has_stencil() || format == GL_COLOR_INDEX || client->is_bitmap())
    return ctx.error(GL_INVALID_OPERATION, "format does not suit the texture");
  if (box.extent.empty()) return;

  const int layer = surface.first_layer + box.offset.z;
  pipeline::Target target{.width = surface.extent.width,
                          .height = surface.extent.height,
                          .layers = box.extent.depth,
                          .samples = std::max(surface.samples, 1)};
  exec::Clear clear{.scissor = Rect{0, 0, box.extent.width, box.extent.height}.moved(box.offset.x, box.offset.y)};
  if (surface.format->is_color()) {
    target.colors[0] = {surface.image, layer};
    clear.colors[0] = {clear_value(*surface.image, *client, pixel), 0xF};
  } else if (surface.image) {
    target.depth = {surface.image, layer};
    clear.depth = format::saturate(std::bit_cast<float>(clear_value(*surface.image, *client, pixel)[0]));
  }
  if (surface.stencil) {
    target.stencil = {surface.stencil, layer};
    clear.stencil = static_cast<uint8_t>(clear_value(*surface.stencil, *client, pixel)[0]);
    clear.stencil_write_mask = UINT8_MAX;
  }
  ctx.queue().clear(std::make_shared<const pipeline::Target>(std::move(target)), clear);
}

// Nothing after an error.
std::optional<ImageTarget> find_cleared_level(Context& ctx, GLuint name, GLint level) {
  std::optional<ImageTarget> at = find_image_target(ctx, {name, true});
  if (at && at->target == TextureTarget::kBuffer) return refuse_target(ctx, {name, true});
  if (!at || !check_level(ctx, at->target, level)) return std::nullopt;
  if (at->surface(ctx, level).format) return at;
  ctx.error(GL_INVALID_OPERATION, "that level is not defined, or its faces differ");
  return std::nullopt;
}

}  // namespace

void clear_tex_image(Context& ctx, GLuint name, GLint level, GLenum format, GLenum type, const void* pixel) {
  if (const std::optional<ImageTarget> at = find_cleared_level(ctx, name, level))
    clear_box(ctx, whole_level(at->target, at->surface(ctx, level)), format, type, pixel);
}

void clear_tex_sub_image(Context& ctx, GLuint name, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                         GLsizei height, GLsizei depth, GLenum format, GLenum type, const void* pixel) {
  const std::optional<ImageTarget> at = find_cleared_level(ctx, name, level);
  const std::optional<LevelBox> box =
      at ? find_level_box(ctx, *at, level, {x, y, z}, {width, height, depth}, GL_INVALID_OPERATION) : std::nullopt;
  if (box) clear_box(ctx, *box, format, type, pixel);
}

}  // namespace penumbra::api
