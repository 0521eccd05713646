// Moves a program's pixels into images, through the pixel transfer operations.
#pragma once

#include "state/client_pixels.hpp"
#include "state/context.hpp"
#include "state/framebuffer.hpp"
#include "state/surface.hpp"

namespace penumbra::state {

// Writes them at `offset`, where they fit. Their format suits the surface's, whose blocks this leaves alone.
void unpack_pixels(Context& ctx, const PixelSource& source, const Surface& surface, const Offset& offset);

// For glDrawPixels: a new surface that holds them without loss, as kRgba8 or kRgba32F, or as depth, stencil or both.
// The pixels are not integer colours, and their size is at most kMaxTextureSize. Its memory may be read at once.
Surface unpack_to_new_surface(Context& ctx, const PixelSource& source);

// A rectangle of the read framebuffer. It keeps its images, even if the copy's destination replaces one of them.
struct CopySource {
  CopySource(Context& ctx, const InternalFormat& destination, const Rect& source_rect);

  Plane texels;  // Colour or depth.
  Plane stencil;
  Rect rect;
};

// What lies outside the source's images leaves the surface alone. Rows become layers if `rows_to_layers`.
void copy_from_framebuffer(Context& ctx, const CopySource& source, const Surface& surface, const Offset& offset,
                           bool rows_to_layers = false);

// For glCopyPixels: as unpack_to_new_surface, for a `format` of GL_RGBA, GL_DEPTH_COMPONENT, GL_STENCIL_INDEX or
// GL_DEPTH_STENCIL. Reading its memory takes exec::Queue::access.
Surface copy_to_new_surface(Context& ctx, const Rect& rect, GLenum format);

}  // namespace penumbra::state
