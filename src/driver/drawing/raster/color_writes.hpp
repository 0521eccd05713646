// Puts shaded colours into a tile, keeping one colour for a pixel as long as its samples agree.
#pragma once

#include <span>

#include "raster/tile_context.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// `outputs` has the shader's rows for each vector of `batch`. Unless `output` overwrites, the fragments are not single
// pixels, and no quad comes twice.
void write_colors(const Setup& setup, const ColorOutput& output, const Attachment& buffer,
                  std::span<const Fragments> batch, const Row* outputs);

}  // namespace penumbra::raster::PENUMBRA_ISA
