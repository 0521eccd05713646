// The rasteriser, as `exec` drives it: one tile at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/rect.hpp"
#include "base/settings.hpp"
#include "geometry/batch.hpp"
#include "pipeline/target.hpp"
#include "raster/tile_layout.hpp"
#include "resource/depth_blocks.hpp"
#include "resource/image_tiles.hpp"

namespace penumbra::raster {

static_assert(kTileSize == resource::kImageTileSize);

struct TilePlace {
  int x, y, layer;

  [[nodiscard]] Rect rect() const { return {x * kTileSize, y * kTileSize, (x + 1) * kTileSize, (y + 1) * kTileSize}; }
};

// Several threads may draw one tile, each a part of it whose sides are multiples of these.
inline constexpr int kPartWidth = 16, kPartHeight = 4;
inline constexpr Rect kWholeTile{0, 0, kTileSize, kTileSize};

// The colour buffers, then these.
inline constexpr int kDepthAttachment = ir::kDrawBuffers;
inline constexpr int kStencilAttachment = kDepthAttachment + 1;
inline constexpr int kAttachments = kStencilAttachment + 1;

inline const resource::ImageLayer& attachment_of(const pipeline::Target& target, int attachment) {
  if (attachment < kDepthAttachment) return target.colors[attachment];
  return attachment == kDepthAttachment ? target.depth : target.stencil;
}

struct PackedClear {
  Rect rect;                 // Inside the target.
  uint32_t attachments = 0;  // A bit for each that is written.
  std::array<resource::Texel, kAttachments> values{};
  std::array<resource::Texel, kAttachments> written_bits{};
};

// The first and last pixels that a triangle may touch, from its tile's corner.
struct TriangleBox {
  uint8_t x0, y0, x1, y1;
};

// The triangles of one bin, or a clear.
struct TileCommand {
  const geometry::Batch* batch;
  const geometry::Bin* bin;
  const PackedClear* clear;
  const TriangleBox* boxes;  // Needed only if the tile is drawn in parts.
};

// The images' tile states must exist.
struct TileKernels {
  // Carries out the commands on a part of one tile of a target, which is given from the tile's corner.
  void (*draw)(const pipeline::Target& target, TilePlace place, const Rect& part,
               std::span<const TileCommand> commands);
  // Writes one for each triangle, and up to a vector more.
  void (*find_boxes)(const geometry::Batch& batch, const geometry::Bin& bin, TilePlace place, TriangleBox* boxes);
  // Follows the last part of a tile that was drawn in several.
  void (*join_parts)(const pipeline::Target& target, TilePlace place);
  // Brings the memory of one tile up to date, all samples of it.
  void (*expand)(resource::Image& image, TilePlace place);
  // Writes the part of a tile that lies inside its image, at one sample a pixel, and changes nothing in the image.
  // Colours are averaged as `format` has them; of integers, depth and stencil the first sample is taken.
  void (*resolve)(const resource::Image& image, TilePlace place, format::Format format, std::byte* texels,
                  size_t row_pitch);
  resource::DepthBlocks::Routines depth_blocks;
};

PENUMBRA_DECLARE_PER_ISA(extern const TileKernels kTileKernels)

inline const TileKernels& tile_kernels() { return PENUMBRA_FOR_ISA(kTileKernels); }

}  // namespace penumbra::raster
