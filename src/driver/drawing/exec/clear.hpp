// Turns a clear's values into the texels of its target.
#pragma once

#include "exec/transfer.hpp"
#include "pipeline/target.hpp"
#include "raster/tile.hpp"

namespace penumbra::exec {

raster::PackedClear pack_clear(const pipeline::Target& target, const Clear& clear);

}  // namespace penumbra::exec
