// Keeps a compressed surface's blocks and its decoded images in step.
#pragma once

#include <cstddef>

#include "state/context.hpp"
#include "state/surface.hpp"

namespace penumbra::state {

// The sizes are not negative, and at most kMaxTextureSize.
size_t compressed_size(const InternalFormat& format, const Extent& extent);
// How many blocks cover that many texels.
Extent in_blocks(const InternalFormat& format, const Extent& extent);

// Whether the box starts at a block's corner, and ends at one or at the surface's edge.
bool is_block_aligned(const Surface& surface, const Offset& offset, const Extent& extent);

// Rows of blocks in memory.
template <typename Byte>
struct BlockRows {
  Byte* data = nullptr;
  size_t row_stride = 0;
  size_t image_stride = 0;

  [[nodiscard]] Byte* row(int y, int z) const { return data + y * row_stride + z * image_stride; }
};

// These take such a box, which is not empty.
void store_blocks(Context& ctx, const Surface& surface, const Offset& offset, const Extent& extent,
                  const BlockRows<const std::byte>& blocks);
void load_blocks(const Surface& surface, const Offset& offset, const Extent& extent,
                 const BlockRows<std::byte>& blocks);

// After such a box's texels were written: encodes them, and leaves them as the blocks now have them.
// Does nothing for an uncompressed surface.
void recompress(Context& ctx, const Surface& surface, const Offset& offset, const Extent& extent);

// The image of all the layers of a surface's blocks, as another format of the same class decodes them.
std::shared_ptr<resource::Image> decoding_for(const Surface& surface, const InternalFormat& format);

}  // namespace penumbra::state
