// What glGetProgramiv tells of the layouts of single stages.
#pragma once

#include "api/common.hpp"
#include "glsl/program.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {

// False after an error, which any other `pname` is.
bool find_stage_parameter(Context& ctx, const glsl::LinkedProgram& program, GLenum pname, StateValue& value);

}  // namespace penumbra::api
