// The names by which a program reaches its inputs, its results and the context's state.
#pragma once

#include <vector>

#include "assembly/scanner.hpp"

namespace penumbra::assembly {

// These follow "vertex" or "fragment", and "result".
ir::Slot read_input(Scanner& scanner, ir::Stage stage);
ir::Slot read_result(Scanner& scanner, const Listing& listing);

// Where parameters are named: it decides whether a scalar may have a sign, and whether there may be several.
enum class Site : uint8_t { kOperand, kDeclaration, kArray };

// Constants, or something that starts with "state" or "program". At least one.
std::vector<Parameter> read_parameters(Scanner& scanner, ir::Stage stage, Site site);

}  // namespace penumbra::assembly
