// The kernel that finds the samples which a triangle covers in a stamp, and puts them through the tests that come
// before the shader. Its argument is a CoverageCall.
#pragma once

#include "ir/function.hpp"
#include "raster/kernel_arguments.hpp"
#include "raster/keys.hpp"

namespace penumbra::raster {

ir::Function make_coverage_kernel(const TestKey& key, Edges edges);

}  // namespace penumbra::raster
