// Constants and hoisted values are read from memory at each use, and loads are as scarce as arithmetic. So registers
// that the work of a vector never needs hold those that it uses most.
#pragma once

#include <vector>

#include "jit/allocator.hpp"

namespace penumbra::jit {

std::vector<Id> choose_residents(const Nodes& nodes, const Lifetimes& lifetimes, const RegisterFile& file);

}  // namespace penumbra::jit
