// The GLSL for the instructions that need only their operands put in.
//
// "$1" is an operand, "$i1" and "$u1" are that as a signed and an unsigned integer, and "$r" is the result. A pattern
// with "$r" is statements, and any other an expression, which is then converted to the result's type.
#pragma once

#include <cstdint>
#include <string_view>

#include "spirv/module.hpp"

namespace penumbra::spirv {

// Each is empty if there is none. `on_vectors` is of the first operand.
std::string_view core_pattern(spv::Op op, bool on_vectors);
std::string_view extended_pattern(uint32_t number);  // In GLSL.std.450.

}  // namespace penumbra::spirv
