// How the values of an index probably lie across the lanes.
#pragma once

#include <cstdint>

#include "ir/kernel_builder.hpp"

namespace penumbra::shading {

enum class LaneOrder : uint8_t {
  kAny,
  kAscendsInQuads,  // By one, from each lane of a quad to the next.
  kAscends,         // Through the whole vector.
};

// A guess, which sees through clamps and branches. It decides only which way of access is tried first.
LaneOrder guess_order(ir::KernelBuilder& code, ir::Value index);

}  // namespace penumbra::shading
