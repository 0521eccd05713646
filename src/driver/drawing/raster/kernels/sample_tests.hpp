// The depth bounds, stencil and depth tests, before the shader or after it. GL 4.6, sections 17.3.3 and 17.3.4.
#pragma once

#include "raster/kernels/tile_access.hpp"
#include "raster/keys.hpp"
#include "resource/image_tiles.hpp"

namespace penumbra::raster {

using DepthPlaneCode = resource::DepthPlaneOf<Float>;

// At one sample of the pixel whose corner is at (x, y).
Float depth_at_sample(DepthPlaneCode plane, Float x, Float y, pipeline::SamplePosition position);

// A lane is one pixel.
struct SampleTests {
  ir::KernelBuilder& code;
  const TestKey& key;
  Pointer state;  // To the RuntimeState.
  TileAccess access;
  Pointer depth_planes, stencil_planes;
  Bool back_facing;

  // Runs every test on one sample, with its writes, and returns the lanes that pass. `depth` lies in [0, 1].
  [[nodiscard]] Bool run(int sample, Bool covered, Float depth) const;

  struct Comparison {
    Value incoming, stored;
    Bool passes;
  };
  // The depth test alone, which writes nothing.
  [[nodiscard]] Comparison compare_depth(int sample, Float depth) const;

 private:
  [[nodiscard]] Bool test_stencil(int sample, Bool covered, Bool passes_depth) const;
};

}  // namespace penumbra::raster
