// Reads a fragment shader from the text that ir::to_text prints, so that tests of passes read as text in, text out.
#pragma once

#include <string>

#include "ir/shader.hpp"

namespace penumbra::shader_test {

// Variables go by names, as in `store.sum %1`. The one called `out` is the shader's output, and `input.N` is its
// varying N.
ir::Shader read_shader(const std::string& text);

inline constexpr ir::Slot kTextOutput = ir::slot::kFragColor;

}  // namespace penumbra::shader_test
