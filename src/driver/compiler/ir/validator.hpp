// The rules that every pass keeps, and that the next one relies on.
#pragma once

#include <string>

#include "ir/function.hpp"

namespace penumbra::ir {

// The first rule that the function breaks, with the instruction; empty if it breaks none.
std::string find_fault(const Function& function);

}  // namespace penumbra::ir
