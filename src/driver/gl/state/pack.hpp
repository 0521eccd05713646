// Moves texels out to a program's pixels, through the pixel transfer operations.
#pragma once

#include "base/rect.hpp"
#include "state/client_pixels.hpp"
#include "state/context.hpp"
#include "state/framebuffer.hpp"
#include "state/surface.hpp"

namespace penumbra::state {

// Whether the read framebuffer has the buffers that such pixels come from; raises GL_INVALID_OPERATION if not.
bool check_read_buffers(Context& ctx, bool color, bool depth, bool stencil);

// glReadPixels, once all is checked. Into a pack buffer it returns at once.
void pack_framebuffer(Context& ctx, const Rect& rect, const PixelDestination& destination);

// glGetTexImage, once all is checked: the box at `offset` whose extent is the destination's.
void pack_surface(Context& ctx, const Surface& surface, const Offset& offset, const PixelDestination& destination);

// The rectangle at (x, y) of a size that is not negative. Far from any image it is moved or cut, so as not to overflow.
Rect saturated_rect(int x, int y, int width, int height);

}  // namespace penumbra::state
