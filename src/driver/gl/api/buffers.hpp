// Finds the buffers that commands name.
#pragma once

#include <optional>

#include "api/common.hpp"
#include "api/variants.hpp"
#include "state/buffer.hpp"
#include "state/buffer_bindings.hpp"

namespace penumbra::api {

// Null after an error.
Buffer* find_buffer(Context& ctx, Selector which, GLenum error_if_unbound = GL_INVALID_OPERATION);

// That the range lies inside the buffer, and that no ordinary map covers a part of it.
bool check_buffer_range(Context& ctx, const Buffer& buffer, GLintptr offset, GLsizeiptr size);

// For the commands that bind a buffer without making it: null for name 0, and nothing after an error.
std::optional<std::shared_ptr<Buffer>> existing_buffer(Context& ctx, GLuint name);

// glGet's names for binding points. Each answers nothing, and raises no error, for another name.
std::optional<GLuint> bound_buffer_name(Context& ctx, GLenum pname);
std::optional<bool> get_buffer_range_state(Context& ctx, GLenum pname, GLuint index, StateValue& value);

}  // namespace penumbra::api
