// The keys of one 16x16 block of a single-sampled depth tile, worked out from the tile's state. They equal the keys
// that drawing the tile's triangles sample by sample would have stored.
#pragma once

#include "raster/stamp.hpp"
#include "resource/depth_blocks.hpp"
#include "resource/image_tiles.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

using BlockRows = VUint[resource::kDepthBlockSize];
static_assert(resource::kDepthBlockSize == kLanes);

// For a tile that is kept as triangles. (x, y) is the block's corner within it.
void draw_kept_triangles(const resource::Image& image, TilePlace place, int x, int y, BlockRows& rows);

// See resource::DepthBlocks::Routines.
void measure_tile(const resource::Image& image, int tile_x, int tile_y, resource::BlockRanges& ranges);
void store_block(const resource::Image& image, int block_x, int block_y);

}  // namespace penumbra::raster::PENUMBRA_ISA
