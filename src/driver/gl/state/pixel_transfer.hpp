// The pixel transfer operations of the compatibility profile (GL 3.3 compatibility, section 3.7.6).
#pragma once

#include <cstdint>
#include <span>

#include "format/texel.hpp"
#include "state/pixel_store.hpp"

namespace penumbra::state {

void transfer_colors(const PixelStore& store, std::span<format::Float4> colors);
// Depth and stencil are in the first channel.
void transfer_depths(const PixelStore& store, std::span<format::Float4> depths);
void transfer_stencils(const PixelStore& store, std::span<format::Word4> stencils);
format::Float4 index_to_color(const PixelStore& store, uint32_t index);

}  // namespace penumbra::state
