// Converts in bands of rows on all threads; only the pixel transfer operations take the way through floats.
#include "state/unpack.hpp"

#include <algorithm>
#include <vector>

#include "base/tasks.hpp"
#include "exec/queue.hpp"
#include "state/framebuffer_state.hpp"
#include "state/image_hooks.hpp"
#include "state/pixel_transfer.hpp"

namespace penumbra::state {
namespace {

constexpr int kUnpackBandPixels = 1 << 16;

bool transfer_changes(const PixelTransfer& transfer, const format::Info& texels) {
  if (texels.kind == format::Kind::kDepth) return transfer.changes_depth();
  if (texels.kind == format::Kind::kStencil) return transfer.changes_stencil();
  return !texels.is_integer() && transfer.changes_color();
}

std::vector<format::Word4> read_index_row(const PixelSource& source, int y) {
  std::vector<format::Word4> indices(source.extent.width);
  if (!source.format.is_bitmap()) {
    format::read_pixels(source.format.layout, source.at(0, y), std::span(indices));
    return indices;
  }
  for (int x = 0; x < source.extent.width; ++x) indices[x][0] = read_bit(source, x, y) ? 1 : 0;
  return indices;
}

void unpack_transferred_row(const PixelStore& store, const PixelSource& source, int y, format::Format storage,
                            std::byte* texels) {
  if (storage == format::Format::kS8) {
    std::vector<format::Word4> stencils = read_index_row(source, y);
    transfer_stencils(store, stencils);
    std::ranges::transform(stencils, texels,
                           [](const format::Word4& index) { return static_cast<std::byte>(index[0]); });
    return;
  }
  std::vector<format::Float4> values(source.extent.width);
  if (source.format.format == GL_COLOR_INDEX) {
    std::ranges::transform(read_index_row(source, y), values.begin(),
                           [&](const format::Word4& index) { return index_to_color(store, index[0]); });
  } else {
    format::read_pixels(source.format.layout, source.at(0, y), std::span(values));
    (source.format.has_depth() ? transfer_depths : transfer_colors)(store, values);
  }
  format::pack_row(storage, std::span<const format::Float4>(values), texels);
}

void write_texels(Context& ctx, const PixelSource& source, const resource::Image& image, const Offset& offset) {
  const PixelStore& store = ctx.pixel_store();
  const format::Format storage = format::without_srgb(image.format());
  const bool is_plain = !source.format.is_bitmap() && source.format.format != GL_COLOR_INDEX &&
                        !transfer_changes(store.transfer, format::info(storage));
  const Extent& extent = source.extent;
  PENUMBRA_ASSERT(offset.x >= 0 && offset.x + extent.width <= image.width());
  PENUMBRA_ASSERT(offset.y >= 0 && offset.y + extent.height <= image.height());
  PENUMBRA_ASSERT(offset.z >= 0 && offset.z + extent.depth <= image.layers());
  const int band_rows = std::max(kUnpackBandPixels / extent.width, 1);
  const int bands = (extent.height + band_rows - 1) / band_rows;
  parallel_for(static_cast<uint32_t>(bands * extent.depth), [&](uint32_t job) {
    const int y = static_cast<int>(job) % bands * band_rows;
    const int z = static_cast<int>(job) / bands;
    const PixelSource band = source.part({0, y, z}, {extent.width, std::min(band_rows, extent.height - y)});
    std::byte* texels = image.texel(offset.x, offset.y + y, offset.z + z);
    if (is_plain) {
      return format::pixels_to_texels(band.format.layout, {band.data, static_cast<ptrdiff_t>(band.row_stride)}, storage,
                                      {texels, static_cast<ptrdiff_t>(image.row_pitch())}, extent.width,
                                      band.extent.height);
    }
    for (int row = 0; row < band.extent.height; ++row) {
      unpack_transferred_row(store, band, row, storage, texels + row * image.row_pitch());
    }
  });
}

void unpack_into_image(Context& ctx, const PixelSource& source, const std::shared_ptr<resource::Image>& image,
                       const Offset& offset) {
  const Rect rect = Rect{0, 0, source.extent.width, source.extent.height}.moved(offset.x, offset.y);
  ctx.queue().upload(
      {image, offset.z}, rect, source.extent.depth,
      [&](const resource::Image& to, int x, int y, int layer) { write_texels(ctx, source, to, {x, y, layer}); });
}

// The sized format that loses nothing of what has that pixel format.
const InternalFormat& lossless_format(GLenum format) {
  const auto sized = [](GLenum name) -> const InternalFormat& { return *find_internal_format(Api::kCompat, name); };
  switch (format) {
    case GL_DEPTH_COMPONENT:
      return sized(GL_DEPTH_COMPONENT32F);
    case GL_STENCIL_INDEX:
      return sized(GL_STENCIL_INDEX8);
    case GL_DEPTH_STENCIL:
      return sized(GL_DEPTH32F_STENCIL8);
    default:
      return sized(GL_RGBA32F);
  }
}

void blit_texels(Context& ctx, const Plane& source, const Rect& rect, const std::shared_ptr<resource::Image>& image,
                 const Offset& offset) {
  exec::Blit blit{source.texels, {image, offset.z}, rect, rect.moved(offset.x - rect.x0, offset.y - rect.y0)};
  blit.swizzle = copying_swizzle(source.format->base);
  ctx.queue().blit(blit);
}

void copy_plane(Context& ctx, const Plane& source, const Rect& rect, const std::shared_ptr<resource::Image>& image,
                const Offset& offset) {
  const format::Info& info = format::info(image->format());
  if (!transfer_changes(ctx.pixel_store().transfer, info)) return blit_texels(ctx, source, rect, image, offset);

  // These lossless formats lie in memory just as a program's pixels would.
  const bool is_stencil = info.kind == format::Kind::kStencil;
  const GLenum format = is_stencil ? GL_STENCIL_INDEX : info.is_color() ? GL_RGBA : GL_DEPTH_COMPONENT;
  const Extent extent{rect.width(), rect.height()};
  const auto copy = std::make_shared<resource::Image>(lossless_format(format).storage, extent.width, extent.height);
  blit_texels(ctx, source, rect, copy, {});
  ctx.queue().access(*copy, exec::ImageAccess::kRead);
  const ClientFormat client =
      find_client_format(Api::kCompat, format, is_stencil ? GL_UNSIGNED_BYTE : GL_FLOAT).value_or(ClientFormat{});
  unpack_into_image(ctx, {client, extent, copy->texel(0, 0), copy->texel_size(), copy->row_pitch()}, image, offset);
}

}  // namespace

void unpack_pixels(Context& ctx, const PixelSource& source, const Surface& surface, const Offset& offset) {
  if (!source.data || source.extent.empty()) return;
  const Offset at{offset.x, offset.y, offset.z + surface.first_layer};
  if (surface.image) unpack_into_image(ctx, source, surface.image, at);
  if (surface.stencil && source.format.has_stencil()) unpack_into_image(ctx, source, surface.stencil, at);
}

Surface unpack_to_new_surface(Context& ctx, const PixelSource& source) {
  const ClientFormat& client = source.format;
  const PixelTransfer& transfer = ctx.pixel_store().transfer;
  const bool fits_bytes = client.is_color() && client.format != GL_COLOR_INDEX && client.type == GL_UNSIGNED_BYTE &&
                          !transfer.changes_color();
  Surface surface = make_surface(
      fits_bytes ? internal_format_of_storage(format::Format::kRgba8) : lossless_format(client.format), source.extent);
  unpack_pixels(ctx, source, surface, {});
  return surface;
}

CopySource::CopySource(Context& ctx, const InternalFormat& destination, const Rect& source_rect) : rect(source_rect) {
  const Framebuffer& framebuffer = *ctx.framebuffers().read;
  texels = framebuffer.plane(destination.is_color() ? framebuffer.read_attachment() : kDepthAttachment);
  stencil = framebuffer.plane(kStencilAttachment);
}

void copy_from_framebuffer(Context& ctx, const CopySource& source, const Surface& surface, const Offset& offset,
                           bool rows_to_layers) {
  const Rect& rect = source.rect;
  const auto copy = [&](const Plane& plane, const std::shared_ptr<resource::Image>& image) {
    if (!plane || !image) return;
    const Rect inside = rect.intersection(plane.texels.image->bounds());
    if (inside.empty()) return;
    const int x = offset.x + inside.x0 - rect.x0;
    const int z = offset.z + surface.first_layer;
    if (!rows_to_layers) return copy_plane(ctx, plane, inside, image, {x, offset.y + inside.y0 - rect.y0, z});
    for (int y = inside.y0; y < inside.y1; ++y) {
      copy_plane(ctx, plane, {inside.x0, y, inside.x1, y + 1}, image, {x, 0, z + y - rect.y0});
    }
  };
  copy(source.texels, surface.image);
  copy(source.stencil, surface.stencil);
}

Surface copy_to_new_surface(Context& ctx, const Rect& rect, GLenum format) {
  Surface surface = make_surface(lossless_format(format), {rect.width(), rect.height()});
  copy_from_framebuffer(ctx, {ctx, *surface.format, rect}, surface, {});
  return surface;
}

size_t pack_buffer_texel(Context& ctx, GLenum internal_format, GLenum format, GLenum type, const void* pixel,
                         std::span<std::byte, 16> texel) {
  const auto refuse = [&](GLenum code, const char* cause) -> size_t {
    ctx.error(code, cause);
    return 0;
  };
  const InternalFormat* internal = find_internal_format(ctx.api(), internal_format);
  if (!internal || !suits_buffer_texture(*internal)) {
    return refuse(GL_INVALID_ENUM, "internalformat is not a format of buffer textures");
  }
  const std::optional<ClientFormat> client = find_client_format(ctx.api(), format, type);
  if (!client || !client->is_color() || format == GL_COLOR_INDEX) {
    return refuse(GL_INVALID_VALUE, "format and type do not describe a colour");
  }
  if (!check_formats_agree(ctx, *internal, *client)) return 0;

  const BufferTextureFormat layout = buffer_texture_format(*internal);
  const format::Swizzle swizzle =
      internal->base == GL_LUMINANCE_ALPHA ? format::Swizzle{0, 3, 3, 3} : format::kNoSwizzle;
  std::ranges::fill(texel, std::byte{});
  if (pixel) format::pixels_to_texels(client->layout, {pixel}, layout.storage, {texel.data()}, 1, 1, swizzle);
  return layout.bytes;
}

}  // namespace penumbra::state
