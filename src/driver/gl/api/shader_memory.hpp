// The state of image units and of compute shaders, for glGet.
#pragma once

#include <optional>

#include "api/common.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {

// Nothing if `pname` is not theirs; false after an error.
std::optional<bool> get_image_unit_state(Context& ctx, GLenum pname, GLuint index, StateValue& value);
std::optional<bool> get_work_group_limit(Context& ctx, GLenum pname, GLuint index, StateValue& value);

}  // namespace penumbra::api
