// Reads single elements of vertex arrays, for glArrayElement and for draws in display lists.
#pragma once

#include <cstdint>

#include "legacy/common.hpp"
#include "state/context.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::legacy {

using AttributeSink = void (*)(Context& ctx, int attribute, Float4 value);

// Raises the error if an enabled array lies in a mapped buffer.
bool check_arrays_readable(Context& ctx);

// Gives `sink` that element of each enabled array. Attribute 0, the position, comes last.
void read_array_element(Context& ctx, int64_t index, AttributeSink sink);

}  // namespace penumbra::legacy
