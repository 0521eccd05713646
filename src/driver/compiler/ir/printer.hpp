// The IR as text, an instruction on each line. docs/ir.md has an example.
#pragma once

#include <string>
#include <string_view>

#include "ir/function.hpp"

namespace penumbra::ir {

std::string to_text(const Shader& shader);
std::string to_text(const Function& function);

// To the standard error, for PENUMBRA_DUMP_IR.
void dump(std::string_view stage, std::string_view text);

}  // namespace penumbra::ir
