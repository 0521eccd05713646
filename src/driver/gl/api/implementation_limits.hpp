// glGet's answers that never change.
#pragma once

#include "api/common.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {

// Answers false, and raises no error, for another name.
bool get_implementation_limit(Context& ctx, GLenum pname, StateValue& value);

}  // namespace penumbra::api
