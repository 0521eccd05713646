// A thread that draws a part of a tile picks out its own triangles by their boxes, which were found once for all the
// parts.
#pragma once

#include "raster/tile.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// See TileKernels::find_boxes.
void find_boxes(const geometry::Batch& batch, const geometry::Bin& bin, TilePlace place, TriangleBox* boxes);

// Copies the command's triangles that may touch `part`, and returns their end.
geometry::Triangle* copy_triangles_in(const Rect& part, const TileCommand& command, geometry::Triangle* to);

}  // namespace penumbra::raster::PENUMBRA_ISA
