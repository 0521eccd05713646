// Finds the buffers that commands name.
#pragma once

#include "api/common.hpp"
#include "state/buffer.hpp"

namespace penumbra::api {

// The buffer bound to that target. Null after an error.
Buffer* buffer_at(Context& ctx, GLenum target, GLenum error_if_unbound = GL_INVALID_OPERATION);

// That the range lies inside the buffer, and that no ordinary map covers a part of it.
bool check_buffer_range(Context& ctx, const Buffer& buffer, GLintptr offset, GLsizeiptr size);

}  // namespace penumbra::api
