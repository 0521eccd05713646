// Evaluates the integer expressions of #if, #elif and #line.
#pragma once

#include <cstdint>
#include <span>

#include "glsl/preprocess/token.hpp"

namespace penumbra::glsl {

// Evaluates the expression at the front of `tokens`, whose macros are already expanded, and removes it.
// An identifier counts as 0, except in ES, where it is an error. `directive` locates errors at the end of the line.
int64_t take_directive_expression(std::span<const Token>& tokens, Location directive, bool es);

}  // namespace penumbra::glsl
