// The addressing of pixels (GL 3.3, section 3.7.2), with sums that cannot overflow.
#include "state/client_pixels.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "state/buffer.hpp"
#include "state/buffer_bindings.hpp"

namespace penumbra::state {
namespace {

using WideSize = unsigned __int128;

// No process has more memory than this.
constexpr WideSize kAddressSpaceBytes = WideSize{1} << 47;

// In bytes from the program's pointer.
struct PixelSpan {
  size_t first;
  size_t end;
};

// Fills in everything but the data. Gives nothing if the pixels cannot be in memory.
template <typename Byte>
std::optional<PixelSpan> lay_out(const PixelAddressing& store, int dimensions, ClientPixels<Byte>& pixels) {
  const Extent& extent = pixels.extent;
  const bool is_bitmap = pixels.format.is_bitmap();
  pixels.format.layout.swap_bytes = store.swap_bytes;
  pixels.pixel_bytes = is_bitmap ? 0 : format::pixel_bytes(pixels.format.layout);
  pixels.first_bit = store.skip_pixels % 8;
  pixels.lsb_first = store.lsb_first;
  if (extent.empty()) return PixelSpan{0, 0};

  const WideSize pixel_bits = is_bitmap ? 1 : pixels.pixel_bytes * 8;
  const auto bytes_of = [&](WideSize count) { return (count * pixel_bits + 7) / 8; };
  const WideSize unaligned = bytes_of(store.row_length > 0 ? store.row_length : extent.width);
  const WideSize row_stride = (unaligned + store.alignment - 1) & ~WideSize(store.alignment - 1);
  const WideSize image_stride = row_stride * (store.image_height > 0 ? store.image_height : extent.height);
  const WideSize first_row = (dimensions == 3 ? store.skip_images : 0) * image_stride + store.skip_rows * row_stride;
  const WideSize end = first_row + (extent.depth - 1) * image_stride + (extent.height - 1) * row_stride +
                       bytes_of(WideSize(store.skip_pixels) + extent.width);
  if (end > kAddressSpaceBytes) return std::nullopt;
  pixels.row_stride = static_cast<size_t>(row_stride);
  pixels.image_stride = static_cast<size_t>(image_stride);
  return PixelSpan{static_cast<size_t>(first_row + store.skip_pixels * pixel_bits / 8), static_cast<size_t>(end)};
}

bool check_pixel_buffer(Context& ctx, const Buffer& buffer, const void* pointer, size_t size, size_t alignment) {
  const auto offset = reinterpret_cast<GLintptr>(pointer);
  if (buffer.is_locked()) return ctx.fail(GL_INVALID_OPERATION, "the pixel buffer is mapped");
  if (static_cast<size_t>(offset) % alignment != 0) {
    return ctx.fail(GL_INVALID_OPERATION, "the offset in the pixel buffer is not a multiple of the type's size");
  }
  return size == 0 || buffer.contains(offset, static_cast<GLsizeiptr>(size)) ||
         ctx.fail(GL_INVALID_OPERATION, "the pixels reach outside the pixel buffer");
}

// A depth-stencil pixel of eight bytes is two words.
size_t swapped_unit(const ClientFormat& format) {
  return std::min<size_t>(format::element_bytes(format.layout.type), 4);
}

std::nullopt_t refuse_huge_pixels(Context& ctx) {
  ctx.error(GL_INVALID_OPERATION, "the size and the pixel storage modes describe more bytes than memory can hold");
  return std::nullopt;
}

// GL 4.6, section 8.7. Fills in the strides. Nothing after an error.
template <typename Byte>
std::optional<PixelSpan> lay_out_blocks(Context& ctx, const PixelAddressing& store, const InternalFormat& format,
                                        const Extent& extent, int dimensions, BlockRows<Byte>& rows) {
  const bool has_rows = store.block_bytes > 0 && store.block_width > 0;
  const bool has_images = has_rows && store.block_height > 0,
             skips_images = has_images && store.block_depth > 0 && dimensions == 3;
  if ((has_rows && store.skip_pixels % store.block_width != 0) ||
      (has_images && store.skip_rows % store.block_height != 0)) {
    ctx.error(GL_INVALID_OPERATION, "the pixels or rows to skip are not whole blocks");
    return std::nullopt;
  }
  if (extent.empty()) return PixelSpan{0, 0};
  const Extent blocks = in_blocks(format, extent);
  const auto in_whole = [](WideSize texels, int block) { return (texels + block - 1) / block; };
  const WideSize row_bytes = compressed_size(format, {extent.width});
  const WideSize row_stride =
      has_rows && store.row_length > 0 ? in_whole(store.row_length, store.block_width) * store.block_bytes : row_bytes;
  const WideSize image_stride =
      row_stride *
      (has_images && store.image_height > 0 ? in_whole(store.image_height, store.block_height) : blocks.height);
  const WideSize first = (has_rows ? in_whole(store.skip_pixels, store.block_width) * store.block_bytes : 0) +
                         (has_images ? store.skip_rows / store.block_height * row_stride : 0) +
                         (skips_images ? store.skip_images / store.block_depth * image_stride : 0);
  const WideSize end = first + (blocks.depth - 1) * image_stride + (blocks.height - 1) * row_stride + row_bytes;
  if (end > kAddressSpaceBytes) return refuse_huge_pixels(ctx);
  rows.row_stride = static_cast<size_t>(row_stride);
  rows.image_stride = static_cast<size_t>(image_stride);
  return PixelSpan{static_cast<size_t>(first), static_cast<size_t>(end)};
}

std::byte bit_mask(int bit, bool lsb_first) { return std::byte{1} << (lsb_first ? bit % 8 : 7 - bit % 8); }

void keep_row(const PixelSource& source, int y, int z, std::byte* row, size_t row_bytes) {
  if (source.format.is_bitmap()) {
    for (int x = 0; x < source.extent.width; ++x) {
      if (read_bit(source, x, y, z)) row[x / 8] |= bit_mask(x, false);
    }
    return;
  }
  std::memcpy(row, source.at(0, y, z), row_bytes);
  if (!source.format.layout.swap_bytes) return;
  const size_t unit = swapped_unit(source.format);
  for (size_t start = 0; start < row_bytes; start += unit) std::reverse(row + start, row + start + unit);
}

}  // namespace

std::optional<const std::byte*> open_source_bytes(Context& ctx, const void* data, size_t size, size_t alignment) {
  Buffer* buffer = ctx.buffers().pixel_unpack.get();
  if (buffer && !check_pixel_buffer(ctx, *buffer, data, size, alignment)) return std::nullopt;
  if (size == 0) return nullptr;
  if (!buffer) return static_cast<const std::byte*>(data);
  return buffer->read(ctx, reinterpret_cast<GLintptr>(data), static_cast<GLsizeiptr>(size));
}

std::optional<std::byte*> open_destination_bytes(Context& ctx, void* data, size_t size, size_t alignment,
                                                 size_t size_limit) {
  Buffer* buffer = ctx.buffers().pixel_pack.get();
  if (buffer && !check_pixel_buffer(ctx, *buffer, data, size, alignment)) return std::nullopt;
  if (size == 0) return nullptr;
  if (buffer) return buffer->modify(ctx, reinterpret_cast<GLintptr>(data), static_cast<GLsizeiptr>(size));
  if (size > size_limit) {
    ctx.error(GL_INVALID_OPERATION, "the result needs more than bufSize bytes");
    return std::nullopt;
  }
  return static_cast<std::byte*>(data);
}

std::optional<PixelSource> open_source(Context& ctx, const ClientFormat& format, const Extent& extent, int dimensions,
                                       const void* pixels) {
  PixelSource source{format, extent};
  const std::optional<PixelSpan> span = lay_out(ctx.pixel_store().unpack, dimensions, source);
  if (!span) return refuse_huge_pixels(ctx);
  const std::optional<const std::byte*> bytes = open_source_bytes(ctx, pixels, span->end, swapped_unit(format));
  if (!bytes) return std::nullopt;
  if (*bytes) source.data = *bytes + span->first;
  return source;
}

std::optional<PixelDestination> open_destination(Context& ctx, const ClientFormat& format, const Extent& extent,
                                                 int dimensions, void* pixels, size_t size_limit) {
  PixelDestination destination{{format, extent}};
  const std::optional<PixelSpan> span = lay_out(ctx.pixel_store().pack, dimensions, destination);
  if (!span) return refuse_huge_pixels(ctx);
  const std::optional<std::byte*> bytes =
      open_destination_bytes(ctx, pixels, span->end, swapped_unit(format), size_limit);
  if (!bytes) return std::nullopt;
  if (*bytes) destination.data = *bytes + span->first;
  if (const Buffer* buffer = ctx.buffers().pixel_pack.get()) destination.buffer = buffer->storage().get();
  return destination;
}

std::optional<BlockRows<const std::byte>> open_source_blocks(Context& ctx, const InternalFormat& format,
                                                             const Extent& extent, int dimensions, const void* data) {
  BlockRows<const std::byte> rows;
  const std::optional<PixelSpan> span = lay_out_blocks(ctx, ctx.pixel_store().unpack, format, extent, dimensions, rows);
  const std::optional<const std::byte*> bytes = span ? open_source_bytes(ctx, data, span->end) : std::nullopt;
  if (!span || !bytes) return std::nullopt;
  if (*bytes) rows.data = *bytes + span->first;
  return rows;
}

std::optional<BlockRows<std::byte>> open_destination_blocks(Context& ctx, const InternalFormat& format,
                                                            const Extent& extent, int dimensions, void* data,
                                                            size_t size_limit) {
  BlockRows<std::byte> rows;
  const std::optional<PixelSpan> span = lay_out_blocks(ctx, ctx.pixel_store().pack, format, extent, dimensions, rows);
  const std::optional<std::byte*> bytes =
      span ? open_destination_bytes(ctx, data, span->end, 1, size_limit) : std::nullopt;
  if (!span || !bytes) return std::nullopt;
  if (*bytes) rows.data = *bytes + span->first;
  return rows;
}

bool read_bit(const PixelSource& source, int x, int y, int z) {
  const int bit = source.first_bit + x;
  return (source.at(0, y, z)[bit / 8] & bit_mask(bit, source.lsb_first)) != std::byte{};
}

void write_bit(const PixelDestination& destination, int x, int y, bool value) {
  const int bit = destination.first_bit + x;
  const std::byte mask = bit_mask(bit, destination.lsb_first);
  std::byte& target = destination.at(0, y)[bit / 8];
  target = value ? target | mask : target & ~mask;
}

KeptPixels::KeptPixels(Context& ctx, GLenum format, GLenum type, const Extent& extent, int dimensions,
                       const void* pixels) {
  const std::optional<ClientFormat> client = find_client_format(ctx.api(), format, type);
  constexpr int kMaxSizeWithBorder = kMaxTextureSize + 2;
  if (!client || extent.empty() || std::max({extent.width, extent.height, extent.depth}) > kMaxSizeWithBorder) return;
  const std::optional<PixelSource> source = open_source(ctx, *client, extent, dimensions, pixels);
  if (!source || !source->data) return;
  const size_t row_bytes = client->is_bitmap() ? (extent.width + 7) / 8 : extent.width * source->pixel_bytes;
  bytes_.resize(row_bytes * extent.height * extent.depth);
  std::byte* row = bytes_.data();
  for (int z = 0; z < extent.depth; ++z) {
    for (int y = 0; y < extent.height; ++y, row += row_bytes) keep_row(*source, y, z, row, row_bytes);
  }
}

KeptPixels::KeptPixels(Context& ctx, const void* data, GLsizei size) {
  if (size <= 0) return;
  if (const std::byte* bytes = open_source_bytes(ctx, data, size).value_or(nullptr)) bytes_.assign(bytes, bytes + size);
}

KeptPixels::KeptPixels(Context& ctx, const InternalFormat& compressed, const Extent& extent, int dimensions,
                       const void* data) {
  const auto source = open_source_blocks(ctx, compressed, extent, dimensions, data);
  if (!source || !source->data) return;
  const size_t row_bytes = compressed_size(compressed, {extent.width});
  for (int z = 0; z < extent.depth; ++z) {
    for (int y = 0; y < in_blocks(compressed, extent).height; ++y)
      bytes_.insert(bytes_.end(), source->row(y, z), source->row(y, z) + row_bytes);
  }
}

TightUnpacking::TightUnpacking(Context& ctx)
    : ctx_(ctx),
      addressing_(std::exchange(ctx.pixel_store().unpack, {.alignment = 1})),
      buffer_(std::move(ctx.buffers().pixel_unpack)) {}

TightUnpacking::~TightUnpacking() {
  ctx_.pixel_store().unpack = addressing_;
  ctx_.buffers().pixel_unpack = std::move(buffer_);
}

}  // namespace penumbra::state
