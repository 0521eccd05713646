// The switches of glEnable.
#pragma once

#include <optional>

#include "api/common.hpp"

namespace penumbra::api {

// Nothing, and no error, for a name that is not a capability of this context.
std::optional<bool> read_capability(Context& ctx, GLenum capability);

}  // namespace penumbra::api
