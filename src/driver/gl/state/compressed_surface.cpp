// Encodes and decodes a surface's blocks, a row of them in each job.
#include "state/compressed_surface.hpp"

#include <algorithm>
#include <cstring>

#include "base/tasks.hpp"
#include "exec/queue.hpp"

namespace penumbra::state {
namespace {

// One row of a box's blocks.
struct BlockRow {
  int y, z;  // Within the box, in blocks.
  std::byte* blocks;
  Offset corner;  // In texels, and among all the layers of the blocks.
  size_t width, height;

  // `shift` moves the box, for an image that holds it elsewhere.
  [[nodiscard]] format::DestinationRows texels(const resource::Image& image, const Offset& shift = {}) const {
    return {image.texel(corner.x + shift.x, corner.y + shift.y, corner.z + shift.z),
            static_cast<ptrdiff_t>(image.row_pitch())};
  }
  void decode(format::Compression compression, const resource::Image& image, const Offset& shift = {}) const {
    format::decode_blocks(compression, {blocks}, texels(image, shift), width, height);
  }
};

template <typename Visit>
void for_each_block_row(const Surface& surface, const Offset& offset, const Extent& extent, Visit visit) {
  PENUMBRA_ASSERT(!extent.empty() && is_block_aligned(surface, offset, extent));
  const InternalFormat& format = *surface.format;
  const int block_height = format::block_size(format.compression).height, rows = in_blocks(format, extent).height;
  parallel_for(static_cast<uint32_t>(rows * extent.depth), [&](uint32_t index) {
    const int y = static_cast<int>(index) % rows, z = static_cast<int>(index) / rows;
    const Offset corner{offset.x, offset.y + y * block_height,
                        surface.image->first_layer() + surface.first_layer + offset.z + z};
    const size_t start = compressed_size(format, {surface.extent.width, surface.extent.height, corner.z}) +
                         compressed_size(format, {surface.extent.width, corner.y}) +
                         compressed_size(format, {corner.x});
    visit(BlockRow{y, z, surface.compressed->bytes.data() + start, corner, static_cast<size_t>(extent.width),
                   static_cast<size_t>(std::min(block_height, extent.height - y * block_height))});
  });
}

// Calls `fill` for each row of the box's blocks, and then decodes them.
template <typename Fill>
void update_block_rows(Context& ctx, const Surface& surface, const Offset& offset, const Extent& extent, Fill fill) {
  for_each_block_row(surface, offset, extent, fill);
  const int first_layer = surface.image->first_layer() + surface.first_layer + offset.z;
  const Rect rect = Rect{0, 0, extent.width, extent.height}.moved(offset.x, offset.y);
  for (const CompressedBlocks::Decoding& decoding : surface.compressed->decodings) {
    ctx.queue().upload({decoding.image, first_layer}, rect, extent.depth,
                       [&](const resource::Image& to, int x, int y, int layer) {
                         const Offset shift{x - offset.x, y - offset.y, layer - first_layer};
                         for_each_block_row(surface, offset, extent,
                                            [&](const BlockRow& row) { row.decode(decoding.compression, to, shift); });
                       });
  }
}

}  // namespace

size_t compressed_size(const InternalFormat& format, const Extent& extent) {
  return format::compressed_bytes(format.compression, extent.width, extent.height) * extent.depth;
}

Extent in_blocks(const InternalFormat& format, const Extent& extent) {
  const auto [width, height] = format::block_size(format.compression);
  return {(extent.width + width - 1) / width, (extent.height + height - 1) / height, extent.depth};
}

bool is_block_aligned(const Surface& surface, const Offset& offset, const Extent& extent) {
  const auto aligned = [](int start, int size, int whole, int block) {
    return start % block == 0 && (size % block == 0 || start + size == whole);
  };
  const format::BlockSize block = format::block_size(surface.format->compression);
  return aligned(offset.x, extent.width, surface.extent.width, block.width) &&
         aligned(offset.y, extent.height, surface.extent.height, block.height);
}

void store_blocks(Context& ctx, const Surface& surface, const Offset& offset, const Extent& extent,
                  const BlockRows<const std::byte>& blocks) {
  const size_t row_bytes = compressed_size(*surface.format, {extent.width});
  update_block_rows(ctx, surface, offset, extent,
                    [&](const BlockRow& row) { std::memcpy(row.blocks, blocks.row(row.y, row.z), row_bytes); });
}

void load_blocks(const Surface& surface, const Offset& offset, const Extent& extent,
                 const BlockRows<std::byte>& blocks) {
  const size_t row_bytes = compressed_size(*surface.format, {extent.width});
  for_each_block_row(surface, offset, extent,
                     [&](const BlockRow& row) { std::memcpy(blocks.row(row.y, row.z), row.blocks, row_bytes); });
}

void recompress(Context& ctx, const Surface& surface, const Offset& offset, const Extent& extent) {
  if (!surface.compressed || extent.empty()) return;
  ctx.queue().access(*surface.image, exec::ImageAccess::kRead);
  update_block_rows(ctx, surface, offset, extent, [&](const BlockRow& row) {
    const format::DestinationRows texels = row.texels(surface.image->whole());
    format::encode_blocks(surface.format->compression, {texels.data, texels.stride}, {row.blocks}, row.width,
                          row.height);
  });
}

std::shared_ptr<resource::Image> decoding_for(const Surface& surface, const InternalFormat& format) {
  std::vector<CompressedBlocks::Decoding>& decodings = surface.compressed->decodings;
  const auto found = std::ranges::find(decodings, format.compression, &CompressedBlocks::Decoding::compression);
  if (found != decodings.end()) return found->image;
  Surface all = surface;
  all.image = decodings.front().image;
  all.first_layer = 0;
  all.extent.depth = all.image->layers();
  const CompressedBlocks::Decoding decoding{
      format.compression,
      std::make_shared<resource::Image>(format.storage, all.extent.width, all.extent.height, all.extent.depth)};
  for_each_block_row(all, {}, all.extent,
                     [&](const BlockRow& row) { row.decode(decoding.compression, *decoding.image); });
  return decodings.emplace_back(decoding).image;
}

}  // namespace penumbra::state
