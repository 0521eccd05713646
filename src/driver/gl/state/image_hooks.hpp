// What the rest of GL asks of textures, framebuffers and pixel transfer.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "state/gl.hpp"

namespace penumbra::state {

class Context;
class StateValue;
struct Drawable;
struct Object;

// Answers false, and raises no error, for a name that is not its own.
bool get_image_state(Context& ctx, GLenum pname, StateValue& value);

// Gives the default framebuffer its images. Either may be null, or the one that it has with new images.
void set_drawables(Context& ctx, std::shared_ptr<Drawable> draw, std::shared_ptr<Drawable> read);
const std::shared_ptr<Drawable>& draw_drawable(Context& ctx);

// Null unless the name is that of a framebuffer object.
std::shared_ptr<Object> find_framebuffer_object(Context& ctx, GLuint name);

// Converts one pixel, or zeros if it is null, to the internal format of a buffer texture, for glClearBufferData.
// Returns the texel's size, or 0 after raising the error.
size_t pack_buffer_texel(Context& ctx, GLenum internal_format, GLenum format, GLenum type, const void* pixel,
                         std::span<std::byte, 16> texel);

}  // namespace penumbra::state
