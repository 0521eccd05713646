// The working state of a thread that draws tiles.
#pragma once

#include <array>

#include "raster/depth_bounds.hpp"
#include "raster/shading_queue.hpp"
#include "raster/tile_context.hpp"
#include "raster/visibility.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// Keeps StampInfo::allowed up to date.
class AllowedPixels {
 public:
  explicit AllowedPixels(std::array<StampInfo, kStamps>& stamps) : stamps_(stamps) {}

  // `rect` is given from the tile's corner; `stipple` may be null.
  void set(const Rect& rect, const std::array<uint32_t, 32>* stipple);

 private:
  std::array<StampInfo, kStamps>& stamps_;
  Rect rect_;
  bool is_stippled_ = false;
};

struct TileJob {
  TileContext tile;
  ShadingQueue queue{tile};
  Visibility visibility{tile, queue};
  DepthBounds depth_bounds;
  Block own_triangles;  // Of a part of a tile.
  AllowedPixels allowed{tile.coverage.stamps};
};

// Finds the samples that a run's triangles cover, tests them, and sends them down the run's path.
void rasterize(TileJob& job, Run run);

}  // namespace penumbra::raster::PENUMBRA_ISA
