// Lanes: one triangle each. A box holds every pixel that a corner lies in, so it holds every sample that is covered.
#include "raster/tile_parts.hpp"

#include <algorithm>

#include "raster/depth_plane.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

void find_boxes(const geometry::Batch& batch, const geometry::Bin& bin, TilePlace place, TriangleBox* boxes) {
  const auto pixel = [](VInt subpixel) {
    return simd::clamp(subpixel >> pipeline::kSubpixelBits, VInt(0), VInt(kTileSize - 1));
  };
  for (uint32_t first = 0; first < bin.count; first += kLanes) {
    const Corners corners = Corners::load(batch, place, [&](uint32_t lane) -> const geometry::Triangle& {
      return batch.triangles[bin.first + std::min(first + lane, bin.count - 1)];
    });
    simd::store(boxes + first, pixel(Corners::least(corners.x)) | pixel(Corners::least(corners.y)) << 8 |
                                   pixel(Corners::most(corners.x)) << 16 | pixel(Corners::most(corners.y)) << 24);
  }
}

geometry::Triangle* copy_triangles_in(const Rect& part, const TileCommand& command, geometry::Triangle* to) {
  const geometry::Triangle* const triangles = command.batch->triangles + command.bin->first;
  for (uint32_t first = 0; first < command.bin->count; first += kLanes) {
    const auto boxes = simd::load<VInt>(command.boxes + first);
    const VInt touches = ((boxes & 0xFF) < part.x1) & ((boxes >> 8 & 0xFF) < part.y1) &
                         ((boxes >> 16 & 0xFF) >= part.x0) & (boxes >> 24 >= part.y0);
    for (uint32_t left = simd::lane_bits(touches) & first_lanes(static_cast<int>(command.bin->count - first)); left;
         left &= left - 1)
      *to++ = triangles[first + std::countr_zero(left)];
  }
  return to;
}

}  // namespace penumbra::raster::PENUMBRA_ISA
