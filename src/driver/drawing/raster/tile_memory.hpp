// Turns tile states into texels. See TileKernels. Lanes: the pixels of a stamp, or of a row of an image.
#pragma once

#include "raster/tile.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

void expand_tile(resource::Image& image, TilePlace place);
void resolve_tile(const resource::Image& image, TilePlace place, format::Format format, std::byte* texels,
                  size_t row_pitch);

}  // namespace penumbra::raster::PENUMBRA_ISA
