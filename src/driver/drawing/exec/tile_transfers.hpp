// Reads and blits that keep each pixel where it is, so that they can go tile by tile.
#pragma once

#include "exec/pass.hpp"
#include "exec/transfer.hpp"

namespace penumbra::exec {

// `rect` lies inside the image.
TileTransfer read_by_tiles(const resource::ImageLayer& source, const Rect& rect, TexelSink sink);

[[nodiscard]] bool goes_by_tiles(const Blit& blit);
// Its rectangle may be empty.
TileTransfer blit_by_tiles(const Blit& blit);

}  // namespace penumbra::exec
