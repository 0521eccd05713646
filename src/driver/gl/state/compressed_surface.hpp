// Keeps a compressed surface's blocks and its decoded image in step.
#pragma once

#include <cstddef>

#include "state/context.hpp"
#include "state/surface.hpp"

namespace penumbra::state {

// The sizes are not negative, and at most kMaxTextureSize.
size_t compressed_size(const InternalFormat& format, const Extent& extent);

// Whether the box starts at a block's corner, and ends at one or at the surface's edge.
bool is_block_aligned(const Surface& surface, const Offset& offset, const Extent& extent);

// Replaces the blocks of such a box, which is not empty.
void store_blocks(Context& ctx, Surface& surface, const Offset& offset, const Extent& extent, const std::byte* blocks);

// After such a box's texels were written: encodes them, and leaves them as the blocks now have them.
// Does nothing for an uncompressed surface.
void recompress(Context& ctx, Surface& surface, const Offset& offset, const Extent& extent);

}  // namespace penumbra::state
