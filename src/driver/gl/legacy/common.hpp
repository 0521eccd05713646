// What every file of the compatibility profile needs.
#pragma once

#include "state/context.hpp"
#include "state/limits.hpp"

namespace penumbra::legacy {

// This layer extends `state`, and names it on nearly every line.
using namespace state;  // NOLINT(google-build-using-namespace)

}  // namespace penumbra::legacy
