// Fills a fragment shader's input rows.
#pragma once

#include "raster/depth_plane.hpp"
#include "raster/tile_context.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// A lane's values depend on its triangle and pixel alone, never on the shape of its vector.
class Interpolator {
 public:
  void begin(const Run& run, TilePlace place) {
    run_ = &run;
    place_ = place;
    planes_triangle_ = kLongestRun;
  }

  void fill(const Fragments& fragments, Row* inputs);
  [[nodiscard]] const DepthPlanes& depth_planes_of(const Fragments& fragments);
  [[nodiscard]] VInt back_facing(const Fragments& fragments) const;

 private:
  template <Fragments::Shape kShape>
  void fill_shape(const Fragments& fragments, Row* inputs);
  void fill_frag_coord(const Fragments& fragments, Row* inputs);

  const Run* run_ = nullptr;
  TilePlace place_{};
  DepthPlanes planes_{};
  uint32_t planes_triangle_ = kLongestRun;  // The triangle whose plane is in every lane, if there is one.
};

}  // namespace penumbra::raster::PENUMBRA_ISA
