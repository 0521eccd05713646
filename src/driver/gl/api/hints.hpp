// The targets of glHint.
#pragma once

#include "api/common.hpp"

namespace penumbra::api {

// Null for a name that is not a hint of this context.
GLenum* find_hint(Context& ctx, GLenum target);

}  // namespace penumbra::api
