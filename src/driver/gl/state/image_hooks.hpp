// What the rest of GL asks of textures, framebuffers and pixel transfer.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "state/gl.hpp"

namespace penumbra::state {

class Context;
class Framebuffer;
class StateValue;
struct Drawable;

// Answers false, and raises no error, for a name that is not its own.
bool get_image_state(Context& ctx, GLenum pname, StateValue& value);

// The same for the names that describe a framebuffer, such as GL_SAMPLES, about any one.
bool get_framebuffer_shape(Context& ctx, const Framebuffer& framebuffer, GLenum pname, StateValue& value);

// Gives the default framebuffer its images. Either may be null, or the one that it has with new images.
void set_drawables(Context& ctx, std::shared_ptr<Drawable> draw, std::shared_ptr<Drawable> read);
const std::shared_ptr<Drawable>& draw_drawable(Context& ctx);

// Converts one pixel, or zeros if it is null, to the internal format of a buffer texture, for glClearBufferData.
// Returns the texel's size, or 0 after raising the error.
size_t pack_buffer_texel(Context& ctx, GLenum internal_format, GLenum format, GLenum type, const void* pixel,
                         std::span<std::byte, 16> texel);

}  // namespace penumbra::state
