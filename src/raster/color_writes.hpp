// Puts shaded colours into a tile, keeping one colour for a pixel as long as its samples agree.
#pragma once

#include "raster/tile_context.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// `samples` has a bit for each sample to write. Unless `output` overwrites, the fragments are not single pixels, and
// no quad comes twice.
void write_colors(const Setup& setup, const ColorOutput& output, const Attachment& buffer, const Fragments& fragments,
                  VInt samples, const Row* outputs);

}  // namespace penumbra::raster::PENUMBRA_ISA
