// Takes slices of draws through the whole stage.
#pragma once

#include <span>

#include "geometry/batch_builder.hpp"
#include "geometry/topology.hpp"
#include "pipeline/draw.hpp"

namespace penumbra::geometry {

// `results` may be null.
void run_slices(std::span<const Slice> slices, pipeline::DrawResults* results, BatchList& output);

}  // namespace penumbra::geometry
