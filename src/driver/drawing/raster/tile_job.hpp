// The working state of a thread that draws tiles.
#pragma once

#include <array>

#include "raster/depth_bounds.hpp"
#include "raster/shading_queue.hpp"
#include "raster/tile_context.hpp"
#include "raster/visibility.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// The pixels of each stamp that the scissor, the viewport and the polygon stipple leave.
class AllowedPixels {
 public:
  // `rect` is given from the tile's corner; `stipple` may be null.
  void set(const Rect& rect, const std::array<uint32_t, 32>* stipple);
  [[nodiscard]] const LaneBits* by_stamp() const { return lanes_.data(); }

 private:
  std::array<LaneBits, kStamps> lanes_{};
  Rect rect_;
  bool is_stippled_ = false;
};

struct TileJob {
  TileContext tile;
  ShadingQueue queue{tile};
  Visibility visibility;
  DepthBounds depth_bounds;
  AllowedPixels allowed;
};

// Finds the samples that a run's triangles cover, tests them, and sends them down the run's path.
void rasterize(TileJob& job, Run run);

}  // namespace penumbra::raster::PENUMBRA_ISA
