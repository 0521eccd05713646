// The advanced blend equations: ES 3.2, section 15.1.5.
#pragma once

#include "pipeline/state.hpp"
#include "raster/kernels/blend.hpp"

namespace penumbra::raster {

// A lane is one fragment. All three colours are floats, premultiplied by their alpha.
Words blend_advanced(pipeline::BlendOp op, const Words& source, const Words& stored);

}  // namespace penumbra::raster
