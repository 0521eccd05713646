// The raster position, and the rectangles of pixels that are drawn there: GL 3.3 compatibility, sections 2.24 and 3.7.
#pragma once

#include <array>

#include "legacy/common.hpp"
#include "state/context.hpp"
#include "state/surface.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::legacy {

void set_raster_position(Context& ctx, const Float4& position);
void set_window_position(Context& ctx, const Float4& position);

// Where a surface's pixels go in the window.
struct Placement {
  std::array<double, 2> origin;
  std::array<double, 2> zoom{1, 1};
};

// At the raster position, by the pixel zoom, for a surface that starts at `start` within the program's rectangle.
Placement zoomed_placement(Context& ctx, const Offset& start);

// The surface is one of unpack_to_new_surface's, and the draw framebuffer is complete and has buffers for it.
void draw_surface(Context& ctx, const Surface& surface, const Placement& placement);
// Makes a fragment where the surface's red is not 0.
void draw_bitmap(Context& ctx, const Surface& surface, const Placement& placement);

}  // namespace penumbra::legacy
