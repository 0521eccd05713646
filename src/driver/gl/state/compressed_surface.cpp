// Encodes and decodes a surface's blocks, a row of them in each job.
#include "state/compressed_surface.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "base/tasks.hpp"
#include "exec/queue.hpp"
#include "format/compressed.hpp"

namespace penumbra::state {
namespace {

constexpr int kBlockTexels = static_cast<int>(format::kBlockSide);

int blocks_across(int texels) { return (texels + kBlockTexels - 1) / kBlockTexels; }

struct BlockRow {
  size_t index;  // Within the box, slice by slice.
  std::byte* blocks;
  format::DestinationRows texels;
  size_t height;
};

// Calls `fill` for each row of the box's blocks, and then decodes that row.
void update_block_rows(Context& ctx, Surface& surface, const Offset& offset, const Extent& extent,
                       const std::function<void(const BlockRow&)>& fill) {
  PENUMBRA_ASSERT(!extent.empty() && is_block_aligned(surface, offset, extent));
  const format::Compression compression = surface.format->compression;
  const size_t block_bytes = format::block_bytes(compression);
  const size_t row_bytes = blocks_across(surface.extent.width) * block_bytes;
  const size_t slice_bytes = row_bytes * blocks_across(surface.extent.height);
  const int rows = blocks_across(extent.height);
  resource::Image& image = *surface.image;
  ctx.queue().access(image, exec::ImageAccess::kWrite);
  parallel_for(static_cast<uint32_t>(rows * extent.depth), [&](uint32_t index) {
    const int y = offset.y + static_cast<int>(index) % rows * kBlockTexels;
    const int z = offset.z + static_cast<int>(index) / rows;
    const size_t start = z * slice_bytes + y / kBlockTexels * row_bytes + offset.x / kBlockTexels * block_bytes;
    const BlockRow row{index,
                       surface.blocks.data() + start,
                       {image.texel(offset.x, y, surface.first_layer + z), static_cast<ptrdiff_t>(image.row_pitch())},
                       static_cast<size_t>(std::min(kBlockTexels, offset.y + extent.height - y))};
    fill(row);
    format::decode_blocks(compression, {row.blocks}, row.texels, extent.width, row.height);
  });
}

}  // namespace

size_t compressed_size(const InternalFormat& format, const Extent& extent) {
  return format::compressed_bytes(format.compression, extent.width, extent.height) * extent.depth;
}

bool is_block_aligned(const Surface& surface, const Offset& offset, const Extent& extent) {
  const auto aligned = [](int start, int size, int whole) {
    return start % kBlockTexels == 0 && (size % kBlockTexels == 0 || start + size == whole);
  };
  return aligned(offset.x, extent.width, surface.extent.width) &&
         aligned(offset.y, extent.height, surface.extent.height);
}

void store_blocks(Context& ctx, Surface& surface, const Offset& offset, const Extent& extent, const std::byte* blocks) {
  const size_t row_bytes = compressed_size(*surface.format, {extent.width, 1, 1});
  update_block_rows(ctx, surface, offset, extent,
                    [&](const BlockRow& row) { std::memcpy(row.blocks, blocks + row.index * row_bytes, row_bytes); });
}

void recompress(Context& ctx, Surface& surface, const Offset& offset, const Extent& extent) {
  if (!surface.format->is_compressed() || extent.empty()) return;
  update_block_rows(ctx, surface, offset, extent, [&](const BlockRow& row) {
    format::encode_blocks(surface.format->compression, {row.texels.data, row.texels.stride}, {row.blocks}, extent.width,
                          row.height);
  });
}

}  // namespace penumbra::state
