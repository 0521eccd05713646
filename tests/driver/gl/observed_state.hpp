// Everything that a program can learn of a context and its objects by asking.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace gl_support {

// The answers by question. It asks about the objects named 1 to kNamesObserved, of every kind.
using ObservedState = std::map<std::string, std::vector<double>>;
inline constexpr unsigned kNamesObserved = 8;

// Leaves the state as it is, and no error.
ObservedState observe_state();

}  // namespace gl_support
